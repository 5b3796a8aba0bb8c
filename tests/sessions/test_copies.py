"""A session acts only on the site that is asked, wherever it has been copied or moved."""

import json
import shutil
from pathlib import Path

import pytest

from respira_tui.errors import RespiraError
from tests.support.checked import PNG
from tests.support.playbooks import new_post, restore, run, step

RELEASED = (Path(__file__).parents[1] / "stored/format-1/site.sql").read_text(encoding="utf-8").splitlines()
WORK = (
    step("update_page", id=2, title="By the run", content="New text"),
    new_post("Made", status="publish"),
    step("upload_media", file=PNG, filename="hero.png"),
)


@pytest.fixture
def live(make_wordpress):
    return make_wordpress("mariadb")


@pytest.fixture
def copy_to_staging(live, make_wordpress):
    """As staging plugins do: other tables in the same database, another folder and another address."""

    def copy(*, share_uploads=False):
        staging = make_wordpress("mariadb", prefix="stg_", constants=live.db.constants, fresh=True)
        for table in [name for name in live.db.tables() if name.startswith("wp_")]:
            twin = f"stg_{table[3:]}"
            live.db.query(f"DROP TABLE IF EXISTS {twin}")
            live.db.query(f"CREATE TABLE {twin} LIKE {table}")
            live.db.query(f"INSERT INTO {twin} SELECT * FROM {table}")
        rename_keys(live, "stg_")
        staging.wp("search-replace", live.url, staging.url, "stg_*", "--all-tables-with-prefix")
        shutil.rmtree(staging.content / "uploads", ignore_errors=True)
        (live.content / "uploads").mkdir(exist_ok=True)
        if share_uploads:
            (staging.content / "uploads").symlink_to(live.content / "uploads")
        else:
            shutil.copytree(live.content / "uploads", staging.content / "uploads")
        return staging

    return copy


def rename_keys(wp, prefix):
    wp.db.query(
        f"UPDATE {prefix}options SET option_name = '{prefix}user_roles' WHERE option_name = 'wp_user_roles'"
    )
    wp.db.query(f"UPDATE {prefix}usermeta SET meta_key = REPLACE(meta_key, 'wp_', '{prefix}')")


def rename_prefix(wp):
    for table in wp.db.tables():
        wp.db.query(f"RENAME TABLE {table} TO new_{table[3:]}")
    rename_keys(wp, "new_")
    config = wp.path / "wp-config.php"
    config.write_text(config.read_text().replace("'wp_'", "'new_'"))
    wp.restart_server()


def tables_of(wp, prefix):
    return {name: rows for name, rows in wp.db.tables().items() if name.startswith(prefix)}


def uploads(wp):
    return sorted(path.name for path in (wp.content / "uploads/").rglob("*") if path.is_file())


def titles(wp):
    return wp.php(
        "return $wpdb->get_col( \"SELECT post_title FROM $wpdb->posts WHERE post_type <> 'revision' ORDER BY ID\" );"
    )


def test_staging_goes_back_and_live_is_untouched(live, copy_to_staging):
    live.sql("CREATE TABLE wp_ledger (id int NOT NULL AUTO_INCREMENT, note text, PRIMARY KEY (id))")
    live.mu_plugin(
        "plugin",
        """add_action( 'save_post_post', function () {
            $GLOBALS['wpdb']->insert( 'wp_ledger', array( 'note' => 'saved' ) );
            get_role( 'author' )->add_cap( 'sell' );
            get_userdata( 1 )->add_cap( 'buy' );
        } );""",
    )
    before = titles(live)
    session_id = run(live.connect(), *WORK).session_id
    staging = copy_to_staging()
    theirs, made = tables_of(live, "wp_"), titles(live)

    site = staging.connect("local")
    assert "Row 1 of stg_ledger" in [change.label for change in site.all_changes(session_id)]
    done = restore(site, session_id)
    assert (titles(staging), uploads(staging), staging.sql("SELECT * FROM stg_ledger")) == (before, [], [])
    assert (
        staging.php("return array( get_role( 'author' )->has_cap( 'sell' ), user_can( 1, 'buy' ) );")
        == [False] * 2
    )
    assert f"{staging.url}/wp-admin/" in staging.php("return get_post( 2 )->post_content;")

    restore(site, done.session_id)
    assert (titles(staging), uploads(staging)) == (made, ["hero.png"])
    assert live.url not in json.dumps(
        [tables_of(live, "stg_")[name] for name in ("stg_posts", "stg_postmeta")]
    )
    assert (tables_of(live, "wp_"), uploads(live)) == (theirs, ["hero.png"])


def test_what_staging_shares_with_live_stays(live, copy_to_staging):
    live.sql("CREATE TABLE licences (id int NOT NULL AUTO_INCREMENT, note text, PRIMARY KEY (id))")
    live.mu_plugin(
        "plugin",
        "add_action( 'save_post_post', fn() => $GLOBALS['wpdb']->insert( 'licences', array( 'note' => 'x' ) ) );",
    )
    before = titles(live)
    session_id = run(live.connect(), *WORK).session_id
    staging = copy_to_staging(share_uploads=True)

    done = restore(staging.connect("local"), session_id)
    assert titles(staging) == before
    assert (uploads(live), len(live.sql("SELECT * FROM licences"))) == (["hero.png"], 1)
    assert sorted(effect.description.partition(" stay")[0] for effect in done.effects) == [
        "Rows of licences",
        "Uploaded files",
    ]

    restore(live.connect(), session_id)
    assert (titles(live), uploads(live), live.sql("SELECT * FROM licences")) == (before, [], [])


def test_a_restore_on_live_keeps_what_staging_still_uses(live, copy_to_staging):
    live.sql("CREATE TABLE licences (id int NOT NULL AUTO_INCREMENT, note text, PRIMARY KEY (id))")
    live.mu_plugin(
        "plugin",
        "add_action( 'save_post_post', fn() => $GLOBALS['wpdb']->insert( 'licences', array( 'note' => 'x' ) ) );",
    )
    site, before = live.connect(), titles(live)
    session_id = run(site, *WORK).session_id
    staging = copy_to_staging(share_uploads=True)
    later = run(site, step("upload_media", file=PNG, filename="later.png"), new_post()).session_id
    assert restore(site, later).effects == []

    assert [conflict.field for conflict in site.restore(session_id).conflicts] == ["licences"]
    done = restore(site, session_id, skip_conflicts=True)
    assert (titles(live), len(live.sql("SELECT * FROM licences"))) == (before, 1)
    assert "prefix stg_" in done.effects[0].description
    newest = "current( get_posts( array( 'post_type' => 'attachment' ) ) )->ID"
    assert staging.php(f"return is_file( get_attached_file( {newest} ) );")
    restore(site, session_id, force=True)
    assert live.sql("SELECT * FROM licences") == []


def test_a_copy_with_a_folder_of_its_own_keeps_no_file_on_live(live, copy_to_staging):
    session_id = run(live.connect(), *WORK).session_id
    staging = copy_to_staging()
    shutil.copytree(staging.content / "uploads", live.path / "staging/wp-content/uploads")
    live.db.query(f"UPDATE stg_options SET option_value = '{live.url}/staging' WHERE option_name = 'siteurl'")
    assert (restore(live.connect(), session_id).effects, uploads(live)) == ([], [])


def test_a_run_that_died_before_the_copy_is_recovered_on_staging_alone(live, copy_to_staging):
    live.mu_plugin("dies", "add_action( 'post_updated', fn() => posix_kill( getmypid(), 9 ) );")
    live.connect().create(
        {"id": "dies", "label": "Dies", "input_schema": {"type": "object"}, "steps": list(WORK)}
    )
    before = titles(live)
    assert live.run_wp("respira", "run", "dies").returncode
    staging = copy_to_staging()
    theirs, site = tables_of(live, "wp_"), staging.connect("local")
    assert titles(staging) != before
    restore(site, site.sessions()[0].id)
    assert (titles(staging), tables_of(live, "wp_")) == (before, theirs)


def test_a_released_session_is_refused_on_staging_and_restores_on_live(live, copy_to_staging):
    before = titles(live)
    for statement in RELEASED:
        live.sql(statement)
    staging = copy_to_staging()
    theirs, made, site = tables_of(live, "wp_"), titles(staging), staging.connect("local")
    for options in ({}, {"force": True}, {"only": ["post:4"]}):
        with pytest.raises(RespiraError, match=r"wp_(posts|options), which is not this site's"):
            site.restore("kept-session", **options)
    assert (titles(staging), tables_of(live, "wp_")) == (made, theirs)
    assert len(list(site.all_changes("kept-session"))) == 2

    restore(live.connect(), "kept-session")
    assert titles(live) == before


def test_after_a_prefix_rename(make_wordpress):
    wp = make_wordpress("mariadb", fresh=True)
    for statement in RELEASED:
        wp.sql(statement)
    before = titles(wp)
    session_id = run(wp.connect(), *WORK).session_id
    rename_prefix(wp)
    site = wp.connect("local")
    assert restore(site, session_id).effects == []
    assert (titles(wp), uploads(wp)) == (before, [])
    with pytest.raises(RespiraError, match="not this site's"):
        site.restore("kept-session")


def test_rows_of_a_table_that_is_gone_are_never_called_restored(wp, site, on_save):
    def make_table(amount):
        wp.sql("CREATE TABLE wp_stock (id int NOT NULL, amount int, PRIMARY KEY (id))")
        wp.sql(f"INSERT INTO wp_stock VALUES (1, {amount})")

    make_table(5)
    on_save("$wpdb->update( 'wp_stock', array( 'amount' => 4 ), array( 'id' => 1 ) );")
    session_id = run(site, WORK[0]).session_id
    wp.sql("DROP TABLE wp_stock")

    assert [conflict.field for conflict in site.restore(session_id).conflicts] == ["wp_stock"]
    with pytest.raises(RespiraError, match="rows of wp_stock could not be put back"):
        site.restore(session_id, force=True)
    assert "Sample Page" in titles(wp)

    make_table(4)
    assert restore(site, session_id).count == 1
    assert wp.sql("SELECT amount FROM wp_stock") == [{"amount": "5"}]


OLD = "http://old.example.test"
LINKS = """$page = 'See <a href="%1$s/a/">this</a>, <img src="%2$s/b.png">, %3$s and %4$s.au/c.';
    $texts = array(
        sprintf( $page, $url, strstr( $url, '//' ), rawurlencode( "$url/q" ), $old ),
        wp_json_encode( array( 'url' => "$url/j" ) ),
        array( 'logo' => "$url/l.png", 'inner' => serialize( array( "$url/n" ) ) ),
    );"""
STORED = (
    "return array( get_post( 2 )->post_content, get_post_meta( 2, 'tree', true ), get_option( 'brand' ) );"
)


@pytest.mark.parametrize(
    ("new", "replace"),
    [
        ("https://new.example.test", [OLD, "https://new.example.test"]),
        ("http://new.example.test", ["old.example.test", "new.example.test", "--skip-columns=guid"]),
        (f"{OLD}/staging", [OLD, f"{OLD}/staging"]),
    ],
    ids=["address", "host without guids", "folder"],
)
def test_after_a_change_of_domain_the_old_text_has_the_new_address(make_wordpress, new, replace):
    wp = make_wordpress("mariadb")
    wp.php(
        LINKS
        + """$wpdb->update( $wpdb->posts, array( 'post_content' => $texts[0] ), array( 'ID' => 2 ) );
        update_post_meta( 2, 'tree', wp_slash( $texts[1] ) ); update_option( 'brand', $texts[2] );
        update_option( 'home', $url ); update_option( 'siteurl', $url );""",
        url=OLD,
        old=OLD,
    )
    session_id = run(
        wp.connect("local"),
        step(
            "update_page",
            id=2,
            content=f'<a href="{OLD}/z/">New</a>',
            meta={"tree": json.dumps([f"{OLD}/z"])},
        ),
        step("update_option", option="brand", value={"logo": f"{OLD}/z.png"}),
        new_post("Made", status="publish", content=f"{OLD}/made"),
    ).session_id
    wp.wp("search-replace", *replace)

    restore(wp.connect("local"), session_id)
    assert wp.php(STORED) == wp.php(LINKS + "return $texts;", url=new, old=OLD)
    assert "Made" not in titles(wp)


def test_an_edit_after_a_change_of_domain_is_still_a_conflict(wordpress):
    session_id = run(wordpress.connect(), step("update_page", id=2, content=f"{wordpress.url}/a")).session_id
    wordpress.php("wp_update_post( array( 'ID' => 2, 'post_content' => home_url( '/b' ) ) );")
    wordpress.wp("search-replace", wordpress.url, "https://new.example.test")
    assert [conflict.field for conflict in wordpress.connect("local").restore(session_id).conflicts] == [
        "content"
    ]


def test_a_released_session_follows_a_change_of_domain_that_its_guids_show(wordpress):
    before = titles(wordpress)
    for statement in RELEASED:
        wordpress.sql(statement)
    old = wordpress.php("return strstr( get_post( 4 )->guid, '/?', true );")
    wordpress.wp("search-replace", old, wordpress.url)
    restore(wordpress.connect(), "kept-session")
    assert titles(wordpress) == before
