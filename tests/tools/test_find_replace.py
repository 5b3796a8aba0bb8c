import json
import random

from tests.support.checked import Checked

NO_UNFILTERED_HTML = "define( 'DISALLOW_UNFILTERED_HTML', true );"


def put(wordpress, *, content=None, meta=(), options=()):
    """Stores bytes on post 1 and in options, past all of WordPress's filters."""
    code = """
        if ( null !== $content ) {
            $wpdb->update( $wpdb->posts, array( 'post_content' => $content ), array( 'ID' => 1 ) );
        }
        foreach ( $meta as $meta_key => $meta_value ) {
            $wpdb->insert( $wpdb->postmeta, array( 'post_id' => 1 ) + compact( 'meta_key', 'meta_value' ) );
        }
        foreach ( $options as $option_name => $option_value ) {
            $row = compact( 'option_name', 'option_value' );
            $wpdb->insert( $wpdb->options, $row + array( 'autoload' => 'off' ) );
        }"""
    wordpress.php(code, content=content, meta=dict(meta), options=dict(options))


def stored(wordpress):
    tables = wordpress.dump()
    return (
        {"content": tables["wp_posts"][0]["post_content"]}
        | {row["meta_key"]: row["meta_value"] for row in tables["wp_postmeta"]}
        | {row["option_name"]: row["option_value"] for row in tables["wp_options"]}
    )


def php_string(text):
    return f's:{len(text.encode())}:"{text}";'


def test_every_layer_is_rewritten_and_no_other_byte(any_tools, any_wordpress):
    def site(name, html, block):
        elementor = json.dumps(
            [{"id": "a1", "settings": {"editor": f"<p>é🎉\n{html}</p>", "n": 1.50}}], separators=",:"
        )
        return {
            "content": f'<!-- wp:x/y {{"label":"{block}",  "o":{{}},"Söhne":1.0}} -->\r\n'
            f'<p title="{html}">{html} \\ 100%</p>',
            "_elementor_data": elementor.replace("/", "\\/"),
            "plain": f"{name}, {name}",
            "nested": "a:2:{i:0;d:0.10;i:1;"
            + php_string("a:1:{i:0;" + php_string(json.dumps([name])) + "}")
            + "}",
            "widget": f'O:6:"Sleepy":2:{{{php_string("Söhne & Co/UK")}{php_string(name)}s:1:"r";r:1;}}',
        }

    old = site("Söhne & Co/UK", "Söhne &amp; Co/UK", "Söhne \\u0026 Co/UK")
    new = site("Töchter & Co/日本", "Töchter &amp; Co/日本", "Töchter \\u0026 Co/日本")
    meta = {key: old[key] for key in ("_elementor_data", "plain", "nested")}
    put(any_wordpress, content=old["content"], meta=meta, options={"widget": old["widget"]})
    any_wordpress.mu_plugin(
        "sleepy", "class Sleepy { function __wakeup() { trigger_error( 'Woken', E_USER_WARNING ); } }"
    )
    before = stored(any_wordpress)

    result = any_tools("find_replace", find="Söhne & Co/UK", replace="Töchter & Co/日本")

    assert stored(any_wordpress) == before | new
    assert (result["replacements"], result["total"], result["skipped"]) == (8, 2, [])
    assert any_tools.preview.result == result
    field = any_tools.preview.changes[1].fields[0]
    assert (field.before, field.after) == ("Söhne & Co/UK", "Töchter & Co/日本")


CASES = [
    (
        '<!-- wp:image {"alt":"image"} --><image class="wp-block-image" data-image=1 alt="image">image',
        {"find": "image", "replace": 'a "b" <c> --'},
        '<!-- wp:image {"alt":"a \\u0022b\\u0022 \\u003cc\\u003e \\u002d\\u002d"} -->'
        '<image class="wp-block-image" data-image=1 alt="a &quot;b&quot; &lt;c&gt; --">a "b" &lt;c&gt; --',
    ),
    ("<p>amp &amp; ramp</p>", {"find": "amp", "replace": "$1\\0"}, "<p>$1\\0 &amp; r$1\\0</p>"),
    (
        "55&nbsp;01, 55 012, é55 01",
        {"find": "55 01", "replace": "9", "whole_words": True},
        "9, 55 012, é55 01",
    ),
    ("<b>x</b> <b>y</b>", {"find": "<b>x</b>", "replace": "<i>x</i>"}, "<i>x</i> <b>y</b>"),
    ("Call us", {"find": "Call us", "replace": "<b>Call</b>", "raw": True}, "<b>Call</b>"),
    ('[btn text="Go"] Go', {"find": "Go", "replace": '"Run"'}, '[btn text="&quot;Run&quot;"] "Run"'),
    (
        "<script>a('Zed')</script>",
        {"find": "Zed", "replace": "O'Z", "include_code": True},
        "<script>a('O\\u0027Z')</script>",
    ),
    ('<script>{"n":"Zed"}</script>', {"find": "Zed", "replace": '"<'}, '<script>{"n":"\\"\\u003c"}</script>'),
    ("日本 日本語", {"find": "日本", "replace": ""}, " 語"),
    ("Zed, Zed Ltd", {"find": "Zed", "replace": "Zed Ltd", "only_once": True}, "Zed Ltd, Zed Ltd"),
    ("zz Zz", {"find": "zz", "replace": "zzzz"}, "zzzz Zz"),
]


def test_html_stays_whole_and_the_replacement_stays_text(wordpress, site):
    for content, args, expected in CASES:
        put(wordpress, content=content)
        assert site.call("respira_find_replace", args | {"post_ids": [1]}).status == "succeeded"
        assert stored(wordpress)["content"] == expected


def test_what_is_left_alone_is_reported(tools, wordpress):
    wordpress.mu_plugin("orders", "add_action( 'init', fn () => register_post_type( 'sale' ) );")
    order = wordpress.php("return wp_insert_post( array( 'post_type' => 'sale', 'post_title' => 'Zed' ) );")
    options = {"broken": 'a:1:{i:0;s:9:"Zed";}', "smtp_password": "Zed", "motto": "Zed"}
    put(wordpress, options=options, meta={"_elementor_data": '[{"widgetType":"Zed"}]'})
    wordpress.sql("UPDATE wp_options SET option_value = 'Zed@example.test' WHERE option_name = 'admin_email'")

    result = tools("find_replace", find="Zed", replace="Why")

    assert [entry["object"] for entry in result["changed"]] == ["option:motto"]
    skipped = {entry["object"] for entry in result["skipped"]}
    assert skipped == {f"post:{order}", "option:admin_email", "option:broken", "option:smtp_password"}
    assert "left alone" in tools.notes[0]
    assert tools("find_replace", find="Zed", replace="Why", post_types=["sale"])["total"] == 1


def test_scope_and_cap(any_tools, any_wordpress):
    put(any_wordpress, content="Zed", meta={"k": "Zed"}, options={"o": "Zed"})
    term = any_tools("create_term", taxonomy="post_tag", name="Zed", description="Zed", meta={"k": "Zed"})
    job = {"find": "Zed", "replace": "A & B"}

    assert "the cap of 2" in any_tools.refused("find_replace", **job, max_objects=2).message
    assert any_tools("find_replace", **job, post_ids=[])["total"] == 0
    assert any_tools("find_replace", **job, scope="terms")["replacements"] == 3
    assert any_tools("get_term", taxonomy="post_tag", id=term["id"])["name"] == "A & B"
    assert any_tools("find_replace", **job, post_types=["post"])["replacements"] == 2
    assert stored(any_wordpress)["o"] == "Zed"


def test_a_long_lived_process_sees_the_new_text(wordpress):
    tools = Checked(wordpress, "local")

    tools("find_replace", find="Test Site", replace="Best Site")

    assert tools("get_site_context")["site_name"] == "Best Site"
    tools.finish()


def test_it_is_no_way_round_roles_or_html_filtering(tools, wordpress, as_role):
    editor = as_role("editor")
    wordpress.mu_plugin("strict", NO_UNFILTERED_HTML)
    put(wordpress, content='<iframe src="/map"></iframe><a href="/here">Zed</a><script>go()</script>')

    assert (
        tools.refused("find_replace", find="Zed", replace="Y", site=editor).code
        == "respira_insufficient_permissions"
    )
    for find, replace in [
        ("Zed", "<script>x</script>"),
        ("/here", "javascript:x"),
        ("go()", "x()"),
        ("/map", "/x"),
    ]:
        assert (
            "unfiltered HTML"
            in tools.refused("find_replace", find=find, replace=replace, raw=True, include_code=True).message
        )
    assert tools("find_replace", find="Zed", replace="Why")["total"] == 1
    assert "<iframe" in stored(wordpress)["content"]


def test_random_nestings_decode_to_the_replaced_value(wordpress, site):
    rng = random.Random(5)
    bits = ["é/ü", "\\", '"', "🎉", "\n", "/", "é", ";", "s:1:", "\\u00e9", " "]
    texts = ["".join(rng.choices(bits, k=12)) for _ in range(60)]
    layers = [rng.choices(["serialize", "json_encode", "readable"], k=rng.randint(1, 4)) for _ in texts]
    store = """
        function readable( $it ) { return json_encode( $it, JSON_UNESCAPED_UNICODE | JSON_PRETTY_PRINT ); }
        foreach ( $texts as $n => $text ) {
            foreach ( $layers[ $n ] as $layer ) { $text = $layer( array( 'é/ü' => $text, 1.5 ) ); }
            $wpdb->insert( $wpdb->options, array( 'option_name' => "n$n", 'option_value' => $text ) );
        }"""
    read = """
        foreach ( $layers as $n => $own ) {
            $text = $wpdb->get_var( "SELECT option_value FROM $wpdb->options WHERE option_name = 'n$n'" );
            foreach ( array_reverse( $own ) as $layer ) {
                $text = ( 'serialize' === $layer ? unserialize( $text ) : json_decode( $text, true ) )['é/ü'];
            }
            $texts[] = $text;
        }
        return $texts;"""
    wordpress.php(store, texts=texts, layers=layers)

    site.call("respira_find_replace", {"find": "é/ü", "replace": '\\"🎉/'})

    assert wordpress.php(read, layers=layers) == [text.replace("é/ü", '\\"🎉/') for text in texts]
