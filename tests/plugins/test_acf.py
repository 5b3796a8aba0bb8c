"""Custom fields, judged by `get_field()`."""

import pytest

from tests.plugins.life import TOGETHER, Calls, site_named
from tests.support.checked import AWKWARD, PNG
from tests.support.playbooks import run, step

GROUPS = """
add_action( 'acf/init', function () {
    $f = fn( $name, $type, $more = array() ) => $more + array( 'key' => 'field_' . md5( $name . $type . count( $more ) ), 'label' => ucfirst( $name ) ) + compact( 'name', 'type' );
    $group = fn( $key, $param, $value, $fields ) => acf_add_local_field_group( array(
        'key' => "group_$key", 'title' => $key, 'fields' => $fields, 'location' => array( array( compact( 'param', 'value' ) + array( 'operator' => '==' ) ) ),
    ) );
    $group( 'story', 'post_type', 'post', array(
        $f( 'tab', 'tab' ),
        $f( 'subtitle', 'text', array( 'maxlength' => 80 ) ),
        $f( 'body', 'wysiwyg' ),
        $f( 'price', 'number', array( 'min' => 0 ) ),
        $f( 'open', 'true_false', array( 'default_value' => 1 ) ),
        $f( 'size', 'select', array( 'choices' => array( 's' => 'Small', 'l' => 'Large' ) ) ),
        $f( 'days', 'checkbox', array( 'choices' => array( 1 => 'Monday', 2 => 'Tuesday' ) ) ),
        $f( 'picture', 'image', array( 'return_format' => 'array' ) ),
        $f( 'pages', 'relationship', array( 'post_type' => array( 'page' ), 'return_format' => 'id' ) ),
        $f( 'topic', 'taxonomy', array( 'taxonomy' => 'category', 'field_type' => 'select', 'return_format' => 'id' ) ),
        $f( 'starts', 'date_picker', array( 'return_format' => 'd/m/Y' ) ),
        $f( 'contact', 'email' ),
        $f( 'more', 'link' ),
        $f( 'place', 'group', array( 'sub_fields' => array( $f( 'street', 'text' ), $f( 'city', 'text' ) ) ) ),
        $f( 'faq', 'repeater', array( 'max' => 3, 'sub_fields' => array(
            $f( 'question', 'text', array( 'required' => 1 ) ),
            $f( 'source', 'group', array( 'sub_fields' => array( $f( 'author', 'text' ) ) ) ),
            $f( 'notes', 'repeater', array( 'sub_fields' => array( $f( 'note', 'text' ) ) ) ),
        ) ) ),
        $f( 'sections', 'flexible_content', array( 'layouts' => array(
            'a' => array( 'key' => 'a', 'name' => 'banner', 'label' => 'Banner', 'sub_fields' => array( $f( 'words', 'text' ), $f( 'photo', 'image', array( 'return_format' => 'id' ) ) ) ),
            'b' => array( 'key' => 'b', 'name' => 'prose', 'label' => 'Prose', 'sub_fields' => array( $f( 'words', 'wysiwyg' ) ) ),
        ) ) ),
        $f( 'billing', 'clone', array( 'clone' => array( 'group_site' ), 'display' => 'group', 'prefix_name' => 1 ) ),
        $f( 'shop', 'clone', array( 'clone' => array( 'group_site' ), 'display' => 'seamless', 'prefix_name' => 1 ) ),
    ) );
    $group( 'topic', 'taxonomy', 'category', array( $f( 'colour', 'color_picker' ), $f( 'price', 'text' ) ) );
    acf_add_options_page( array( 'page_title' => 'Site', 'menu_slug' => 'site', 'capability' => 'manage_options' ) );
    $group( 'site', 'options_page', 'site', array( $f( 'phone', 'text' ), $f( 'hours', 'repeater', array( 'sub_fields' => array( $f( 'day', 'text' ) ) ) ) ) );
} );
"""


@pytest.fixture(params=["secure-custom-fields", *TOGETHER])
def wordpress(request, with_plugins):
    site = site_named(with_plugins, request.param)
    site.mu_plugin("groups", GROUPS)
    return site


def field(wordpress, name, owner=1):
    return wordpress.php("return get_field( $name, $owner );", name=name, owner=owner)


def test_every_type_is_written_read_back_and_restored(wordpress):
    calls = Calls(wordpress)
    image = calls("upload_media", file=PNG, filename="a.png")["id"]
    fields = {
        "subtitle": AWKWARD,
        "body": "<b>Bold</b>",
        "price": 9.5,
        "open": False,
        "size": "l",
        "days": [2],
        "picture": image,
        "pages": [2],
        "topic": "Uncategorized",
        "starts": "2030-12-31",
        "more": {"url": "https://example.test/", "title": "More"},
        "place": {"street": "1 High St", "city": "Leeds"},
        "faq": [
            {"question": "Why?", "source": {"author": "Us"}, "notes": [{"note": AWKWARD}]},
            {"question": "How?"},
        ],
        "sections": [
            {"acf_fc_layout": "prose", "words": "Off", "acf_fc_layout_disabled": True},
            {"acf_fc_layout": "banner", "words": "Hi", "photo": image},
        ],
        "billing": {"phone": "1"},
        "shop_hours": [{"day": "Monday"}],
    }
    assert calls("acf_update_fields", post_id=1, fields=fields)["updated"]
    seen = wordpress.php("return get_fields( 1 );")
    for name in ("subtitle", "open", "size", "pages", "place"):
        assert seen[name] == fields[name]
    assert (seen["picture"]["width"], seen["starts"], seen["days"], seen["topic"]) == (
        8,
        "31/12/2030",
        ["2"],
        1,
    )
    assert seen["faq"][0] == fields["faq"][0]
    assert list(seen["sections"].values()) == [fields["sections"][1]]
    assert (field(wordpress, "billing_phone"), field(wordpress, "shop_hours")) == ("1", [{"day": "Monday"}])

    assert calls.changes_nothing("acf_update_fields", post_id=1, fields=fields)
    read = calls("read_post", id=1)
    assert calls.changes_nothing("update_post", id=1, fields=read["fields"], meta=read["meta"])

    calls(
        "update_post", id=1, fields={"faq": [{"question": "How?"}], "place": {"city": None}, "picture": None}
    )
    assert calls.diff()['Post 1 "Hello world!"']["field Faq 1 > Question"] == ("Why?", "How?")
    assert field(wordpress, "faq") == [{"question": "How?", "source": {"author": ""}, "notes": False}]
    assert (field(wordpress, "place"), field(wordpress, "picture")) == (
        {"street": "1 High St", "city": ""},
        "",
    )

    calls.restore_after_a_day("/hello-world/", edited=[1])
    assert not wordpress.php("return get_fields( 1 );")


def test_terms_and_options_pages_over_a_long_lived_process(wordpress):
    calls = Calls(wordpress, "local")
    term = calls("create_term", taxonomy="category", name="Sale", fields={"price": "cheap"})["id"]
    calls("acf_update_fields", term_id=term, fields={"colour": "#ff0000"})
    assert wordpress.php("return get_fields( $id );", id=f"term_{term}") == {
        "price": "cheap",
        "colour": "#ff0000",
    }
    calls("acf_update_fields", options_page="site", fields={"phone": "0113", "hours": [{"day": "Friday"}]})
    assert field(wordpress, "hours", "option") == [{"day": "Friday"}]

    wordpress.php("update_field( 'phone', 'Theirs', 'option' );")
    assert calls("acf_get_fields", options_page="site")["fields"]["phone"] == "Theirs"
    assert calls.site.restore(calls.sessions[-1]).conflicts
    wordpress.php("update_field( 'phone', '0113', 'option' );")
    groups = {group["title"]: group["used_for"] for group in calls("acf_list_field_groups")["field_groups"]}
    assert groups == {"Page": ["page"], "story": ["post"], "topic": ["category"], "site": ["site"]}
    calls.restore_after_a_day("/category/sale/")
    assert not field(wordpress, "hours", "option")


def test_a_field_of_an_options_page_is_restored_or_skipped_whole(wordpress):
    calls = Calls(wordpress)
    rows = [{"day": "Monday"}, {"day": "Tuesday"}]
    fields = {"phone": "0113", "hours": rows}
    calls("acf_update_fields", options_page="site", fields=fields)
    calls.site.restore(calls.sessions[-1], only=["option:options_hours_0_day"])
    left = wordpress.sql("SELECT option_name FROM wp_options WHERE option_name LIKE '%options_hours%'")
    assert (left, field(wordpress, "phone", "option")) == ([], "0113")

    calls("acf_update_fields", options_page="site", fields=fields | {"phone": "0114"})
    wordpress.php("add_row( 'hours', array( 'day' => 'Theirs' ), 'option' );")
    calls.site.restore(calls.sessions[-1], skip_conflicts=True)
    assert field(wordpress, "hours", "option") == [*rows, {"day": "Theirs"}]
    assert field(wordpress, "phone", "option") == "0113"


def test_what_wp_admin_would_not_take_is_refused(wordpress):
    calls = Calls(wordpress)
    calls("update_post", id=1, fields={"faq": [{"question": "Kept?"}]})
    for fields, cause in [
        ({"subtitel": "x"}, "subtitle"),
        ({"hero": 1}, 'no field "hero" for post'),
        ({"subtitle": "x" * 81}, "80 characters"),
        ({"price": "9,50"}, "a number"),
        ({"price": -1}, "higher than 0"),
        ({"size": "m"}, "one of"),
        ({"picture": 2}, "no image"),
        ({"pages": [1]}, "no page"),
        ({"starts": "01/02/2030"}, "2030-12-31"),
        ({"contact": "nobody"}, "email"),
        ({"more": {"url": "javascript:x"}}, "no link"),
        ({"faq": [{"question": "?"}] * 4}, "at most 3"),
        ({"faq": [{"notes": []}]}, "required"),
        ({"faq": [{"question": "?", "anser": "!"}]}, "anser"),
        ({"sections": [{"acf_fc_layout": "hero"}]}, "banner"),
        ({"sections": [{"acf_fc_layout": "prose", "photo": 1}]}, "photo"),
    ]:
        error = calls.refused("update_post", id=1, fields=fields)
        assert cause in f"{error.message} {error.hint}", fields
    assert (
        calls.refused("update_post", id=1, meta={"faq": [{"question": "Wiped"}]}).code
        == "respira_field_owned"
    )
    assert field(wordpress, "faq")[0]["question"] == "Kept?"

    wordpress.add_user("editor", "editor")
    editor = Calls(wordpress, user="editor")
    error = editor.refused("acf_update_fields", options_page="site", fields={"phone": "1"})
    assert error.code == "respira_insufficient_permissions"


def test_templates_raw_meta_and_a_later_use(wordpress):
    calls = Calls(wordpress)
    image = calls("upload_media", file=PNG, filename="a.png")["id"]
    rows = [{"acf_fc_layout": layout, "words": "{{input.v}}!"} for layout in ("banner", "prose")]
    made = run(
        calls.site,
        step("update_post", "post", id=1, fields={"sections": rows}, meta={"picture": image}),
        inputs={"v": {"type": "string"}},
        args={"v": "<a> & b"},
        returns={"title": "{{post.fields.sections.0.words}}"},
    )
    assert made.result == {"title": "<a> & b!"}
    assert field(wordpress, "sections")[1]["words"].strip() == "<p>&lt;a&gt; &amp; b!</p>"
    assert field(wordpress, "picture")["width"] == 8
    assert [conflict.field for conflict in calls.site.restore(calls.sessions[0]).conflicts] == ["use"]
