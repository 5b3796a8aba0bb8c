"""One pytest worker's servers, each started when a test first needs it."""

import dataclasses
import os
from contextlib import ExitStack
from functools import cached_property

from respira_tui.demo.parts import fetch_parts
from respira_tui.demo.wordpress import write_wp_command
from tests.support.databases import MariaDbServer, MySqlServer
from tests.support.programs import require_extension
from tests.support.sshd import Sshd
from tests.support.wordpress import WordPress


def isolate(home):
    """From here on, nothing sees the developer's sites, keys or settings, or another test's."""
    for name in list(os.environ):
        if name.startswith(("RESPIRA_", "WP_CLI_", "SSH_AUTH_")) and not name.startswith("RESPIRA_DEMO_"):
            del os.environ[name]
    for kind in ("config", "state", "cache", "data"):
        os.environ[f"XDG_{kind.upper()}_HOME"] = str(home / kind)
    os.environ["WP_CLI_ALLOW_ROOT"] = "1"
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


class Servers(ExitStack):
    cli_opcache = True

    def __init__(self, new_folder):
        super().__init__()
        self._new_folder = new_folder
        self._wp_commands, self._sshds, self._shared = {}, {}, {}

    @cached_property
    def parts(self):
        return fetch_parts()

    @cached_property
    def mariadb(self):
        return self._own(MariaDbServer())

    @cached_property
    def mysql(self):
        return self._own(MySqlServer())

    def wp_command(self, php=None):
        php = php or self.parts.php
        if php not in self._wp_commands:
            parts = dataclasses.replace(self.parts, php=php)
            self._wp_commands[php] = write_wp_command(
                self._new_folder("bin"), parts, opcache=self.cli_opcache
            )
        return self._wp_commands[php]

    def sshd(self, php=None):
        """The server whose `wp` runs on that PHP."""
        php = php or self.parts.php
        if php not in self._sshds:
            self._sshds[php] = self._own(self.new_sshd(bin_dir=self.wp_command(php).parent))
        return self._sshds[php]

    def new_sshd(self, **options):
        return Sshd(self._new_folder("sshd"), **{"bin_dir": self.wp_command().parent, **options})

    def shared_wordpress(self, **options):
        """The one site with these options, in its just-installed state."""
        key = repr(sorted(options.items()))
        if key in self._shared:
            self._shared[key].reset()
        else:
            site = self._own(self.new_wordpress(**options))
            site.save()
            self._shared[key] = site
        return self._shared[key]

    def new_wordpress(self, *, database, plugin, prefix="wp_", constants=None, source=None, php=None):
        parts = dataclasses.replace(
            self.parts, php=php or self.parts.php, wordpress=source or self.parts.wordpress
        )
        if database != "sqlite":
            require_extension(parts.php, "mysqli")
        site = WordPress(
            self._new_folder("site"),
            parts,
            self.wp_command(php),
            get_sshd=lambda: self.sshd(php),
            db=None if database == "sqlite" else getattr(self, database).new_database(),
            plugin=plugin,
            prefix=prefix,
            constants=constants or {},
        )
        site.password()
        return site

    def _own(self, server):
        self.callback(server.stop)
        return server
