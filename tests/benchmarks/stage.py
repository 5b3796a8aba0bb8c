"""The servers of a benchmark: a durable MariaDB, and sites that are 40 ms away."""

import base64
import http.client
import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from respira_tui.demo.cache import parts_dir
from respira_tui.demo.daemon import LOOPBACK, Daemon, free_port
from respira_tui.demo.wordpress import ADMIN
from respira_tui.site.targets import open_site
from tests.benchmarks import relay
from tests.plugins.agency import VARIABLE, build, plugins_folder
from tests.support.databases import MariaDbServer
from tests.support.servers import Servers, isolate

PROGRAM = Path(sys.executable).with_name("respira-tui")
WAYS = {"ssh": "SSH", "rest": "REST"}


@contextmanager
def stage(repeats, only, cli_opcache):
    os.environ["RESPIRA_DEMO_CACHE"] = str(parts_dir())
    # An installed program has its bytecode, and buffers its output.
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(name, None)
    with (
        tempfile.TemporaryDirectory(prefix="bench-") as root,
        Stage(lambda name: Path(tempfile.mkdtemp(prefix=name, dir=root))) as servers,
    ):
        servers.repeats, servers.only, servers.cli_opcache = repeats, only, cli_opcache
        servers.outer_env = dict(os.environ)
        isolate(Path(root))
        yield servers


class Stage(Servers):
    @cached_property
    def mariadb(self):
        return self._own(MariaDbServer(durable=True))

    @cached_property
    def ssh_config(self):
        """A client's file, in which the test host lies behind a relay."""
        sshd, config = self.sshd(), self.folder() / "ssh_config"
        port = self.relay(sshd.port)
        known = sshd.known_hosts.read_text()
        sshd.known_hosts.write_text(known + known.replace(f":{sshd.port} ", f":{port} "))
        config.write_text(sshd.config.read_text().replace(f"Port {sshd.port}", f"Port {port}"))
        return config

    @cached_property
    def agency(self):
        """The site with real plugins."""
        return self.new_agency()

    def new_agency(self):
        os.environ[VARIABLE] = self.outer_env.get(VARIABLE, "")
        return FarSite(self, build(self, plugins_folder()))

    def folder(self):
        return self._new_folder("files")

    def relay(self, target):
        port = free_port()
        command = [sys.executable, relay.__file__, str(port), str(target)]
        self._own(Daemon(command, port, self.folder() / "relay.log"))
        return port

    def far_site(self, *, plugin=True):
        wordpress = self.new_wordpress(database="mariadb", plugin=plugin, constants={"WP_DEBUG": False})
        return FarSite(self, self._own(wordpress))


class FarSite:
    def __init__(self, servers, wordpress):
        self.wordpress = wordpress
        self.port = servers.relay(wordpress.port)
        self.env = os.environ | wordpress.env
        self._servers = servers

    def spec(self, kind):
        return f"http://{LOOPBACK}:{self.port}" if kind == "rest" else self.wordpress.spec(kind)

    def connect(self, kind):
        """An open connection, as the UI and the MCP server hold one."""
        os.environ.update(self.wordpress.env)
        site = open_site(self.spec(kind), ssh_config=self._servers.ssh_config, client="ui")
        return self._servers.enter_context(site)

    def command(self, *args, kind):
        return [PROGRAM, *map(str, args), "--site", self.spec(kind), "--ssh-config", self._servers.ssh_config]

    def cli(self, *args, kind):
        return run(self.command(*args, kind=kind), env=self.env)

    def ssh(self, script):
        host = self.wordpress.sshd.alias
        return run(["ssh", "-F", self._servers.ssh_config, host, f"cd {self.wordpress.path} && {script}"])

    def wp(self, *args):
        """On the server, with no round trip."""
        return run(["wp", f"--path={self.wordpress.path}", *args], env=self.env)

    def core(self, route, body=None, *, near=False):
        """A call of WordPress's own REST API. `near` leaves out the round trip."""
        login = base64.b64encode(f"{ADMIN}:{self.wordpress.password()}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection(LOOPBACK, self.wordpress.port if near else self.port)) as web:
            web.request(
                "POST" if body else "GET",
                f"/?rest_route={route}",
                body and json.dumps(body).encode(),
                headers,
            )
            response = web.getresponse()
            assert response.status < 300, response.read()[:2000]
            return json.load(response)

    def count_posts(self):
        return self.wordpress.db.query("SELECT COUNT(*) FROM wp_posts").fetchone()[0]


def run(command, env=None):
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    return done.stdout
