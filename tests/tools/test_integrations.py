"""What an integration from another plugin can teach the core tools."""

import json

import pytest

from respira_tui.errors import RespiraError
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


FAULTY = r"""
use RespiraTui\Model as M;

add_filter( 'respira_tui_integrations', fn( $all ) => array( ...$all,
    new class( end( $all ) ) extends M\BaseIntegration implements M\AddsArguments {
        function __construct( private M\Argument $ratings ) {}
        function name(): string { return 'faulty'; }
        function is_active(): bool { return true; }
        function describe( M\PluginData $data ): void { $data->locked_options( PATTERN ); }
        function arguments( string $kind ): array { return array( ARGUMENT => $this->ratings ); }
        function owner_of( string $table, array $row ): ?M\ObjectId { throw new LogicException( 'no' ); }
    }
) );
"""


def add_faulty(wordpress, pattern="ok", argument="fine"):
    code = FAULTY.replace("PATTERN", f"'{pattern}'").replace("ARGUMENT", f'"{argument}"')
    wordpress.mu_plugin("z-faulty", code)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"pattern": "*_key"}, '"*_key" is not a regular expression'),
        ({"argument": "title"}, 'already have an argument "title"'),
        ({"argument": "parent"}, 'already have an argument "parent"'),
        ({"argument": "post_stars"}, 'already have an argument "post_stars"'),
    ],
)
def test_a_faulty_integration_is_named_and_nothing_is_written(wordpress, fault, cause):
    add_faulty(wordpress, **fault)
    before = wordpress.dump()
    with pytest.raises(RespiraError, match='The integration "faulty" cannot be used') as refused:
        wordpress.connect().call("respira_update_post", {"id": 1, "title": "New"})
    assert cause in refused.value.message
    assert wordpress.dump() == before


def test_a_row_is_restored_though_its_integration_cannot_say_whose_it_is(wordpress):
    add_faulty(wordpress)
    wordpress.sql("CREATE TABLE wp_slots (id int NOT NULL, seats int, PRIMARY KEY (id))")
    wordpress.sql("INSERT INTO wp_slots VALUES (1, 50)")
    wordpress.mu_plugin(
        "slots",
        "add_action( 'save_post', fn() => $GLOBALS['wpdb']->query( 'UPDATE wp_slots SET seats = 0' ) );",
    )
    site = wordpress.connect()
    site.restore(site.call("respira_update_post", {"id": 1, "title": "New"}).session_id)
    assert wordpress.sql("SELECT seats FROM wp_slots") == [{"seats": "50"}]
