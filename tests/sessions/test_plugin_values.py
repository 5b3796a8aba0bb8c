"""Values that only their plugin's rules tell how to restore, on stand-ins. tests/plugins/ has the real plugins."""

import pytest

from tests.support.playbooks import restore, run, step
from tests.support.stand_ins import stand_in

SHOP = r"""add_filter( 'respira_tui_integrations', fn ( $all ) => array( ...$all, new class extends RespiraTui\Model\BaseIntegration {
    function name(): string { return 'shop'; }
    function is_active(): bool { return true; }
    function describe( RespiraTui\Model\PluginData $data ): void { $data->meta( RespiraTui\Model\MetaKinds::TALLY, '_stock' ); }
} ) );"""
HOURS = """$rows = range( 0, (int) get_option( 'options_hours' ) - 1 );
    return array( get_option( 'options_phone' ), array_map( fn ( $n ) => get_option( "options_hours_{$n}_day" ), $rows ) );"""


def test_a_repeater_of_an_options_page_is_restored_or_skipped_whole(wp, site):
    stand_in(wp, "acf")

    def save(phone, *days):
        fields = {"phone": phone, "hours": [{"day": day} for day in days]}
        return run(site, step("acf_update_fields", options_page="site", fields=fields)).session_id

    labels = [change.label for change in site.all_changes(save("0113", "Monday"))]
    assert 'option "hours 1 > day"' in map(str.lower, labels)
    restore(site, save("0114", "Friday", "Saturday"), only=["option:options_hours_0_day"])
    assert wp.php(HOURS) == ["0114", ["Monday"]]

    session_id = save("0115", "Tuesday", "Wednesday")
    wp.php("update_option( 'options_hours', 3 ); update_option( 'options_hours_2_day', 'Theirs' );")
    restore(site, session_id, skip_conflicts=True)
    assert wp.php(HOURS) == ["0114", ["Tuesday", "Wednesday", "Theirs"]]


def test_stock_that_is_sold_down_to_its_old_number_is_a_conflict(wp, site):
    wp.mu_plugin("shop", SHOP)
    both = "update_post_meta( 1, '_stock', 10 ); update_post_meta( 1, 'rating', 10 );"
    wp.php(both)
    session_id = run(site, step("update_post", id=1, meta={"_stock": 11, "rating": 11})).session_id
    wp.php(both)
    (conflict,) = site.restore(session_id).conflicts
    assert (conflict.object, "stock" in conflict.field) == ("post:1", True)
    restore(site, session_id, force=True)
    assert wp.php("return get_post_meta( 1, '_stock', true );") == "10"


@pytest.mark.parametrize("was_cached", [False, True])
def test_an_option_or_meta_that_saving_drops_is_dropped_by_the_restore_too(wp, site, on_save, was_cached):
    on_save(
        "delete_option( 'acme_cache' ); delete_post_meta( $id, '_toc_cache' ); delete_post_meta( $id, '_acme_cache' );"
    )
    visit = """$html = '<nav class="toc">' . get_post( 1 )->post_title;
        add_option( 'acme_cache', $html ); add_post_meta( 1, '_toc_cache', $html, true );
        return array( get_option( 'acme_cache' ), get_post_meta( 1, '_toc_cache' ) );"""
    wp.php("update_post_meta( 1, '_acme_cache', 'off' );")
    if was_cached:
        wp.php(visit)
    session_id = run(site, step("update_post", id=1, title="By the run")).session_id
    assert "By the run" in wp.php(visit)[0]

    assert restore(site, session_id).effects == []
    assert wp.php(visit) == ['<nav class="toc">Hello world!', ['<nav class="toc">Hello world!']]
    assert wp.php("return get_post_meta( 1, '_acme_cache', true );") == "off"
