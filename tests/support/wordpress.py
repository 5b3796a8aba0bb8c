"""A real site, with what tests need to set it up, look into it and connect to it."""

import http.client
import json
import os
import re
import secrets
import shutil
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock
from urllib.parse import urlencode

from respira_tui.demo.daemon import LOOPBACK, free_port
from respira_tui.demo.wordpress import ADMIN, WEB_WORKERS, LocalWordPress
from tests.support.databases import Sqlite
from tests.support.files import SavedFiles

KINDS = ("rest", "ssh", "local")
# `DATABASE=mysql` moves every test there that does not ask for a database by name.
ONLY_DATABASE = os.environ.get("DATABASE")
DATABASES = (ONLY_DATABASE,) if ONLY_DATABASE else ("sqlite", "mariadb", "mysql")

_PASSING_OPTION = re.compile(r"respira|^_(site_)?transient_")
_USAGE_STAMP = re.compile(r's:\d+:"last_(used|ip)";(N|i:\d+|s:\d+:"[^"]*");')


class WordPress(LocalWordPress):
    def __init__(self, root, parts, wp_command, *, get_sshd, db, plugin, prefix, constants):
        super().__init__(root, parts, wp_command, free_port())
        self.prefix = prefix
        self.db = db or Sqlite(self.sqlite_file)
        self.database = self.db.name
        self._get_sshd = get_sshd
        self._open = []
        self._passwords = {}
        self.copy_wordpress(link=True)
        debugging = {"WP_DEBUG": True, "WP_DEBUG_DISPLAY": False, "WP_DEBUG_LOG": str(root / "debug.log")}
        self.configure(debugging | self.db.constants | constants, prefix=prefix)
        (root / "snippets").mkdir()
        shutil.copy2(Path(__file__).with_name("run-snippet.php"), self.path)
        self.admin_password = self.install("Test Site")
        if plugin:
            self.activate_bridge()
        self._server = self.serve()

    # Setting up and looking

    def php(self, code, *, user=ADMIN, **variables):
        """What `code` returns, through JSON, or else what it prints. It has `$wpdb` and `variables`."""
        name = secrets.token_hex(8)
        snippet, values, outcome = (
            self.root / "snippets" / f"{name}.{end}" for end in ("php", "in", "php.json")
        )
        values.write_text(json.dumps(variables))
        start = f"<?php extract( json_decode( file_get_contents( '{values}' ), true ) );"
        snippet.write_text(f"{start} {code.removeprefix('<?php')}\n; return null;", encoding="utf-8")
        with closing(http.client.HTTPConnection(LOOPBACK, self.port)) as web:
            web.request("GET", "/run-snippet.php?" + urlencode({"name": name, "user": user or ""}))
            page = web.getresponse().read()
        assert outcome.exists(), f"PHP ended early: {page[-2000:]}\n{self.debug_log()[-2000:]}"
        result = json.loads(outcome.read_bytes())
        assert "error" not in result, result["error"]
        return result["value"]

    def sql(self, query):
        """MySQL's dialect on every database, through `$wpdb`. Rows are dicts of strings."""
        code = """
            $rows = $wpdb->get_results( $query, ARRAY_A );
            if ( $wpdb->last_error ) { throw new Exception( $wpdb->last_error ); }
            return (array) $rows;"""
        return self.php(code, query=query)

    def dump(self):
        """Every table's rows, but for the bridge's own data, transients and when a password was last used."""
        tables = self.db.tables(lambda name: "respira" not in name)
        for rows in tables.values():
            rows[:] = [row for row in rows if not _PASSING_OPTION.search(row.get("option_name", ""))]
            for row in rows:
                if row.get("meta_key") == "_application_passwords":
                    row["meta_value"] = _USAGE_STAMP.sub("", row["meta_value"])
            rows.sort(key=lambda row: [(0, v) if isinstance(v, int) else (1, str(v)) for v in row.values()])
        return tables

    def mu_plugin(self, name, php):
        file = self.content / "mu-plugins" / f"{name.removesuffix('.php')}.php"
        file.write_text(php if php.lstrip().startswith("<?php") else f"<?php\n{php}\n", encoding="utf-8")
        return file

    def add_user(self, login, role):
        """Returns the new user's id."""
        code = """
            $details = array( 'user_email' => "$login@example.test", 'user_pass' => wp_generate_password() );
            add_filter( 'wp_hash_password_options', fn () => array( 'cost' => 4 ) );
            $id = wp_insert_user( array( 'user_login' => $login, 'role' => $role ) + $details );
            if ( is_wp_error( $id ) ) { throw new Exception( $id->get_error_message() ); }
            return $id;"""
        user_id = self.php(code, login=login, role=role)
        self.password(login)
        return user_id

    def password(self, login=ADMIN):
        """The user's application password."""
        if login not in self._passwords:
            code = """
                $id = get_user_by( 'login', $login )->ID;
                $details = array( 'name' => 'tests' );
                return WP_Application_Passwords::create_new_application_password( $id, $details )[0];"""
            self._passwords[login] = self.php(code, login=login)
        return self._passwords[login]

    def mail(self):
        """What the site has tried to send: dicts of `to`, `subject` and `body`."""
        return [json.loads(line) for line in self._read("mail.jsonl").splitlines()]

    def debug_log(self):
        return self._read("debug.log")

    # Connecting

    @property
    def sshd(self):
        return self._get_sshd()

    @property
    def env(self):
        """What `respira-tui` needs in its environment to reach this site as the administrator."""
        return self.env_for(ADMIN)

    def env_for(self, user):
        return {
            "RESPIRA_USER": user,
            "RESPIRA_PASSWORD": self.password(user),
            "PATH": f"{self.wp_command.parent}{os.pathsep}{os.environ['PATH']}",
            "WP_CLI_ALLOW_ROOT": "1",
        }

    def spec(self, kind="rest"):
        """What follows `--site`."""
        return (
            self.sshd.address(self.path)
            if kind == "ssh"
            else {"rest": self.url, "local": str(self.path)}[kind]
        )

    def cli_args(self, kind="rest"):
        return [
            "--site",
            self.spec(kind),
            *(["--ssh-config", str(self.sshd.config)] if kind == "ssh" else []),
        ]

    def connect(self, kind="rest", user=ADMIN, **options):
        """A Site, closed after the test. `options` go to `open_site`."""
        from respira_tui.site.targets import open_site

        if kind == "ssh":
            options.setdefault("ssh_config", self.sshd.config)
        if kind == "local":
            # The process starts later, on the first request.
            os.environ["PATH"] = self.env["PATH"]
        with mock.patch.dict(os.environ, self.env_for(user) if kind == "rest" else {}):
            site = open_site(self.spec(kind), user=user, **options)
        self._open.append(site)
        return site

    # Between tests

    def save(self):
        """Make the present state the one that `reset` returns to."""
        self.password()
        self._saved_passwords = dict(self._passwords)
        self._saved_files = SavedFiles(self.path, skip=("wp-admin",))
        self.db.save()

    def reset(self):
        if len(self._web_workers()) < WEB_WORKERS:
            self.restart_server()
        self._saved_files.reset()
        self.db.reset()
        self._passwords = dict(self._saved_passwords)
        for file in (self.root / "mail.jsonl", self.root / "debug.log", *(self.root / "snippets").iterdir()):
            file.unlink(missing_ok=True)

    def restart_server(self):
        """`php -S` does not replace a worker that was killed."""
        self._server.stop()
        self._server = self.serve()

    def disconnect(self):
        while self._open:
            self._open.pop().close()

    def stop(self):
        self.disconnect()
        self._server.stop()

    def _web_workers(self):
        def children(pid):
            return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()

        with suppress(OSError, ValueError):
            (subshell,) = children(self._server.group)
            (server,) = children(subshell)
            return [pid for pid in children(server) if ") Z" not in Path(f"/proc/{pid}/stat").read_text()]
        return []

    def _read(self, name):
        file = self.root / name
        return file.read_text(errors="replace") if file.exists() else ""
