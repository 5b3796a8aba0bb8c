"""A real WordPress in a folder, shut off from the outside world."""

import os
import secrets
import shlex
import shutil
import subprocess
from pathlib import Path

from respira_tui.demo.daemon import LOOPBACK, Daemon
from respira_tui.demo.parts import Parts
from respira_tui.errors import RespiraError
from respira_tui.paths import shipped
from respira_tui.site.bundle import PLUGIN_FOLDER

Constants = dict[str, str | int | bool]

ADMIN = "admin"
WEB_WORKERS = 6

_CONSTANTS: Constants = {
    "DB_NAME": "wordpress",
    "DB_USER": "",
    "DB_PASSWORD": "",
    "DB_HOST": "",
    "DB_CHARSET": "utf8mb4",
    "DB_COLLATE": "",
    "WP_ENVIRONMENT_TYPE": "local",  # allows application passwords without HTTPS
    "WP_HTTP_BLOCK_EXTERNAL": True,
    "DISABLE_WP_CRON": True,
    "AUTOMATIC_UPDATER_DISABLED": True,
}


def write_wp_command(folder: Path, parts: Parts, *, opcache: bool = True) -> Path:
    """A `wp` that prints no deprecations of its own, and with `opcache` keeps compiled PHP between calls."""
    (folder / "opcache").mkdir(parents=True, exist_ok=True)
    settings = {
        "opcache.enable_cli": str(int(opcache)),
        "opcache.file_cache": f'"{folder / "opcache"}"',
        "opcache.file_cache_only": "1",
        "display_errors": "stderr",
        "error_reporting": "E_ALL & ~E_DEPRECATED",
        "memory_limit": "-1",
    }
    command = folder / "wp"
    command.write_text(f'#!/bin/sh\nexec {shlex.join([*_php(parts, settings), str(parts.wp_cli)])} "$@"\n')
    command.chmod(0o755)
    return command


class LocalWordPress:
    """The site is `root/wordpress`. Its SQLite file, mail and logs lie beside that, never served."""

    def __init__(self, root: Path, parts: Parts, wp_command: Path, port: int) -> None:
        self.root = root
        self.parts = parts
        self.wp_command = wp_command
        self.port = port
        self.url = f"http://{LOOPBACK}:{port}"
        self.path = root / "wordpress"
        self.content = self.path / "wp-content"
        self.sqlite_file = root / "database" / "site.sqlite"

    def copy_wordpress(self, *, link: bool = False) -> None:
        """With `link`, the bulky folders are shared with the cache: quick, for throwaway sites."""
        source = self.parts.wordpress
        linked = [source / "wp-includes", *source.glob("wp-content/themes/*/")] if link else []

        def left_out(folder: str, names: list[str]) -> list[str]:
            return [
                name for name in names if Path(folder, name) in linked or name in ("akismet", ".htaccess")
            ]

        shutil.copytree(source, self.path, ignore=left_out, dirs_exist_ok=True)
        for folder in linked:
            (self.path / folder.relative_to(source)).symlink_to(folder)
        (self.content / "mu-plugins").mkdir(exist_ok=True)
        shutil.copy2(Path(__file__).with_name("keep-mail.php"), self.content / "mu-plugins")

    def configure(self, constants: Constants, *, prefix: str = "wp_") -> None:
        """Write wp-config.php. The database is SQLite unless `constants` name a DB_HOST."""
        if "DB_HOST" not in constants:
            constants = {
                "DB_DIR": str(self.sqlite_file.parent),
                "DB_FILE": self.sqlite_file.name,
                **constants,
            }
            shutil.copytree(self.parts.sqlite_driver, self.content / "sqlite", dirs_exist_ok=True)
            drop_in = (self.content / "sqlite" / "db.copy").read_text(encoding="utf-8")
            drop_in = drop_in.replace("'{SQLITE_IMPLEMENTATION_FOLDER_PATH}'", "__DIR__ . '/sqlite'")
            (self.content / "db.php").write_text(drop_in, encoding="utf-8")
        lines = [
            "<?php",
            *(f"define( '{name}', {_literal(value)} );" for name, value in (_CONSTANTS | constants).items()),
            f"$table_prefix = {_literal(prefix)};",
            "/* That's all, stop editing! Happy publishing. */",
            "defined( 'ABSPATH' ) || define( 'ABSPATH', __DIR__ . '/' );",
            "require_once ABSPATH . 'wp-settings.php';",
        ]
        (self.path / "wp-config.php").write_text("\n".join(lines) + "\n", encoding="utf-8")

    def install(self, title: str) -> str:
        """Returns the administrator's password."""
        password = secrets.token_hex(8)
        details = [
            f"--url={self.url}",
            f"--title={title}",
            f"--admin_user={ADMIN}",
            "--admin_email=admin@example.test",
        ]
        self.wp("core", "install", *details, "--skip-email", "--prompt=admin_password", stdin=password + "\n")
        self.wp("eval", "$GLOBALS['wp_rewrite']->set_permalink_structure( '/%postname%/' );")
        self.wp("rewrite", "flush")
        return password

    def activate_bridge(self) -> None:
        # A copy, not a link: whatever replaces or deletes the plugin must not reach the original.
        shutil.rmtree(self.content / "plugins" / PLUGIN_FOLDER, ignore_errors=True)
        shutil.copytree(shipped("bridge"), self.content / "plugins" / PLUGIN_FOLDER)
        self.wp("plugin", "activate", PLUGIN_FOLDER)

    def serve(self) -> Daemon:
        settings = {
            "opcache.enable": "1",
            "opcache.enable_cli": "1",
            "opcache.revalidate_freq": "0",
            "memory_limit": "512M",
            "post_max_size": "128M",
            "upload_max_filesize": "128M",
        }
        command = [*_php(self.parts, settings), "-q", "-S", f"{LOOPBACK}:{self.port}", "-t", str(self.path)]
        return Daemon(
            command, self.port, self.root / "server.log", {"PHP_CLI_SERVER_WORKERS": str(WEB_WORKERS)}
        )

    def run_wp(self, *args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.wp_command, f"--path={self.path}", *args],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            cwd=self.path,
            env={**os.environ, "WP_CLI_ALLOW_ROOT": "1"},
        )

    def wp(self, *args: str, stdin: str = "") -> str:
        """What a WP-CLI command prints. Raises if it fails."""
        done = self.run_wp(*args, stdin=stdin)
        if done.returncode:
            said = (done.stderr or done.stdout).strip()
            raise RespiraError("respira_demo_wp", f"`wp {' '.join(args[:2])}` failed: {said}")
        return done.stdout.strip()


def _php(parts: Parts, settings: dict[str, str]) -> list[str]:
    return [str(parts.php), *(f"-d{name}={value}" for name, value in settings.items())]


def _literal(value: str | int | bool) -> str:
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    return str(value).lower()
