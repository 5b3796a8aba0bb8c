"""Under a db.php that sends reads to a replica, runs and restores read the primary."""

from pathlib import Path

import pytest

from tests.support.playbooks import new_post, playbook, restore, run, step
from tests.support.waiting import PHP_PAUSE

DROP_IN = Path(__file__).with_name("replica-db.php").read_text()


@pytest.fixture(params=["send_reads_to_masters", "send_reads_to_primaries"], ids=["HyperDB", "LudicrousDB"])
def wp(request, make_wordpress):
    """The replica is a copy that never catches up."""
    wp = make_wordpress("mariadb")
    wp.connect().create(playbook(new_post()))
    replica = wp.db.constants["DB_NAME"] + "_replica"
    wp.db.query(f"CREATE OR REPLACE DATABASE {replica}")
    for table in wp.db.tables():
        wp.db.query(f"CREATE TABLE {replica}.{table} LIKE {table}")
        wp.db.query(f"INSERT INTO {replica}.{table} SELECT * FROM {table}")
    (wp.content / "db.php").write_text(DROP_IN.replace("send_reads_to_masters", request.param))
    return wp


def first_post(wp):
    return wp.dump()["wp_posts"][0]


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_a_save_that_the_replica_lacks_is_seen(wp, kind):
    site = wp.connect(kind)
    wp.db.query("UPDATE wp_posts SET post_title = 'Saved' WHERE ID = 1")
    assert wp.php("return get_post( 1 )->post_title;") == "Hello world!"
    ran = run(site, step("read_post", "post", id=1), step("update_post", id=1, title="{{post.title}}!"))
    assert first_post(wp)["post_title"] == "Saved!"

    wp.db.query("UPDATE wp_posts SET post_title = 'Saved again' WHERE ID = 1")
    assert [conflict.field for conflict in site.restore(ran.session_id).conflicts] == ["title"]
    assert first_post(wp)["post_title"] == "Saved again"
    restore(site, ran.session_id, force=True)
    assert first_post(wp)["post_title"] == "Saved"


def test_a_hooks_transaction_does_not_part_a_run_from_its_lock(wp):
    # The pause makes the run check its lock before the next step.
    hook = "global $wpdb; $wpdb->query( 'START TRANSACTION' ); $wpdb->query( 'COMMIT' ); " + PHP_PAUSE
    wp.mu_plugin("transaction", f"add_action( 'save_post_post', function () {{ {hook} }} );")
    site, before = wp.connect(), wp.dump()
    restore(site, run(site, new_post("One"), new_post("Two")).session_id)
    assert wp.dump() == before


def test_new_rows_are_found_though_their_numbers_were_rounded(wp):
    wp.db.query(
        "CREATE TABLE wp_prices (id int AUTO_INCREMENT PRIMARY KEY, price decimal(5,2), weight float)"
    )
    insert = "INSERT INTO wp_prices (price, weight) VALUES (1.005, 1), (2, 1234567.9)"
    wp.mu_plugin("prices", f"add_action( 'save_post_post', fn() => $GLOBALS['wpdb']->query( '{insert}' ) );")
    site = wp.connect()
    ran = run(site, new_post())
    assert (len(wp.dump()["wp_prices"]), ran.effects) == (2, [])
    restore(site, ran.session_id)
    assert wp.dump()["wp_prices"] == []


def test_a_save_that_makes_the_runs_write_miss_fails_the_step(wp):
    wp.mu_plugin(
        "person",
        """add_action( 'pre_post_update', function () {
            $primary = new mysqli( 'localhost', DB_USER, DB_PASSWORD, DB_NAME, 0, explode( ':', DB_HOST )[1] );
            $primary->query( "UPDATE wp_posts SET post_title = 'Mine' WHERE ID = 1" );
        } );""",
    )
    outcome = wp.connect().call("respira_update_post", {"id": 1, "title": "Run"})
    assert (outcome.status, outcome.error.code) == ("failed", "respira_stale_write")
    assert first_post(wp)["post_title"] == "Mine"
