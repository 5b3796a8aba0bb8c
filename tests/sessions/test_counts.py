"""Terms are counted again only where a count can have moved."""

import pytest

from tests.support.playbooks import new_post, playbook, restore, run, step

NOTE_COUNTS = "add_action( 'edited_term_taxonomy', fn () => error_log( 'counted' ) );"


def count(wp, term=1):
    return int(wp.sql(f"SELECT count FROM wp_term_taxonomy WHERE term_id = {term}")[0]["count"])


def test_drafts_and_their_restore_count_nothing(wp, site):
    wp.mu_plugin("counts", NOTE_COUNTS)
    restore(site, run(site, new_post("One"), new_post("Two")).session_id)
    assert "counted" not in wp.debug_log()


@pytest.mark.parametrize(
    "last",
    [new_post("Two", status="publish"), step("update_post", id="{{first.id}}", status="publish")],
)
def test_a_published_post_among_drafts_is_counted(wp, site, last):
    session = run(site, new_post("One", "first"), last, new_post("Three")).session_id
    assert count(wp) == 2
    restore(site, session)
    assert count(wp) == 1


def test_a_draft_that_someone_published_is_counted_out_by_a_forced_restore(wp, site):
    ran = run(site, new_post("One", "first"))
    wp.php("wp_publish_post( $id );", id=ran.result["first"]["id"])
    assert count(wp) == 2
    assert site.restore(ran.session_id, force=True).status == "restored"
    assert count(wp) == 1


@pytest.mark.parametrize(
    "counting_drafts",
    [
        "add_filter( 'update_post_term_count_statuses', fn () => array( 'publish', 'draft' ) );",
        "add_action( 'init', fn () => get_taxonomy( 'category' )->update_count_callback = '_update_generic_term_count', 20 );",
    ],
)
def test_drafts_are_counted_where_the_site_counts_them(wp, site, counting_drafts):
    wp.mu_plugin("counts", counting_drafts)
    session = run(site, new_post()).session_id
    assert count(wp) == 2
    restore(site, session)
    assert count(wp) == 1


def test_counts_that_an_importer_has_put_off_outlive_its_call_to_an_ability(wp, site):
    code = """
        wp_defer_term_counting( true );
        wp_insert_post( array( 'post_title' => 'Imported', 'post_status' => 'publish' ) );
        $result = wp_get_ability( $name )->execute( array() );
        wp_defer_term_counting( false );
        return $result;"""
    assert "session_id" in wp.php(code, name=f"respira-playbooks/{site.create(playbook(new_post())).id}")
    assert count(wp) == 2
