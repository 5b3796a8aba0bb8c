"""Tools that plugins declare badly, and terms that a site keeps from some people."""

import pytest

from tests.support.playbooks import new_post, playbook, run
from tests.support.refusals import refusal

TOOLS = """use RespiraTui\\Tools\\Tool;
    $spec = fn( $name ) => array( 'name' => $name, 'label' => 'L', 'group' => 'G', 'description' => '',
        'args' => (object) array(), 'result' => (object) array(), 'read' => fn() => 7 );
    $bad  = new Tool( %s + $spec( 'acme_bad' ) );
    $good = new Tool( array( 'capability' => 'edit_posts' ) + $spec( 'acme_good' ) );
    add_filter( 'respira_tui_tools', fn( $tools ) => array( ...$tools, $bad, $good ) );"""


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ("array( 'capabilty' => 'manage_options' )", 'unknown key "capabilty"'),
        ("array()", 'lacks the key "capability"'),
        ("array( 'capability' => '' )", 'lacks the key "capability"'),
        ("array( 'capability' => 'read', 'args' => array() )", '"args" has the wrong type'),
        ("array( 'capability' => 'read', 'read' => null )", '"read" or "plan"'),
    ],
)
def test_a_bad_tool_is_refused_alone(wordpress, site, spec, named):
    # Later than the plugins, whose autoloader it needs.
    use, code = (TOOLS % spec).split("\n", 1)
    wordpress.mu_plugin("tools", f"{use} add_action( 'plugins_loaded', function () {{ {code} }} );")
    assert named in refusal(site.call, "acme_bad", {}).message
    assert named in refusal(site.create, playbook({"tool": "acme_bad", "args": {}})).message
    assert named in site.health().broken_tools[0]
    assert "acme_bad" not in [tool.name for tool in site.catalogue.tools]
    assert site.call("acme_good", {}).result == 7
    run(site, new_post())


@pytest.fixture
def editor(wordpress):
    """One who may use categories and tags, but not those named Legal."""
    wordpress.php("wp_insert_term( 'Legal', 'category' ); wp_insert_term( 'News', 'category' );")
    wordpress.add_user("eve", "editor")
    wordpress.mu_plugin(
        "legal",
        """add_filter( 'map_meta_cap', fn( $caps, $cap, $user, $args ) => 'assign_term' === $cap
            && 'Legal' === get_term( $args[0] )->name ? array( 'manage_options' ) : $caps, 10, 4 );""",
    )
    return wordpress.connect("rest", "eve")


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("create_custom_post", {"type": "post", "title": "A", "categories": ["News", "Legal"]}),
        ("update_post", {"id": 1, "taxonomies": {"category": ["legal"]}, "append_terms": True}),
        ("upsert_post", {"type": "post", "title": "A", "tags": ["Legal"], "create_missing_terms": True}),
    ],
)
def test_each_term_needs_the_right_to_assign_it(wordpress, editor, tool, args):
    before = wordpress.dump()
    error = editor.call(f"respira_{tool}", args).error
    assert (error.code, 'assign "Legal"' in error.message) == ("respira_insufficient_permissions", True)
    assert wordpress.dump() == before
    assert editor.call("respira_update_post", {"id": 1, "categories": ["News"]}).status == "succeeded"


def test_a_copy_needs_the_right_to_assign_the_originals_terms(site, editor):
    assert editor.call("respira_create_post_duplicate", {"original_id": 1}).status == "succeeded"
    site.call("respira_update_post", {"id": 1, "categories": ["Legal"]})
    assert 'assign "Legal"' in editor.call("respira_create_post_duplicate", {"original_id": 1}).error.message
