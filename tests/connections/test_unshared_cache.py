"""An object cache that only the web server can clear: WP-CLI reads and previews, and REST writes."""

from pathlib import Path

import pytest

from respira_tui.errors import RespiraError
from respira_tui.site import schedules
from tests.schedules.clock import page
from tests.support.playbooks import attempt, playbook, restore, run, run_rows, step

RENAME = step("update_option", option="blogname", value="Renamed")


def add_drop_in(wordpress, code):
    core = (wordpress.path / "wp-includes/cache.php").read_text()
    (wordpress.content / "object-cache.php").write_text(f"{core}\n{code}")


def test_with_apcu_only_rest_writes(wordpress):
    if not wordpress.php("return function_exists( 'apcu_enabled' ) && apcu_enabled();"):
        pytest.skip("PHP has no APCu")
    wordpress.mu_plugin("0-cache", Path(__file__).with_name("apcu-cache.php").read_text())
    add_drop_in(wordpress, "function web_only() { apcu_store( 'a', 1 ); }")
    wordpress.restart_server()
    local, rest = wordpress.connect("local"), wordpress.connect("rest")
    # The cause: the web server goes on showing what it has cached.
    page(wordpress, "/")
    wordpress.wp("option", "update", "blogname", "Unseen")
    assert "Unseen" not in page(wordpress, "/")

    ran = run(rest, RENAME)
    assert "Renamed" in page(wordpress, "/")
    saved = local.create(playbook(step("update_option", option="blogname", value="Other")))
    for write in (
        lambda: attempt(local, RENAME),
        lambda: run_rows(local, saved, "a-session", [{}]),
        lambda: local.restore(ran.session_id),
        lambda: schedules.add(local, playbook=saved.id, at="+1 hour"),
    ):
        with pytest.raises(RespiraError, match="object cache is APCu") as refused:
            write()
        assert "REST" in refused.value.hint

    assert run(local, step("get_option", "read", option="blogname")).result["read"]["value"] == "Renamed"
    assert not local.preview(playbook(RENAME), {}).error
    assert local.restore(ran.session_id, dry_run=True).status == "ready"
    restore(rest, ran.session_id)
    assert "Renamed" not in page(wordpress, "/")
    wordpress.restart_server()


def test_a_site_can_say_that_its_cache_is_shared(wordpress):
    add_drop_in(wordpress, "// W3TC")
    with pytest.raises(RespiraError, match="W3 Total Cache"):
        attempt(wordpress.connect("local"), RENAME)
    wordpress.mu_plugin("shared", "define( 'RESPIRA_TUI_SHARED_CACHE', true );")
    run(wordpress.connect("local"), RENAME)
    assert "Renamed" in page(wordpress, "/")


def test_a_cache_that_could_use_apcu_but_does_not_is_shared(wordpress):
    add_drop_in(wordpress, "if ( defined( 'WP_SQLITE_OBJECT_CACHE_APCU' ) ) { apcu_store( 'a', 1 ); }")
    run(wordpress.connect("local"), RENAME)
    assert "Renamed" in page(wordpress, "/")
