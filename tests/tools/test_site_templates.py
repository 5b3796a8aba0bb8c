"""A block theme's templates, parts and patterns, judged by the home page."""

from tests.support.checked import AWKWARD
from tests.support.visiting import visit

HOOKED = """
add_filter( 'hooked_block_types', function ( $types, $position, $anchor ) {
    return 'after' === $position && 'core/navigation' === $anchor ? array( 'core/loginout' ) : $types;
}, 10, 3 );"""


def home(wordpress):
    return visit(wordpress.url)


def test_a_part_starts_from_the_themes_file_and_a_restore_returns_to_it(wordpress, tools):
    wordpress.mu_plugin("hooked", HOOKED)
    before = home(wordpress)
    footer = tools("get_site_template", id="footer")
    assert ("wp:pattern" in footer["content"], footer["customized"]) == (False, False)
    assert not tools("update_site_template", id=footer["id"], content=footer["content"])["updated"]

    for slug in ("header", "footer", "home"):
        content = tools("get_site_template", id=slug)["content"] + f"<p>In {slug}: {AWKWARD}</p>"
        saved = tools("update_site_template", id=slug, content=content)
        again = tools("get_site_template", id=slug)
        assert (again["content"], again["content_version"]) == (content, saved["content_version"])
        assert f"In {slug}" in home(wordpress)

    assert (
        home(wordpress).count('logged-out wp-block-loginout"')
        == before.count('logged-out wp-block-loginout"')
        > 0
    )
    listed = tools("list_site_templates", customized_only=True)["templates"]
    assert [(one["slug"], one["area"]) for one in listed] == [
        ("footer", "footer"),
        ("header", "header"),
        ("home", ""),
    ]
    stale = {"id": "footer", "content": "x", "expected_version": footer["content_version"]}
    assert tools.refused("update_site_template", **stale).code == "respira_version_conflict"
    assert tools.refused("get_site_template", id="foter").hint == 'Did you mean "footer"?'
    tools("update_site_template", id="template_part:footer", content="<p>Second edit</p>")
    assert "Second edit" in home(wordpress)
    tools.finish()
    assert home(wordpress) == before


def test_patterns_are_listed_and_read(tools):
    saved = tools(
        "create_custom_post", type="wp_block", title="Our footer", content="<p>Hi</p>", status="publish"
    )

    found = tools("list_site_patterns", search="FOOTER", all=True)["patterns"]
    assert {("twentytwentyfive/footer", "theme"), (str(saved["id"]), "user")} <= {
        (p["id"], p["source"]) for p in found
    }
    assert tools("list_site_patterns", sync_status="synced")["total"] == 1
    assert tools("get_site_pattern", id=saved["id"])["content"] == "<p>Hi</p>"
    page = tools("get_site_pattern", id="twentytwentyfive/page-business-home")["content"]
    assert ("wp:heading" in page, "wp:pattern" in page) == (True, False)
