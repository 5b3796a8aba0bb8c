"""The demo's site, which is kept between starts."""

import dataclasses
import fcntl
import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from respira_tui.demo.daemon import free_port
from respira_tui.demo.parts import fetch_parts
from respira_tui.demo.wordpress import ADMIN, LocalWordPress, write_wp_command
from respira_tui.errors import RespiraError
from respira_tui.paths import state_dir
from respira_tui.private_file import write_private
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site
from respira_tui.starters import starters

USUAL_PORT = 8765


@dataclasses.dataclass
class Login:
    port: int
    password: str
    application_password: str
    user: str = ADMIN


@dataclasses.dataclass
class Demo:
    wordpress: LocalWordPress
    login: Login

    @property
    def settings(self) -> SavedSite:
        wp = shlex.quote(str(self.wordpress.wp_command))
        return SavedSite("demo", str(self.wordpress.path), wp=wp, allow_root=True)


@contextmanager
def running_demo() -> Iterator[Demo]:
    """The site, served until the block ends. A second demo joins the first one's server."""
    root = state_dir() / "demo"
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    parts = fetch_parts()
    with ExitStack() as running:
        serving = running.enter_context((root / "serving.lock").open("w"))
        with (root / "starting.lock").open("w") as starting:
            fcntl.flock(starting, fcntl.LOCK_EX)
            login, first = _read_login(root), _take(serving)
            port = login.port if login else USUAL_PORT
            wordpress = LocalWordPress(root, parts, root / "bin" / "wp", free_port(port) if first else port)
            if first or not login:
                login = _set_up(wordpress, login)
                # Another user's demo may have taken the port during the installation.
                if (port := free_port(wordpress.port)) != wordpress.port:
                    wordpress = LocalWordPress(root, parts, wordpress.wp_command, port)
                    login = _set_up(wordpress, login)
                running.callback(wordpress.serve().stop)
            demo = Demo(wordpress, login)
            _push_starters(demo)
        yield demo


def _push_starters(demo: Demo) -> None:
    """Each is offered once, so that one which was edited or deleted stays so."""
    record = demo.wordpress.sqlite_file.with_name("starters.txt")
    offered = record.read_text(encoding="utf-8").split() if record.exists() else []
    if new := {name: definition for name, definition in starters().items() if name not in offered}:
        with open_site(demo.settings) as site:
            for name in sorted(new.keys() - {playbook.id for playbook in site.playbooks()}):
                # As from its file, so that an edited copy of that file may be pushed over it.
                (outcome,) = site.save_all([{"definition": new[name], "replaces": None, "from_file": True}])
                if isinstance(outcome, RespiraError):
                    raise outcome
        write_private(record, "\n".join([*offered, *new]))


def _set_up(wordpress: LocalWordPress, login: Login | None) -> Login:
    write_wp_command(wordpress.wp_command.parent, wordpress.parts)
    if login is None:
        print("Installing WordPress…", file=sys.stderr, flush=True)
        # The login is written last, so without one this is at most an installation that was cut short.
        shutil.rmtree(wordpress.sqlite_file.parent, ignore_errors=True)
        wordpress.copy_wordpress()
    wordpress.configure({"WP_HOME": wordpress.url, "WP_SITEURL": wordpress.url})
    if login is None:
        password = wordpress.install("Demo Site")
        for_rest = wordpress.wp("user", "application-password", "create", ADMIN, "respira-tui", "--porcelain")
        login = Login(wordpress.port, password, for_rest)
    login.port = wordpress.port
    write_private(wordpress.root / "login.json", json.dumps(dataclasses.asdict(login)))
    wordpress.activate_bridge()
    return login


def _read_login(root: Path) -> Login | None:
    file = root / "login.json"
    return Login(**json.loads(file.read_bytes())) if file.exists() else None


def _take(lock: IO[str]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
