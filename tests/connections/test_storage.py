"""Staging copies and partial imports lose tables and options. WordPress goes on, and the bridge repairs."""

import httpx
import pytest

from respira_tui.site.bundle import PLUGIN_FOLDER
from respira_tui.site.doctor import diagnose
from respira_tui.site.install import install
from tests.support.playbooks import new_post, playbook, restore, run
from tests.support.refusals import refusal

TABLES = ("playbooks", "versions", "sessions", "uploads", "log", "proposals", "proposal_parts")


def drop(wordpress, *tables):
    for table in tables:
        wordpress.sql(f"DROP TABLE {wordpress.prefix}respira_tui_{table}")


def core(wordpress, route="/wp-abilities/v1/abilities"):
    auth = ("admin", wordpress.password())
    reply = httpx.get(wordpress.url, params={"rest_route": route}, auth=auth, trust_env=False, timeout=60)
    assert reply.status_code == 200, reply.text
    return reply.json()


def storage(wordpress):
    *_, last = diagnose(wordpress.spec("local"))
    assert last.name == "Storage"
    return last


@pytest.mark.parametrize("gone", [TABLES, *((table,) for table in TABLES[:5]), TABLES[5:]], ids="+".join)
def test_lost_tables_read_as_empty_until_a_write_makes_them(any_wordpress, gone):
    site = any_wordpress.connect()
    definition = playbook(new_post("Old"))
    old = site.run(site.create(definition).id, {})
    drop(any_wordpress, *gone)
    has_playbook = not {"playbooks", "versions"} & set(gone)
    kept = [] if {"sessions", "log"} & set(gone) else [old.session_id]

    assert any(old.playbook in ability["name"] for ability in core(any_wordpress)) == has_playbook
    assert bool(site.playbooks()) == has_playbook
    assert [session.id for session in site.sessions()] == kept
    site.pulse()
    assert site.health().missing_tables == [f"wp_respira_tui_{table}" for table in gone]

    if not has_playbook:
        site.create(definition)
    before = any_wordpress.dump()
    new = site.run(old.playbook, {})
    assert [session.id for session in site.sessions()] == [new.session_id, *kept]
    restore(site, new.session_id)
    assert any_wordpress.dump() == before
    assert not site.health().missing_tables
    assert not any_wordpress.debug_log()


def test_tables_without_the_option_are_read_whole(any_wordpress):
    site, before = any_wordpress.connect(), any_wordpress.dump()
    outcome = run(site, new_post())
    any_wordpress.php("delete_option( 'respira_tui_schema' );")
    assert [one.id for one in site.playbooks()] == [outcome.playbook]
    restore(site, outcome.session_id)
    assert any_wordpress.dump() == before
    assert any_wordpress.php("return get_option( 'respira_tui_schema' );") == "3"


@pytest.mark.parametrize("schema", ["1", "2"])
def test_an_earlier_schema_is_read_as_it_is_and_moves_on_the_first_write(wordpress, site, schema):
    outcome = run(site, new_post())
    drop(wordpress, *TABLES[TABLES.index("proposals") :])
    wordpress.php("update_option( 'respira_tui_schema', $schema );", schema=schema)
    assert len(site.sessions()) == len(site.playbooks()) == 1
    assert not site.health().missing_tables
    assert wordpress.php("return get_option( 'respira_tui_schema' );") == schema
    site.run(outcome.playbook, {})
    assert wordpress.php("return get_option( 'respira_tui_schema' );") == "3"
    assert {f"wp_respira_tui_{table}" for table in TABLES} <= wordpress.db.tables().keys()


@pytest.mark.parametrize("way", ["rest", "local"])
def test_doctor_names_lost_tables_and_install_makes_them(wordpress, way):
    site = wordpress.connect(way)
    run(site, new_post())
    drop(wordpress, "log", "versions")
    assert site.playbooks() == []
    check = storage(wordpress)
    assert (check.status, "wp_respira_tui_log" in check.detail) == ("warning", True)
    install(site)
    assert storage(wordpress).status == "ok"


def test_doctor_fails_for_a_database_user_who_cannot_create_tables(make_wordpress):
    wordpress = make_wordpress("mariadb")
    assert storage(wordpress).status == "ok"
    assert not [name for name in wordpress.db.tables() if "respira" in name]
    name = wordpress.php("return DB_NAME;")
    wordpress.sql("CREATE USER IF NOT EXISTS narrow@localhost")
    wordpress.sql(f"GRANT SELECT, INSERT, UPDATE, DELETE ON `{name}`.* TO narrow@localhost")
    wordpress.mu_plugin("narrow", "$GLOBALS['wpdb']->dbh->change_user( 'narrow', '', DB_NAME );")

    check = storage(wordpress)
    assert (check.status, "CREATE command denied" in check.detail) == ("failed", True)
    assert refusal(wordpress.connect().create, playbook(new_post())).code == check.code


def test_a_sound_site_pays_one_query_for_the_option_and_the_tables(wordpress, site):
    site.create(playbook(new_post()))
    count = """$before = get_num_queries();
        RespiraTui\\Playbooks\\Store::summaries();
        RespiraTui\\Storage\\Tables::prepare_for_writing();
        return get_num_queries() - $before;"""
    assert wordpress.php(count) == 2


def test_a_damaged_playbook_leaves_cores_routes_alone(wordpress, site):
    site.create(playbook(new_post()))
    wordpress.sql("UPDATE wp_respira_tui_versions SET saved = '{'")
    assert "core/get-site-info" in [ability["name"] for ability in core(wordpress)]
    assert "Respira TUI Bridge: That is not valid JSON" in wordpress.debug_log()


def test_missing_files_leave_cores_routes_alone(wordpress):
    for file in ("Api/RestTransport", "Api/Respira/RespiraApi", "Api/Abilities/PlaybookAbilities"):
        (wordpress.content / "plugins" / PLUGIN_FOLDER / f"src/{file}.php").unlink()
    assert core(wordpress, "/wp/v2/posts")
    assert core(wordpress)


@pytest.mark.parametrize("way", ["rest", "local"])
def test_a_request_may_name_an_earlier_protocol_but_not_a_later(wordpress, monkeypatch, way):
    monkeypatch.setattr("respira_tui.site.framing.PROTOCOL", 1)
    assert wordpress.connect(way).playbooks() == []
    monkeypatch.setattr("respira_tui.site.framing.PROTOCOL", 5)
    assert refusal(wordpress.connect(way).playbooks).code == "respira_protocol_mismatch"
