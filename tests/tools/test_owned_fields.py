"""A plugin that owns some fields, and prints from an index that it derives from others."""

from tests.support.playbooks import restore, run, step

CATALOGUE = r"""
use RespiraTui\Model as M;

add_action( 'init', fn () => register_post_type( 'voucher' ) );
add_filter( 'respira_tui_integrations', function ( $all ) {
    $all[] = new class extends M\BaseIntegration implements M\OwnsFields {
        function name(): string { return 'catalogue'; }
        function label(): string { return 'Catalogue'; }
        function is_active(): bool { return ! defined( 'CATALOGUE_OFF' ); }
        function instead_of( string $kind, string $subtype, ?int $id, string $field, $value ): ?string {
            $owns = 'voucher' === $subtype || 'meta.cost' === $field || ( 2 === $id && 'content' === $field );
            return $owns ? 'Use catalogue_update.' : null;
        }
        function rebuild( array $objects ): void {
            foreach ( M\ObjectId::numbers( 'post', $objects ) as $id ) {
                file_put_contents( WP_CONTENT_DIR . "/index-$id", get_post_meta( $id, 'phone', true ) );
            }
        }
    };
    return $all;
} );
"""


def test_an_owned_field_is_refused_unless_it_stays_as_it_is(tools, wordpress):
    tools("update_post", id=1, meta={"cost": 20})
    wordpress.mu_plugin("catalogue", CATALOGUE)
    for tool, args in (
        ("update_post", {"id": 1, "meta": {"cost": 25}}),
        ("update_post", {"id": 1, "meta": {"COST": 25}}),
        ("update_post", {"id": 1, "meta": {"cost": None}}),
        ("update_post", {"id": 1, "meta": {"cost": ["1", "2"]}, "meta_rows": ["cost"]}),
        ("update_page", {"id": 2, "content": "New"}),
        ("update_term", {"id": 1, "taxonomy": "category", "meta": {"cost": 1}}),
        ("create_custom_post", {"type": "voucher", "title": "Ten off"}),
    ):
        refusal = tools.refused(tool, **args)
        assert (refusal.code, refusal.hint) == ("respira_field_owned", "Use catalogue_update."), args

    assert tools("update_post", id=1, title="Mug", content="New", meta={"cost": 20})["updated"]
    assert tools("update_page", id=2, title="About", content=tools("read_page", id=2)["content"])["updated"]
    wordpress.mu_plugin("off", "define( 'CATALOGUE_OFF', true );")
    assert tools("update_post", id=1, meta={"cost": 25})["updated"]


def test_derived_data_follows_raw_meta_a_replace_and_a_partial_restore(site, wordpress):
    wordpress.mu_plugin("catalogue", CATALOGUE)

    def index():
        return [(wordpress.content / f"index-{id}").read_text() for id in (1, 2)]

    phone = {"phone": "555-0100"}
    run(site, step("update_post", id=1, meta=phone), step("update_page", id=2, meta=phone))
    assert index() == ["555-0100", "555-0100"]
    replaced = run(site, step("find_replace", find="555-0100", replace="555-0199"))
    assert index() == ["555-0199", "555-0199"]
    site.restore(replaced.session_id, only=["post:2"])
    assert index() == ["555-0199", "555-0100"]
    restore(site, replaced.session_id)
    assert index() == ["555-0100", "555-0100"]
