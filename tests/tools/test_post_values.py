"""A post's meta and settings arrive as they were meant, by WordPress's own account."""

import json

import httpx
import pytest

FIELDS = """add_action( 'init', function () {
    $shown = array( 'show_in_rest' => true, 'single' => true );
    register_post_meta( 'post', 'seats', array( 'type' => 'integer' ) + $shown );
    register_post_meta( 'post', 'price', array( 'type' => 'number' ) + $shown );
    register_post_meta( 'post', 'free', array( 'type' => 'boolean' ) + $shown );
    register_post_meta( 'post', 'venue', array( 'sanitize_callback' => 'sanitize_text_field' ) + $shown );
    register_post_meta( 'post', 'days', array( 'type' => 'integer', 'single' => false ) + $shown );
    $size  = array( 'type' => 'string', 'enum' => array( 'S', 'M' ) );
    $sizes = array( 'schema' => array( 'items' => $size ) );
    register_post_meta( 'post', 'sizes', array( 'type' => 'array', 'show_in_rest' => $sizes ) + $shown );
    register_term_meta( 'category', 'rank', array( 'type' => 'integer' ) + $shown );
} );"""


def core(wordpress, route, **body):
    auth, url = ("admin", wordpress.password()), f"{wordpress.url}/?rest_route=/wp/v2/{route}&context=edit"
    reply = httpx.request("POST" if body else "GET", url, auth=auth, json=body or None)
    assert reply.status_code == 200, reply.text
    return reply.json()


@pytest.fixture
def visited(wordpress):
    """A site's first page view writes to it, which no restore takes back."""
    httpx.get(f"{wordpress.url}/?p=1", follow_redirects=True)


def test_a_list_is_stored_the_way_that_its_key_is(tools, wordpress):
    wordpress.php("add_post_meta( 1, 'speaker', 'Ann' ); add_post_meta( 1, 'speaker', 'Bo' );")

    def rows(post, key):
        return wordpress.php("return get_post_meta( $post, $key );", post=post, key=key)

    read = tools("read_post", id=1)
    assert (read["meta"]["speaker"], read["meta_rows"]) == (["Ann", "Bo"], ["speaker"])
    assert not tools("update_post", id=1, meta=read["meta"])["updated"]
    lists = {"speaker": ["Cy", "Di"], "one": ["a", "b"], "many": ["a", "b"]}
    new = tools("create_custom_post", type="post", title="New", meta=lists, meta_rows=["many"])["id"]
    assert [rows(new, key) for key in lists] == [["Cy", "Di"], [["a", "b"]], ["a", "b"]]
    for given, stored in [(["Ann", "Bo", "C\\y"],) * 2, (["Bo", "Ann", "Bo"],) * 2, ("Ed", ["Ed"]), ([], [])]:
        tools("update_post", id=1, meta={"speaker": given})
        assert rows(1, "speaker") == stored
    copy = tools("create_post_duplicate", original_id=1)
    assert not [key for key in copy["meta"] if "respira" in key]


def test_registered_meta_takes_its_type(tools, wordpress, visited):
    wordpress.mu_plugin("fields", FIELDS)
    for bad in (
        {"seats": "40 seats"},
        {"free": "maybe"},
        {"days": [1, "x"]},
        {"sizes": ["XL"]},
        {"venue": [1]},
    ):
        assert f'meta "{next(iter(bad))}"' in tools.refused("update_post", id=1, meta=bad).message
    assert (
        "whole number" in tools.refused("update_term", taxonomy="category", id=1, meta={"rank": "a"}).message
    )

    given = {
        "seats": " 40",
        "price": "19.90",
        "free": "no",
        "days": ["3", 4],
        "sizes": "S",
        "venue": "<b>Hall</b>",
    }
    tools("update_post", id=1, meta=given)

    assert tools.notes == ['WordPress changed the meta "venue" as it saved it.']
    stored = {"seats": 40, "price": 19.9, "free": False, "days": [3, 4], "sizes": ["S"], "venue": "Hall"}
    assert core(wordpress, "posts/1")["meta"].items() >= stored.items()
    assert not tools("update_post", id=1, meta=given)["updated"]
    assert tools("update_post", id=1, meta={"days": 5, "seats": ""})["meta"]["days"] == ["5"]


def test_a_post_takes_its_settings(tools, wordpress, visited):
    wordpress.mu_plugin(
        "wide", "add_filter( 'theme_templates', fn ( $all ) => $all + array( 'wide.php' => 'W' ) );"
    )
    wordpress.php("wp_update_post( array( 'ID' => 1, 'post_password' => 'old-sesame' ) );")
    given = {"template": "wide.php", "format": "quote", "comment_status": "closed", "ping_status": "closed"}
    given |= {"sticky": True, "password": "new-sesame"}

    assert tools("update_post", id=1, **given).items() >= given.items()

    assert core(wordpress, "posts/1").items() >= given.items()
    assert "post_password" in httpx.get(f"{wordpress.url}/?p=1", follow_redirects=True).text
    assert "sesame" not in json.dumps([str(tools.preview.changes), str(tools.changes), str(tools.last.steps)])
    made = tools("create_custom_post", type="post", title="New", **given)
    assert core(wordpress, f"posts/{made['id']}").items() >= given.items()
    plain = {"template": "", "format": "standard", "sticky": False, "password": ""}
    tools("update_post", id=1, **plain)
    assert core(wordpress, "posts/1").items() >= plain.items()
    assert "wide.php" in tools.refused("update_post", id=1, template="wide").hint
    assert "private" in tools.refused("update_post", id=1, status="private", password="sesame").message
    assert "sticky" in tools.refused("update_custom_post", type="page", id=2, sticky=True).message


def test_an_edit_to_one_field_of_a_read_is_not_outvoted_by_the_others(tools, visited):
    news = tools("create_term", taxonomy="category", name="News")["id"]
    read = tools("read_post", id=1)

    tools("update_post", id=1, categories=[news], taxonomies=read["taxonomies"])

    assert core(tools.wordpress, "posts/1")["categories"] == [news]


def test_a_step_may_not_break_blocks(tools, wordpress):
    damaged = "<!-- wp:group --><div>Old</div>"
    wordpress.php("wp_update_post( array( 'ID' => 2, 'post_content' => $damaged ) );", damaged=damaged)

    error = tools.refused("update_post", id=1, content="<p>a</p>\n<!-- wp:paragraph --><p>b</p>")
    assert error.message.endswith('at line 2: the block "paragraph" is never closed.')
    assert (
        "JSON" in tools.refused("update_page", id=2, content=damaged + '<!-- wp:spacer {"a":} /-->').message
    )

    tools("update_page", id=2, content=damaged + "<!-- wp:spacr /-->")
    assert tools.notes == [
        'The block "core/spacr" is not registered on this site, so it may not show. '
        'Did you mean "core/spacer"?'
    ]
