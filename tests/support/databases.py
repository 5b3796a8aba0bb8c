"""The three databases, reached directly so that reading and resetting them takes milliseconds."""

import getpass
import itertools
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pymysql

from respira_tui.demo.daemon import Daemon
from tests.support.programs import conda_mysql, require


class Sqlite:
    name = "sqlite"
    constants = {}

    def __init__(self, file):
        self.file = file
        self._saved = file.with_suffix(".saved")

    def save(self):
        self._copy(self.file, self._saved)

    def reset(self):
        self._copy(self._saved, self.file)

    def tables(self, wanted=bool):
        """Each wanted table's rows, as dicts."""
        with closing(sqlite3.connect(self.file, timeout=30)) as db:
            db.text_factory = as_text
            names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            ours = [name for name in names if not name.startswith(("sqlite_", "_wp_sqlite_"))]
            return {name: _rows(db.execute(f"SELECT * FROM `{name}`")) for name in ours if wanted(name)}

    @staticmethod
    def _copy(source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
            new.execute("PRAGMA synchronous = OFF")
            old.backup(new)


class Server:
    """Listens on a socket file only. Unless `durable`, it skips every sync: its data is thrown away."""

    def __init__(self, *, durable=False):
        # Not under pytest's folder: a socket's path must be short.
        self._folder = Path(tempfile.mkdtemp(prefix=f"{self.name}-"))
        self.socket = self._folder / "socket"
        self._numbers = itertools.count(1)
        options = [
            "--no-defaults",
            f"--datadir={self._folder / 'data'}",
            f"--tmpdir={self._folder}",
            f"--user={getpass.getuser()}",
        ]
        shortcuts = [
            "--innodb-flush-method=nosync",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-file-per-table=0",
            "--innodb-stats-persistent=0",
            *self.shortcuts,
        ]
        command = self.install(options if durable else options + shortcuts)
        serving = [f"--socket={self.socket}", "--skip-networking", "--character-set-server=utf8mb4"]
        self._daemon = Daemon([*command, *serving], self.socket, self._folder / "log")

    def new_database(self):
        return ServerDatabase(self.name, self.socket, f"site{next(self._numbers)}")

    def stop(self):
        self._daemon.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


class MariaDbServer(Server):
    name = "mariadb"
    shortcuts = ("--debug-no-sync", "--innodb-log-file-size=32M")

    def install(self, options):
        server, installer = require("mariadbd"), require("mariadb-install-db")
        setup = ["--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"]
        subprocess.run([installer, *options, *setup], check=True, capture_output=True)
        return [server, *options]


class MySqlServer(Server):
    name = "mysql"
    shortcuts = ("--skip-log-bin", "--performance-schema=OFF", "--innodb-log-writer-threads=OFF")

    def install(self, options):
        server = conda_mysql()
        subprocess.run([server, *options, "--initialize-insecure"], check=True, capture_output=True)
        # The X plugin would open a port of its own.
        return [server, *options, "--mysqlx=OFF"]


class ServerDatabase:
    def __init__(self, name, socket, schema):
        self.name = name
        self.constants = {"DB_HOST": f"localhost:{socket}", "DB_USER": "root", "DB_NAME": schema}
        self._schema = schema
        self._connection = pymysql.connect(
            unix_socket=str(socket), user="root", autocommit=True, use_unicode=False, conv=_CONVERSIONS
        )
        self.query("SET sql_mode = '', foreign_key_checks = 0")
        self.query(f"CREATE DATABASE {schema}")
        self.query(f"USE {schema}")
        # Else every restore takes this connection for a request under way, and waits a second for it.
        self.query("DO GET_LOCK(CONCAT('respira_client_', CONNECTION_ID()), 0)")

    def save(self):
        self._saved = self._states()
        self.query(f"DROP DATABASE IF EXISTS {self._schema}_saved")
        self.query(f"CREATE DATABASE {self._schema}_saved")
        for table in self._saved:
            self.query(f"CREATE TABLE {self._schema}_saved.`{table}` AS SELECT * FROM `{table}`")

    def reset(self):
        # A process left over from the last test may hold a lock.
        others = (
            "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"
        )
        for (other,) in self.query(others):
            with suppress(pymysql.OperationalError):
                self.query(f"KILL {other}")
        for view in self._names("VIEW"):
            self.query(f"DROP VIEW `{view}`")
        now = self._states()
        for table in now.keys() | self._saved.keys():
            if now.get(table) != self._saved.get(table):
                self.query(f"DROP TABLE IF EXISTS `{table}`")
                if table in self._saved:
                    self.query(self._saved[table][0])
                    self.query(f"INSERT INTO `{table}` SELECT * FROM {self._schema}_saved.`{table}`")

    def tables(self, wanted=bool):
        return {table: self._whole_rows(table) for table in self._names() if wanted(table)}

    def _whole_rows(self, table):
        """`*` leaves out invisible columns, and a FLOAT prints with too few digits."""
        columns = [(name.decode(), kind) for name, kind, *_ in self.query(f"SHOW COLUMNS FROM `{table}`")]
        exact = [f"`{name}`{' + 0e0' if kind == b'float' else ''} AS `{name}`" for name, kind in columns]
        return _rows(self.query(f"SELECT {', '.join(exact)} FROM `{table}`"))

    def _names(self, kind="BASE TABLE"):
        return [name.decode() for name, _ in self.query(f"SHOW FULL TABLES WHERE Table_type = '{kind}'")]

    def _states(self):
        def about(statement, table):
            return self.query(f"{statement} `{table}`").fetchone()[1]

        return {
            name: (about("SHOW CREATE TABLE", name), about("CHECKSUM TABLE", name)) for name in self._names()
        }

    def query(self, statement):
        cursor = self._connection.cursor()
        cursor.execute(statement)
        return cursor


# Integers as SQLite gives them; everything else, dates too, stays as the server spells it.
_CONVERSIONS = {kind: convert for kind, convert in pymysql.converters.conversions.items() if convert is int}


def as_text(value):
    """Without loss: bytes that are not UTF-8 become lone surrogates."""
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else value


def _rows(cursor):
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, map(as_text, row), strict=True)) for row in cursor]
