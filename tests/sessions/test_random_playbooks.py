"""Random playbooks over every write tool in the catalogue. PLAYBOOKS sets how many; `make soak` does more."""

import base64
import itertools
import os
import random
from functools import cache
from pathlib import Path

import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import new_post, playbook, restore

PLAYBOOKS = int(os.environ.get("PLAYBOOKS", 12))
STEPS = 5
HOSTILE = [
    "back\\slash \\\\ \\",
    '<!-- wp:html {"a":"\\u003cb\\u003e"} --><b>x</b><!-- /wp:html -->',
    "emoji 😀 é",
    'it\'s "quoted" `too`',
    "100% %s %d %1$s",
    'a:1:{i:0;s:3:"a"b";}',
    'O:8:"stdClass":0:{}',
    "x' WHERE 1; -- /* ",
    "line\r\nbreak\t",
    "Hello",
]
BIG = 'It\'s a \\ "big" 😀 WHERE %. ' * 37000
FURNISH = """$wpdb->query( 'CREATE TABLE wp_index (post_id bigint NOT NULL, title text, packed blob, PRIMARY KEY (post_id))' );
    foreach ( array( 'post', 'page', 'book', 'wp_block' ) as $type ) {
        $post = array( 'post_type' => $type, 'post_title' => 'Hello', 'post_content' => wp_slash( implode( ' ', $hostile ) ) );
        $id   = wp_insert_post( $post + array( 'post_status' => 'publish', 'meta_input' => wp_slash( array( 'k' => $hostile ) ) ) );
    }
    foreach ( array( 'category', 'post_tag', 'genre' ) as $taxonomy ) { wp_insert_term( 'Old', $taxonomy ); }
    wp_update_nav_menu_item( wp_create_nav_menu( 'Main' ), 0, array( 'menu-item-title' => 'Home', 'menu-item-status' => 'publish' ) );
    wp_insert_user( array( 'user_login' => 'leaver', 'user_pass' => 'x', 'role' => 'author' ) );
    // Several, since runs that stay mark some as spam.
    foreach ( range( 1, 8 ) as $n ) { wp_insert_comment( array( 'comment_post_ID' => 1, 'comment_content' => "No. $n" ) ); }
    imagepng( imagecreatetruecolor( 200, 200 ), $file = wp_tempnam() );
    $picture = base64_encode( file_get_contents( $file ) );
    media_handle_sideload( array( 'name' => 'old.png', 'tmp_name' => $file ) );
    return $picture;"""


class Author:
    """Makes up arguments from a tool's schema, and keeps those that a preview accepts."""

    def __init__(self, site, picture, seed):
        self.site, self.picture, self.rng = site, picture, random.Random(seed)
        self.ids = cache(lambda kind, subtype: [one.id for one in site.search(kind, subtype=subtype)] or [0])

    def step(self, tool):
        for _ in range(300):
            args = self.guided(tool.name.removeprefix("respira_")) or self.value(tool.args, "", {})
            candidate = {"tool": tool.name, "args": args}
            try:
                if not (error := self.site.preview(wrap([candidate]), {"big": "big"}).error):
                    return candidate
            except RespiraError as refusal:
                error = refusal
                if refusal.code not in ("respira_playbook_invalid", "respira_playbook_step_arg_missing"):
                    raise
        raise AssertionError(f"No arguments of {tool.name} work. The last were {args}: {error.message}")

    def guided(self, tool):
        """For the tools whose arguments must agree with a page, or with each other, which chance never manages."""
        text, number = self.rng.choice(HOSTILE), self.rng.randrange(10**6)
        post = self.rng.choice(self.ids("post", None))
        page = self.rng.choice([{"post_id": post}, {"template": "footer"}])
        element = page | {"identifier_type": "type", "identifier_value": "paragraph", "nth": 1}
        return {
            "update_element": element | {"updates": {"text": text}},
            "insert_element": page | {"content": text},
            "remove_element": element,
            "duplicate_element": element,
            "move_element": element | {"position": "end"},
            "upsert_navigation_item": {"label": text, "url": f"/{number}"},
            # Not the header or the home page, which must keep a navigation for later steps.
            "update_site_template": {
                "id": self.rng.choice(["archive", "single", "sidebar"]),
                "content": text,
            },
            "update_global_styles": {"styles": {"color": {"text": f"#{number:06}"}}},
            "create_user": {"username": f"u{number}", "email": f"{number}@example.test", "last_name": text},
            "import_row": {"type": "post", "values": {"title": text}},
        }.get(tool)

    def value(self, schema, name, siblings):
        rng = self.rng
        if picker := schema.get("x-picker"):
            subtype = picker.get("subtype") or siblings.get(picker.get("subtype_from"))
            return rng.choice(self.ids(picker["kind"], subtype))
        if choices := schema.get("enum") or schema.get("examples"):
            return rng.choice(choices)
        kinds = schema.get("type", ["string", "integer", "array", "object"])
        match kinds if isinstance(kinds, str) else rng.choice(kinds):
            case "object":
                args = {}
                for key, rule in (schema.get("properties") or {"k": {}, "other": {}}).items():
                    if key in schema.get("required", []) or rng.random() < 0.3:
                        args[key] = self.value(rule, key, args)
                return args
            case "array":
                return [
                    self.value(schema.get("items", {}), name, siblings) for _ in range(rng.randrange(1, 3))
                ]
            case "boolean":
                return rng.random() < 0.7
            case "integer" | "number":
                return rng.randrange(schema.get("minimum", 0), min(schema.get("maximum", 50), 50) + 1)
        formats = {
            "file": f"data:image/png;base64,{self.picture}",
            "uri": "http://127.0.0.1/picture.png",
            "email": "reader@example.test",
            "date-time": rng.choice(["2020-02-29 10:00", "2040-01-01 10:00"]),
        }
        if schema.get("x-document") and rng.random() < 0.2:
            return "{{input.big | raw}}"
        # Names that must be unique would otherwise run out.
        number = f" {rng.randrange(1000)}" if name == "name" and rng.random() < 0.5 else ""
        return formats.get(schema.get("format")) or rng.choice(HOSTILE) + number


def wrap(steps):
    return playbook(*steps, inputs={"big": {"type": "string"}}, returns={})


def run_and_take_back(site, definition, state, big, *, keep=False):
    """Checks `state()` after a failure, a restore and its undo. Returns whether the run succeeded."""
    site.create(definition)
    before = state()
    outcome = site.run(definition["id"], {"big": big})
    site.delete(definition["id"])
    if outcome.status == "failed":
        assert outcome.error.code != "respira_php_error", outcome.error
        assert state() == before, definition
        return False
    after = state()
    assert not site.session(outcome.session_id).partly_restorable
    undo = site.restore(outcome.session_id)
    assert state() == before, (undo, definition)
    if undo.session_id:
        restore(site, undo.session_id)
        assert state() == after, definition
        if not keep:
            restore(site, outcome.session_id)
            assert state() == before, definition
    return True


@pytest.mark.every_database
def test_restore_and_its_undo_are_exact(wp):
    wp.mu_plugin("furnished", Path(__file__).with_name("furnished.php").read_text())
    picture = wp.php(FURNISH, hostile=HOSTILE)
    assert base64.b64decode(picture).startswith(b"\x89PNG")
    site = wp.connect("local")
    site.create(playbook(new_post("Nested")))
    site.request("PUT", "/abilities", names=["acme/count"], enabled=True)

    def state():
        files = {path: path.read_bytes() for path in (wp.content / "uploads").rglob("*") if path.is_file()}
        return wp.dump() | {"files": list(files.items())}

    # Applying a copy trashes it, so it is never a step.
    tools = [tool for tool in site.catalogue.tools if tool.writes and tool.name != "respira_apply_duplicate"]
    author = Author(site, picture, seed=wp.database)
    untried = {tool.name: tool for tool in tools}
    for number in itertools.count():
        if number >= PLAYBOOKS and not untried:
            break
        assert number < PLAYBOOKS + 30, f"These never ran: {list(untried)}"
        chosen = author.rng.sample(list(untried.values()), min(3, len(untried)))
        chosen += author.rng.choices(tools, k=STEPS - len(chosen))
        definition = wrap([author.step(tool) for tool in chosen])
        # Every other run stays, so that later ones meet what it made.
        if not run_and_take_back(site, definition, state, BIG, keep=not number % 2):
            continue
        author.ids.cache_clear()
        untried = {name: tool for name, tool in untried.items() if tool not in chosen}
