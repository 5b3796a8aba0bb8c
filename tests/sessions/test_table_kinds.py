"""Plugins' tables with every kind of column and key go back exactly, or the session says that they cannot."""

import json
from contextlib import contextmanager

import pytest

from tests.support.playbooks import new_post, restore, run

HOOK = """add_action( 'save_post_post', function () {
    foreach ( json_decode( file_get_contents( WP_CONTENT_DIR . '/statements.json' ) ) as $sql ) {
        if ( false === $GLOBALS['wpdb']->query( $sql ) ) { throw new Exception( $GLOBALS['wpdb']->last_error ); }
    }
} );"""

ID = "id int NOT NULL AUTO_INCREMENT PRIMARY KEY"
UPSERT = "ON DUPLICATE KEY UPDATE v = 'new'"

# A type, and two values.
TYPES = [
    ("bit(1)", "1", "0"),
    ("bit(64)", "18446744073709551615", "49"),
    ("float", "1234567.9", "1234568.9"),
    ("float(7,2)", "1.1", "-2.25"),
    ("double", "0.1e0 + 0.2e0", "1e-300"),
    ("decimal(30,10)", "12345678901234567890.0123456789", "0"),
    ("json", "JSON_OBJECT('b', 1.50, 'a', 'é😀\\\\')", "'null'"),
    ("geometry", "POINT(0, 0)", "ST_GeomFromText('LINESTRING(0 0, 1.5 1)')"),
    ("enum('2','1','text')", "'1'", "1"),
    ("set('2','1','c')", "'1,c'", "''"),
    ("binary(4)", "X'00ff'", "'é'"),
    ("timestamp(3) NULL", "'2020-06-01 12:00:00.125'", "'0000-00-00 00:00:00'"),
    ("time(2)", "'-100:00:00.5'", "0"),
    ("year", "0", "2020"),
    ("varchar(9) CHARACTER SET latin1", "'é'", "'e '"),
    ("text INVISIBLE", "'hidden'", "'too'"),
]

# A table, its rows, and statements that each change it.
KEYS = {
    "binary": (
        "k binary(4) NOT NULL PRIMARY KEY, v text",
        "VALUES (X'00ff80ff', 'old'), ('ab', 'old')",
        ["INSERT INTO wp_t VALUES (UNHEX('ff00'), 'new')", f"INSERT INTO wp_t VALUES ('ab', '') {UPSERT}"],
    ),
    "bit and float": (
        "b bit(8) NOT NULL, f float NOT NULL, v text, PRIMARY KEY (b, f)",
        "VALUES (1, 1.1, 'old'), (49, 1234567.9, 'old')",
        ["UPDATE wp_t SET v = 'new'", "REPLACE INTO wp_t VALUES (1, 1.1, 'new')", "UPDATE wp_t SET f = 2.2"],
    ),
    "prefix": (
        f"{ID}, k varchar(20), v text, UNIQUE KEY (k(3))",
        "VALUES (1, 'abc-old', 'old')",
        [f"INSERT INTO wp_t (k) VALUES ('ABC-new') {UPSERT}", "REPLACE INTO wp_t (k) VALUES ('abc-new')"],
    ),
    "cut and rounded": (
        "k varchar(3) NOT NULL, d date NOT NULL, n decimal(4,1) NOT NULL, v text, PRIMARY KEY (k, d, n)",
        "VALUES ('abc', '2020-01-01', 1.3, 'old')",
        [f"INSERT INTO wp_t VALUES ('abcdef', '2020-01-01 10:00:00', 1.26, '') {UPSERT}"],
    ),
    "left out": (
        f"{ID}, k varchar(9) NOT NULL, v text, UNIQUE KEY (k)",
        "VALUES (1, '', 'old')",
        [f"INSERT INTO wp_t (v) VALUES ('') {UPSERT}"],
    ),
    "generated": (
        f"{ID}, k varchar(20), j text, v text, g varchar(40) AS (CONCAT(TRIM(k), '\\'', IFNULL(j, ''))) VIRTUAL,"
        " h varchar(40) AS (REVERSE(g)) VIRTUAL, UNIQUE KEY (h)",
        "(k, v) VALUES ('one', 'old')",
        [
            f"INSERT INTO wp_t (k) VALUES (' ONE') {UPSERT}",
            "REPLACE INTO wp_t VALUES (NULL, 'one ', NULL, 'new', DEFAULT, DEFAULT)",
        ],
    ),
    "invisible": (
        f"{ID} INVISIBLE, v text, n int INVISIBLE DEFAULT 7",
        "(v, n) VALUES ('same', 1), ('same', 2)",
        ["INSERT INTO wp_t VALUES ('same')", "UPDATE wp_t a JOIN wp_t b ON a.n < b.n SET a.n = 9"],
    ),
    "expression default": (
        f"{ID}, k varchar(40) NOT NULL DEFAULT (UUID()), naïve text, UNIQUE KEY (k)",
        "() VALUES ()",
        ["INSERT INTO wp_t (naïve) VALUES ('new')", "UPDATE wp_t SET naïve = 'new'"],
    ),
}
MYSQL_KEYS = {
    "functional": (
        f"{ID}, k varchar(20), v text, UNIQUE KEY ((CONCAT(TRIM(k), 'é')))",
        "VALUES (1, 'one', 'old')",
        [f"INSERT INTO wp_t (k) VALUES (' ONE') {UPSERT}", "REPLACE INTO wp_t (k) VALUES (' one')"],
    ),
    "newer syntax": (
        "k int NOT NULL PRIMARY KEY, v text",
        "VALUES (1, 'old')",
        [
            "INSERT INTO wp_t VALUES ROW(2, 'a'), ROW(3, 'b')",
            "INSERT INTO wp_t VALUES (1, 'a'), (2, 'b') AS new ON DUPLICATE KEY UPDATE v = new.v",
            "INSERT INTO wp_t SET v = 'a', k = 1 AS new (x, y) ON DUPLICATE KEY UPDATE v = new.y",
        ],
    ),
}


class Plugin:
    """Has the table wp_t, and sends statements when a run saves a post."""

    def __init__(self, wp):
        self.wp, self.site = wp, wp.connect()
        wp.mu_plugin("statements", HOOK)

    def create(self, columns, rows):
        self.wp.db.query("DROP TABLE IF EXISTS wp_t")
        self.wp.db.query(f"CREATE TABLE wp_t ({columns})")
        self.wp.db.query(f"INSERT INTO wp_t {rows}")

    def rows(self):
        return self.wp.dump()["wp_t"]

    def run(self, *statements):
        (self.wp.content / "statements.json").write_text(json.dumps(statements))
        return self.site.session(run(self.site, new_post()).session_id)

    def round_trip(self, *statements):
        before = self.rows()
        session = self.run(*statements)
        after = self.rows()
        assert (after != before, session.effects) == (True, []), statements
        undo = restore(self.site, session.id)
        assert self.rows() == before, statements
        redo = restore(self.site, undo.session_id)
        assert self.rows() == after, statements
        restore(self.site, redo.session_id)


@pytest.fixture(params=["mariadb", "mysql"])
def plugin(request, make_wordpress):
    wp = make_wordpress(request.param)
    yield Plugin(wp)
    assert "respira-tui-bridge/src" not in wp.debug_log()


@contextmanager
def server_setting(wp, name, value):
    wp.db.query(f"SET GLOBAL {name} = {value}, SESSION {name} = {value}")
    try:
        yield
    finally:
        wp.db.query(f"SET GLOBAL {name} = DEFAULT, SESSION {name} = DEFAULT")


def test_each_type_of_column(plugin):
    names = [f"c{number}" for number in range(len(TYPES))]
    kinds, olds, news = zip(*TYPES, strict=True)
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(names, kinds, strict=True))
    listed = f"({', '.join(names)}) VALUES"
    plugin.create(f"{ID}, {columns}", f"{listed} ({', '.join(olds)}), ({', '.join(news)})")
    if plugin.wp.database == "mysql":
        # Its JSON has a decimal type, which no text can give back: 1.50 returns as 1.5.
        restore(plugin.site, plugin.run("DELETE FROM wp_t").id)
        assert json.loads(plugin.rows()[0]["c6"]) == {"a": "é😀\\", "b": 1.5}
    changes = ", ".join(f"{name} = {new}" for name, new in zip(names, news, strict=True))
    plugin.round_trip(f"UPDATE wp_t SET {changes} ORDER BY c2 LIMIT 1")
    plugin.round_trip("UPDATE wp_t SET c8 = 1 WHERE id = 1")
    plugin.round_trip("DELETE FROM wp_t")
    plugin.round_trip(f"INSERT INTO wp_t {listed} ({', '.join(news)})")


def test_each_kind_of_key(plugin):
    for columns, rows, statements in (KEYS | (MYSQL_KEYS if plugin.wp.database == "mysql" else {})).values():
        plugin.create(columns, rows)
        for statement in [*statements, "DELETE FROM wp_t"]:
            plugin.round_trip(statement)


def test_timestamps_under_a_plugins_own_time_zone(plugin):
    plugin.create(
        "at timestamp NOT NULL DEFAULT '2001-01-01 00:00:00' PRIMARY KEY, seen timestamp NULL, v text",
        "VALUES ('2020-06-01 12:00:00', '2020-06-01 12:00:00', 'old')",
    )
    for statement in (
        "DELETE FROM wp_t",
        "UPDATE wp_t SET seen = '2020-06-01 12:00:00'",
        "INSERT INTO wp_t VALUES ('2021-01-01 00:00:00', NOW(), 'new')",
    ):
        plugin.round_trip("SET time_zone = '+05:45'", statement)


@pytest.mark.parametrize("shown", ["ON", "OFF"])
def test_a_primary_key_that_mysql_generated(make_wordpress, shown):
    plugin = Plugin(make_wordpress("mysql"))
    with server_setting(plugin.wp, "sql_generate_invisible_primary_key", "ON"):
        plugin.create("v text", "VALUES ('same'), ('same'), ('other')")
    with server_setting(plugin.wp, "show_gipk_in_create_table_and_information_schema", shown):
        plugin.round_trip("INSERT INTO wp_t VALUES ('same')")
        plugin.round_trip("UPDATE wp_t SET v = 'new' WHERE v = 'same' LIMIT 1")
        plugin.round_trip("DELETE FROM wp_t")


def test_a_key_that_a_newer_row_has_taken_is_a_conflict(plugin):
    tables = [
        (f"{ID}, k varchar(9), UNIQUE KEY (k)", "ONE"),
        ("k varchar(9) NOT NULL PRIMARY KEY", "ONE"),
        (f"{ID}, k varchar(9), UNIQUE KEY (k(3))", "one more"),
        (f"{ID}, k varchar(9), g varchar(9) AS (TRIM(k)) STORED, UNIQUE KEY (g)", " one"),
    ]
    if plugin.wp.database == "mysql":
        tables.append((f"{ID}, k varchar(9), UNIQUE KEY ((TRIM(k)))", " one"))
    for columns, newer in tables:
        plugin.create(columns, "(k) VALUES ('one'), ('two'), ('three')")
        before = plugin.rows()
        session = plugin.run("DELETE FROM wp_t")
        plugin.wp.db.query(f"INSERT INTO wp_t (k) VALUES ('{newer}')")
        conflicts = plugin.site.restore(session.id).conflicts
        assert [conflict.message for conflict in conflicts] == ["Another row has taken its k since."], columns
        assert [row["k"] for row in plugin.rows()] == [newer]
        restore(plugin.site, session.id, force=True)
        assert plugin.rows() == before


def test_what_cannot_be_followed_is_said(plugin):
    plugin.create(
        "k varchar(40) NOT NULL DEFAULT (UUID()) PRIMARY KEY, n int, v text, UNIQUE KEY (n)",
        "VALUES ('a', 1, ''), ('b', 2, ''), ('c', 3, ''), ('d', 4, '')",
    )
    for statement in (
        "CREATE VIEW wp_view AS SELECT * FROM wp_t",
        f"CREATE TABLE wp_child ({ID}, k varchar(40), FOREIGN KEY (k) REFERENCES wp_t (k) ON DELETE CASCADE)",
        "INSERT INTO wp_child (k) VALUES ('b')",
        "CREATE TRIGGER wp_counting AFTER INSERT ON wp_child FOR EACH ROW UPDATE wp_t SET v = 'counted'",
    ):
        plugin.wp.db.query(statement)
    for statement, reason in {
        "UPDATE wp_view SET v = 'new'": "no unique key",
        "INSERT INTO wp_t (v) VALUES ('new')": "computes its keys",
        "INSERT INTO wp_t VALUES ('a', NULL, '') ON DUPLICATE KEY UPDATE k = 'moved'": "rows in wp_t",
        "INSERT INTO wp_t VALUES ('e', 3.9, '') ON DUPLICATE KEY UPDATE v = 'rounded'": "rows in wp_t",
        "DELETE FROM wp_t WHERE k = 'b'": "a foreign key carries it on to wp_child",
        "INSERT INTO wp_child (k) VALUES ('c')": "sets off a trigger",
    }.items():
        session = plugin.run(statement)
        assert session.partly_restorable, statement
        assert reason in session.effects[0].description
    plugin.round_trip("DELETE FROM wp_t WHERE k = 'd'")
