from respira_tui.jobs.session_state import can_restore, restore_state
from tests.ui.scenes import create, playbook, update


def test_the_state_follows_restores_and_their_undoing(site):
    site.create(playbook("two", "Two posts", create("One", "first"), update(1, title="New")))
    session_id = site.run("two", {}).session_id

    def state():
        session = site.session(session_id, limit=0)
        return restore_state(session), can_restore(session)

    assert state() == ("intact", True)
    first = site.restore(session_id, only=["post:1"])
    assert state() == ("partly_restored", True)
    site.restore(first.session_id)
    assert state() == ("intact", True)
    site.restore(session_id)
    assert state() == ("restored", False)


def test_a_failed_run_is_undone_not_restored(site):
    site.create(playbook("bad", "Bad id", create("One"), update(9999, title="Two")))
    assert restore_state(site.session(site.run("bad", {}).session_id, limit=0)) == "undone"
