"""`respira-tui demo`, and the parts that it fetches."""

import json
import os
import re
import shlex
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from respira_tui.demo.cache import cached
from respira_tui.demo.daemon import free_port
from respira_tui.demo.parts import unpack_studio
from respira_tui.demo.site import running_demo
from respira_tui.demo.wordpress import LocalWordPress
from respira_tui.errors import RespiraError
from respira_tui.starters import starters
from tests.support.manual import MAKE, example, run_script
from tests.support.terminal import Terminal
from tests.support.waiting import wait_until

ID = "case-study-create"


def readmes_targets():
    return [line.split()[1] for line in example("README.md", "make demo").splitlines()]


def exports(terminal):
    terminal.wait_for("Serving.")
    return dict(re.findall(r"export (\w+)=(\S+)", terminal.text))


def assert_stops(url):
    def is_refused():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", httpx.URL(url).port))

    wait_until(is_refused)


def test_the_demo_moves_on_when_its_port_is_taken_during_the_installation(monkeypatch):
    install = LocalWordPress.install
    with ExitStack() as others:

        def install_slowly(wordpress, title):
            password = install(wordpress, title)
            others.enter_context(socket.create_server(("127.0.0.1", wordpress.port)))
            return password

        monkeypatch.setattr("respira_tui.demo.site.USUAL_PORT", free_port())
        monkeypatch.setattr(LocalWordPress, "install", install_slowly)
        with running_demo() as demo:
            assert "Demo Site" in httpx.get(demo.wordpress.url).text


def test_the_demo_keeps_its_site_and_never_leaves_its_server_behind(cli):
    with cli.on_terminal("demo", "--serve") as first:
        env = exports(first)
        url = env["RESPIRA_SITE"]
        assert {entry["id"] for entry in cli("list", "--json", env=env, expect=0).json} == set(starters())

        user, password = re.search(r"Login +(\S+) / (\S+)", first.text).groups()
        with httpx.Client(follow_redirects=True) as browser:
            assert (
                "Dashboard" in browser.post(f"{url}/wp-login.php", data={"log": user, "pwd": password}).text
            )

        (cli.folder / "edit.json").write_text(json.dumps(starters()[ID] | {"label": "Edited by hand"}))
        cli("push", "edit.json", env=env, expect=0)

        with cli.on_terminal("demo", "--serve") as second:
            assert exports(second) == env
        assert httpx.get(url).status_code == 200

        first.type("\x03")
        assert first.exit_code() == 0
    assert_stops(url)

    with Terminal([*MAKE, readmes_targets()[0]]) as by_make:
        by_make.wait_for("Edited by hand")
        by_make.type("\x11")
        assert by_make.exit_code() == 0

    with cli.on_terminal("demo") as again:
        again.wait_for("Edited by hand")
        again.wait_for("See this site in a browser")
        url = re.search(r"Address +(\S+)", again.text)[1]
        assert httpx.get(url).status_code == 200
        again.process.send_signal(signal.SIGKILL)
    assert_stops(url)


def test_make_runs_the_tests():
    one_test = "ARGS=-n0 tests/cli/test_word_diff.py -k folding"
    assert "1 passed" in run_script(shlex.join([*MAKE, readmes_targets()[1], one_test]), ".", os.environ)


def test_a_part_is_fetched_once_and_again_after_a_failure(tmp_path, monkeypatch):
    monkeypatch.setenv("RESPIRA_DEMO_CACHE", str(tmp_path))
    fetches = []

    def fetch(folder):
        fetches.append(folder)
        (folder / f"try-{len(fetches)}").touch()
        time.sleep(0.05)
        if len(fetches) == 1:
            raise RespiraError("cut", "The download was cut short.")

    with pytest.raises(RespiraError):
        cached("part", "a part", fetch)
    with ThreadPoolExecutor() as pool:
        seen = list(pool.map(lambda _: [f.name for f in cached("part", "a part", fetch).iterdir()], range(4)))
    assert seen == [["try-2"]] * 4


def test_a_download_with_another_checksum_is_not_unpacked(tmp_path):
    (tmp_path / "studio.tgz").write_bytes(b"something else")
    with pytest.raises(RespiraError, match="checksum"):
        unpack_studio(tmp_path / "studio.tgz", tmp_path)
