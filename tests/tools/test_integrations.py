"""What an integration from another plugin can teach the core tools."""

import json

import pytest

from tests.support.checked import playbook

RATINGS = r"""
use RespiraTui\Model as M;

add_filter( 'respira_tui_integrations', function ( $all ) {
    $all[] = new class extends M\BaseIntegration implements M\AddsArguments, M\Argument, M\Addon {
        function name(): string { return 'ratings'; }
        function is_active(): bool { return ! get_option( 'ratings_off' ); }
        function describe( M\PluginData $data ): void {
            $data->builder_data( new M\BuilderData( 'Grid', 'grid', array( 'kind' ), array( 'href' ) ) );
            $data->locked_options( 'ratings_role' );
            $data->meta( M\MetaKinds::READ_ONLY | M\MetaKinds::NOT_COPIED, 'stars_post' );
        }
        function arguments( string $kind ): array { return array( "{$kind}_stars" => $this ); }
        function schema(): stdClass { return (object) array( 'type' => 'integer' ); }
        function plan( string $subtype, ?int $id, $value ): array {
            if ( $value > 5 ) {
                throw new RespiraTui\Support\Refusal( 'too_many_stars', 'Five at most.' );
            }
            $old = $id ? (int) get_metadata( $this->kind( $subtype ), $id, "stars_$subtype", true ) : null;
            return array( 'stars' => array( $old, $value ) );
        }
        function write( string $subtype, int $id, $value ): void {
            update_metadata( $this->kind( $subtype ), $id, "stars_$subtype", $value );
        }
        function kind( string $subtype ): string { return taxonomy_exists( $subtype ) ? 'term' : 'post'; }
    };
    return $all;
} );
"""


@pytest.fixture(autouse=True)
def _ratings(wordpress):
    wordpress.mu_plugin("ratings", RATINGS)


def test_an_added_argument_is_checked_previewed_written_and_restored(tools, wordpress):
    assert tools.refused("update_post", id=1, post_stars=6).code == "too_many_stars"

    assert tools("update_post", id=1, post_stars=4)["updated"]
    assert [field.name for field in tools.preview.changes[0].fields] == ["stars"]
    assert not tools("update_post", id=1, post_stars=4)["updated"]
    term = tools("create_term", taxonomy="category", name="Rated", term_stars=3)

    assert wordpress.php("return get_post_meta( 1, 'stars_post', true );") == "4"
    assert wordpress.php(f"return get_term_meta( {term['id']}, 'stars_category', true );") == "3"
    assert "stars_post" not in tools("create_post_duplicate", original_id=1)["meta"]
    assert tools("get_site_context")["addons"] == ["ratings"]


def test_an_inactive_plugin_adds_no_argument_but_its_data_stays_protected(tools, wordpress):
    wordpress.php("update_option( 'ratings_off', 1 );")

    assert tools.refused("update_post", id=1, post_stars=4).code == "respira_invalid_args"
    assert tools.refused("update_post", id=1, meta={"stars_post": 9}).code == "respira_meta_refused"
    for option in ("Ratings_Role", "WooCommerce_enable_myaccount_registration"):
        assert tools.refused("update_option", option=option, value="x").code == "respira_option_locked"
    assert tools("get_site_context")["addons"] == []


def test_a_builders_data_is_stored_as_json_and_keeps_its_structure(tools, wordpress):
    grid = [{"kind": "Zed", "text": "Zed {{input.v}}", "href": "/?{{input.v}}"}]
    tools.run(
        playbook("grid", ("update_page", {"id": 2, "meta": {"grid": grid}}), inputs={"v": {}}), {"v": "a&"}
    )
    tools("find_replace", find="Zed", replace="Ada")

    stored = json.loads(wordpress.php("return get_post_meta( 2, 'grid', true );"))
    assert stored == [{"kind": "Zed", "text": "Ada a&amp;", "href": "/?a&"}]
