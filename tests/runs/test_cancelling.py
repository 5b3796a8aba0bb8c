"""A cancel is retried, and a run that ends first is restored. The command line's case is in tests/cli."""

import asyncio
import threading

import pytest

from respira_tui.errors import ConnectError
from respira_tui.jobs.cancelling import CancellableRun
from respira_tui.site.api import new_id
from tests.agents.clients import in_process
from tests.ui.scenes import create, playbook, titles, update

UNTOUCHED = ["Hello world!"]


class Line:
    """A slow, unreliable connection: it holds back a run's reply, and loses the first cancel."""

    def __init__(self, site, monkeypatch):
        self.run_ended, self.cancel_taken, self.restored = (threading.Event() for _ in range(3))
        self.cancels = 0
        self._request = site.connection.request
        monkeypatch.setattr(site.connection, "request", self.request)

    def request(self, method, path, *rest):
        if path.endswith("/cancel"):
            self.cancels += 1
            if self.cancels == 1:
                raise ConnectError("respira_disconnected", "The connection dropped.")
        reply = self._request(method, path, *rest)
        if path == "/runs":
            self.run_ended.set()
            assert self.cancel_taken.wait(60)
        elif path.endswith("/cancel"):
            self.cancel_taken.set()
        elif path.endswith("/restore"):
            self.restored.set()
        return reply


async def happened(event):
    assert await asyncio.to_thread(event.wait, 60)


@pytest.fixture
def line(site, monkeypatch):
    site.create(playbook("one", "One post", create("One")))
    return Line(site, monkeypatch)


async def test_the_ui_retries_and_restores(wordpress, site, line, open_ui):
    async with open_ui(site) as ui:
        await ui.press("enter")
        await ui.see("^r run")
        await ui.press("ctrl+r")
        await ui.until(line.run_ended.is_set, "the run to end")
        assert "One" in titles(wordpress)
        await ui.press("c")
        await ui.see("The run had just ended", "1 restored")
    assert (line.cancels, titles(wordpress)) == (2, UNTOUCHED)


async def test_mcp_retries_and_restores(wordpress, site, line):
    async with in_process(site) as agent:
        call = asyncio.create_task(agent.client.call_tool("playbook_one"))
        await happened(line.run_ended)
        assert "One" in titles(wordpress)
        call.cancel()
        await happened(line.restored)
    assert (line.cancels, titles(wordpress)) == (2, UNTOUCHED)


async def test_mcp_leaves_an_open_session_alone(wordpress, site, line):
    async with in_process(site) as agent:
        await agent.call("respira_begin_session")
        call = asyncio.create_task(agent.client.call_tool("playbook_one"))
        await happened(line.run_ended)
        call.cancel()
        await asyncio.wait([call])
        await agent.call("respira_end_session")
        line.cancel_taken.set()
    await asyncio.get_running_loop().shutdown_default_executor()
    assert (line.cancels, line.restored.is_set(), "One" in titles(wordpress)) == (0, False, True)


def test_a_cancel_before_the_start_sends_nothing(wordpress, site, line):
    run = CancellableRun(site, new_id())
    run.cancel().result()
    assert run.run(lambda run_id: site.run("one", {}, run_id=run_id)).status == "cancelled"
    assert (line.run_ended.is_set(), line.cancels) == (False, 0)


def test_cancels_after_the_end_restore_once(wordpress, site):
    site.create(playbook("one", "One post", create("One")))
    run = CancellableRun(site, new_id())
    assert run.run(lambda run_id: site.run("one", {}, run_id=run_id)).status == "succeeded"
    for request in [run.cancel(), run.cancel()]:
        request.result()
    assert (run.outcome().status, titles(wordpress)) == ("cancelled", UNTOUCHED)
    assert [session.kind for session in site.sessions()] == ["restore", "run"]


def test_later_work_is_kept_and_the_run_is_reported_as_it_ended(wordpress, site):
    site.create(playbook("title", "Retitle", update(1, title="By the run")))
    run = CancellableRun(site, new_id())
    run.run(lambda run_id: site.run("title", {}, run_id=run_id))
    site.call("respira_update_post", {"id": 1, "title": "By a person"})
    run.cancel().result()
    assert (run.outcome().status, titles(wordpress)) == ("succeeded", ["By a person"])
    assert "later work" in run.warning


def test_a_restore_that_fails_does_not_hide_the_run(wordpress, site, monkeypatch):
    def drop(*_):
        raise ConnectError("respira_disconnected", "The connection dropped.")

    site.create(playbook("one", "One post", create("One")))
    run = CancellableRun(site, new_id())
    run.run(lambda run_id: site.run("one", {}, run_id=run_id))
    monkeypatch.setattr(site, "restore", drop)
    run.cancel().result()
    assert (run.outcome().status, run.outcome().session_id) == ("succeeded", run.id)
    assert "The connection dropped." in run.warning
