"""Writing back any read changes nothing. The site is filled past WordPress's filters, as importers do it."""

import os
import random
from pathlib import Path

from respira_tui.errors import RespiraError
from tests.support.checked import AWKWARD
from tests.support.playbooks import run, step

SEED = int(os.environ.get("SEED", "1"))
TEXTS = [
    *(AWKWARD, "", "0", "007", "1.50", " padded ", "two\r\nlines", "a  b\tc", "%100 %ab", "Tea &amp; Cake"),
    *("&amp;amp; &#8217; &nbsp;", "1 < 2 > 0", "<b>bold</b>", '<iframe src="//a.test"></iframe>', "A > B"),
    *("[gallery] [Beta]", "{{input.x}}", "<!-- wp:group -->", '{"a": [1]}', "a:1:{broken}", "Ünï, cödé"),
]
FILL = Path(__file__).with_name("imported.php").read_text()
# The read tool, the update tool, and the argument that names the object.
KINDS = {
    "post": ("read_post", "update_post", "id"),
    "page": ("read_page", "update_page", "id"),
    "term": ("get_term", "update_term", "id"),
    "media": ("get_media", "update_media", "id"),
    "menu": ("get_menu", "update_menu", "id"),
    "menu_item": ("get_menu_item", "update_menu_item", "item_id"),
    "comment": ("get_comment", "update_comment", "id"),
    "option": ("get_option", "update_option", "option"),
}


def random_case(chance):
    pick = chance.choice

    def value(depth=0):
        if depth < 2 and chance.random() < 0.4:
            entries = [value(depth + 1) for _ in range(chance.randrange(3))]
            return pick([entries, dict(zip(("b", "7"), entries, strict=False))])
        return pick([*TEXTS, 3, 1.0, True, False, None] if depth else TEXTS)

    keys = ["a", "a", "b", "B", "_hidden", "12", " odd", "_wp_page_template", "_respira_tui_original"]
    meta = [[key, value() if key[:3] not in ("_wp", "_re") else "gone.php"] for key in chance.sample(keys, 6)]
    columns = {
        "post_status": pick(["draft", "publish", "private", "pending", "future"]),
        "post_date": pick(["2020-03-29 01:30:00", "2999-01-01 00:00:00"]),
        "post_name": pick(["", "Odd Slug", "caf%c3%a9"]),
        "post_author": pick([0, 1, 99]),
        "post_parent": pick([0, 2, 9999]),
        "post_password": pick(["", "sesame"]),
        "comment_status": pick(["open", "closed", ""]),
        "menu_order": pick([0, -1, 20300101]),
    }
    return {
        "texts": [pick(TEXTS) for _ in range(4)],
        "meta": [*meta, ["_thumbnail_id", "9999"], ["kept", "object"]],
        "columns": columns,
        "slug": pick(["plain", "Odd Slug", "caf%c3%a9"]),
        "lost": pick([0, 9999]),
        "url": pick(["", "#", "/a b", "https://a.test/?a=1&b=2", "viber://chat"]),
        "approved": pick(["0", "1", "spam"]),
        "option": value(),
    }


def test_writing_back_any_read_changes_nothing(wordpress, site):
    chance = random.Random(SEED)
    made = wordpress.php(FILL, cases=[random_case(chance) for _ in range(int(os.environ.get("CASES", "6")))])
    tools = {tool.name.removeprefix("respira_"): tool for tool in site.catalogue.tools}
    before, faults = wordpress.dump(), []

    for kind, (read, update, key) in KINDS.items():
        fields = tools[read].result["properties"].keys() & tools[update].args["properties"].keys()
        named = {key: "{{item}}"} | ({"taxonomy": "category"} if kind == "term" else {})
        reading = step(read, "all", **named) | {"for_each": made[kind]}
        # As a program would, through JSON; then as a playbook would, through templates.
        for result in run(site, reading).result["all"]:
            try:
                error = site.call(f"respira_{update}", {name: result[name] for name in fields}).error
            except RespiraError as refusal:
                error = refusal
            faults += [(kind, error.message)] if error else []
        writing = step(update, **{name: f"{{{{item.{name}}}}}" for name in fields}) | {"for_each": "{{all}}"}
        if not faults:
            run(site, reading, writing)
        after = wordpress.dump()
        faults += [(kind, row) for table, rows in after.items() for row in rows if row not in before[table]]
        assert faults or after == before
        before = after

    assert not faults, "\n".join(map(str, faults))


def changed_rows(before, after):
    return [
        (table, row)
        for one, other in ((before, after), (after, before))
        for table, rows in one.items()
        for row in rows
        if row not in other[table]
    ]


_THEME = """
    $make = function ( $type, $slug, $content ) use ( $wpdb ) {
        $post = array( 'post_type' => $type, 'post_name' => $slug, 'post_title' => $slug );
        $id = wp_insert_post( $post + array( 'post_status' => 'publish' ) );
        $wpdb->update( $wpdb->posts, array( 'post_content' => $content ), array( 'ID' => $id ) );
        return $id;
    };
    foreach ( $texts as $n => $text ) {
        wp_set_object_terms( $make( 'wp_template', "own-$n", $text ), get_stylesheet(), 'wp_theme' );
    }
    $block = fn ( $attrs ) => get_comment_delimited_block_content( 'core/navigation-link', $attrs, '' );
    $inner = implode( "\\n", array_map( $block, $links ) );
    $under = array( 'label' => 'More', 'url' => '/more' );
    $menu = get_comment_delimited_block_content( 'core/navigation-submenu', $under, $inner );
    return $make( 'wp_navigation', 'own', $menu );"""


def test_writing_back_a_template_or_a_navigation_changes_nothing(wordpress, site):
    chance = random.Random(SEED)
    # An item without words is refused, as is an empty template.
    labels = chance.sample([text for text in TEXTS if text and not text.startswith(("<if", "<!"))], 12)
    places = ["/a b", "#", "https://a.test/?a=1&b=2", "/caf%c3%a9/", "tel:+44 113", "a.test", "/?a=1&amp;b="]
    links = [{"label": label, "url": f"{chance.choice(places)}{n}"} for n, label in enumerate(labels)]
    links += [{"label": "Page", "id": 2, "kind": "post-type", "type": "page", "url": "/moved-since/"}]
    navigation = wordpress.php(_THEME, texts=chance.sample([*filter(None, TEXTS)], 8), links=links)
    templates = site.call("respira_list_site_templates", {"all": True}).result["templates"]
    named = {"id": "{{item.id}}", "kind": "{{item.kind}}"}
    listed = [{"id": one["id"], "kind": one["kind"]} for one in templates]
    items = site.call("respira_get_site_navigation", {"id": navigation}).result["items"]
    assert len(items) == len(links) + 1
    before = wordpress.dump()

    run(
        site,
        step("get_site_template", "all", **named) | {"for_each": listed},
        step("update_site_template", content="{{item.content}}", **named) | {"for_each": "{{all}}"},
    )
    assert not changed_rows(before, wordpress.dump())
    for item in items:
        fields = {name: item[name] for name in ("label", "url", "page_id", "parent", "position")}
        written = site.call("respira_upsert_navigation_item", fields | {"navigation_id": navigation})
        assert written.status == "succeeded", (item, written.error)
        assert not written.result["updated"], item
    assert not changed_rows(before, wordpress.dump())
