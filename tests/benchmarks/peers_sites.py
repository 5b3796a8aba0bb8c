"""Work on a site, beside WP-CLI and WordPress's own REST API."""

import base64
import http.client
import shlex
import time
from contextlib import closing
from functools import partial
from unittest import mock

from respira_tui.demo.daemon import LOOPBACK
from respira_tui.demo.wordpress import ADMIN
from respira_tui.site import proposals, schedules
from respira_tui.site.bundle import PLUGIN_FOLDER
from tests.benchmarks import samples
from tests.benchmarks.measuring import compare, in_turns, line, peers_heading, seconds, verdict
from tests.benchmarks.stage import WAYS

CORE_BATCH = 25  # the most that /batch/v1 takes


def ten_posts(servers):
    sites = _sites(servers, samples.TEN_POSTS)
    bare = sites["ssh"]
    opened = {kind: far.connect(kind) for kind, far in sites.items()}
    create = f"wp post create --user={ADMIN} --porcelain --post_content={shlex.quote(samples.BODY)}"
    script = " && ".join(f"{create} --post_title='Post {n}'" for n in range(10))

    def run(kind):
        # With each step's progress, as the UI asks for it.
        opened[kind].run("ten-posts", {"name": "Post"}, on_progress=lambda progress: None)

    def core_calls():
        for n in range(10):
            bare.core("/wp/v2/posts", {"title": f"Post {n}", "content": samples.BODY})

    def run_alone(kind):
        took = _adding(10, sites[kind], run, kind)()
        # After a run, the connection boots a spare process, which would slow the next contender.
        time.sleep(1)
        return took

    took = in_turns(
        {
            "script": _adding(10, bare, bare.ssh, script),
            "calls": _adding(10, bare, core_calls),
            **{kind: partial(run_alone, kind) for kind in sites},
            "loop": _adding(10, bare, bare.ssh, _bare_loop(10)),
            "cold": _adding(10, bare, bare.cli, "run", "ten-posts", "--arg", "name=Post", kind="ssh"),
        },
        servers.repeats or 11,
    )
    peers_heading("A playbook of 10 new posts")
    for kind, way in WAYS.items():
        compare(f"Open {way} : 10 `wp post create` in one ssh", took[kind], took["script"], 1 / 25)
        compare(f"Open {way} : 10 core REST calls", took[kind], took["calls"], 1 / 6)
        connection = opened[kind].connection
        with mock.patch.object(connection, "request", wraps=connection.request) as request:
            run(kind)
        line(f"Open {way}, requests", request.call_count, "", "", "1", verdict(request.call_count == 1))
    compare("Cold `run` over SSH : one ssh with a bare loop", took["cold"], took["loop"], 1.5)


def bulk(servers):
    sites = _sites(servers, samples.ONE_POST)
    bare, rows = sites["ssh"], samples.rows(500)
    file = samples.write_csv(servers.folder() / "rows.csv", rows)
    latest = {}  # session ids

    def core_batches(path):
        for start in range(0, len(rows), CORE_BATCH):
            requests = [{"path": path, "body": row} for row in rows[start : start + CORE_BATCH]]
            bare.core("/batch/v1", {"requests": requests})

    def run(kind):
        latest[kind] = sites[kind].cli("run", "one-post", "--each", file, kind=kind).split()[-1]

    def restore(kind):
        sites[kind].cli("restore", latest[kind], kind=kind)

    def peer(work, *args):
        took = _adding(500, bare, work, *args)()
        # The product's restores leave its sites as small as they were.
        bare.wordpress.db.query("DELETE FROM wp_posts WHERE post_title LIKE 'Post %'")
        bare.wordpress.db.query("DELETE FROM wp_term_relationships WHERE object_id > 1")
        return took

    contenders = {
        "plain": partial(peer, core_batches, "/wp/v2/posts"),
        "tuned": partial(peer, core_batches, "/wp/v2/posts?_fields=id"),
        "loop": partial(peer, bare.ssh, _bare_loop(500)),
    }
    for kind, far in sites.items():
        contenders[kind] = _adding(500, far, run, kind)
        contenders[kind, "restore"] = _adding(-500, far, restore, kind)
    took = in_turns(contenders, servers.repeats or 7)
    peers_heading("500 rows, the whole process")
    for kind, way in WAYS.items():
        compare(f"`run --each` over {way} : /batch/v1", took[kind], took["plain"], 1 / 2)
        compare(f"`run --each` over {way} : /batch/v1 with _fields", took[kind], took["tuned"], 1)
        compare(f"`restore` over {way} : the run", took[kind, "restore"], took[kind], 1 / 2)
    compare("The floor: one ssh with a bare loop : /batch/v1", took["loop"], took["plain"], None)


def page_view(servers):
    wordpress = servers.far_site().wordpress
    with wordpress.connect("local") as site:
        for number in range(1000):
            site.create(samples.ordinary_playbook(number))
        inputs = {"name": "Spring", "city": "Lyon"}
        for number in range(100):
            schedules.add(site, playbook=f"job-{number:04}", args=inputs, cron="@yearly")
            proposals.propose(site, playbook=f"job-{number:04}", args=inputs)
    query, plugin = wordpress.db.query, f"{PLUGIN_FOLDER}/{PLUGIN_FOLDER}.php"
    settings = {"active": f'a:1:{{i:0;s:{len(plugin)}:"{plugin}";}}', "inactive": "a:0:{}"}
    queries = {}

    def asked():
        return int(query("SHOW GLOBAL STATUS LIKE 'Questions'").fetchone()[1])

    def visit():
        # Without the relay, which would only hide a difference.
        with closing(http.client.HTTPConnection(LOOPBACK, wordpress.port)) as web:
            web.request("GET", "/")
            assert b"Hello world" in web.getresponse().read()

    def view(state):
        query(
            f"UPDATE wp_options SET option_value = '{settings[state]}' WHERE option_name = 'active_plugins'"
        )
        before, took = asked(), seconds(visit)
        # Less the count itself, and the end of the connection.
        queries.setdefault(state, []).append(asked() - before - 2)
        return took

    took = in_turns({state: partial(view, state) for state in settings}, 100 * (servers.repeats or 5))
    usual = {state: max(set(counts), key=counts.count) for state, counts in queries.items()}
    peers_heading("A page view: 1,000 playbooks, 100 schedules, 100 proposals")
    compare("Plugin active : inactive", took["active"], took["inactive"], 1.01)
    compare("Queries", usual["active"], usual["inactive"], 1, show=str)


def _sites(servers, definition):
    """SSH has the harder case, with no plugin installed. The peers use that site too."""
    sites = {kind: servers.far_site(plugin=kind == "rest") for kind in WAYS}
    for far in sites.values():
        with far.wordpress.connect("local") as site:
            site.create(definition)
    return sites


def _bare_loop(count):
    body = f"wp_slash(base64_decode('{base64.b64encode(samples.BODY.encode()).decode()}'))"
    insert = f"wp_insert_post(['post_title' => 'Post ' . $n, 'post_content' => {body}]);"
    return shlex.join(["wp", f"--user={ADMIN}", "eval", f"for ($n = 0; $n < {count}; $n++) {insert}"])


def _adding(count, far, work, *args, **options):
    """Times the work, and makes sure that it made that many posts."""

    def measure():
        before = far.count_posts()
        took = seconds(work, *args, **options)
        assert far.count_posts() == before + count
        return took

    return measure


def export(servers):
    far = servers.far_site(plugin=False)
    far.wordpress.db.query(
        "INSERT IGNORE INTO wp_posts (post_author, post_date, post_title, post_name, post_content)"
        " SELECT 1, '2020-01-01' + INTERVAL seq HOUR, CONCAT('Post number ', seq), CONCAT('post-', seq),"
        " REPEAT('<p>A paragraph of words.</p>', 100) FROM seq_1_to_20000"
    )
    file = servers.folder() / "posts.csv"
    ours = ("export", file, "--fields", "title,slug,date,status")
    contenders = {
        "product": partial(seconds, far.cli, *ours, kind="local"),
        "peer": partial(seconds, far.wp, "post", "list", "--format=csv"),
    }
    figures = in_turns(contenders, servers.repeats or 5)
    assert len(file.read_text().splitlines()) == 20_002
    peers_heading("20,000 posts as CSV, on the server")
    compare("export, beside wp post list", figures["product"], figures["peer"], 0.5)


PARTS = {"ten": ten_posts, "bulk": bulk, "export": export, "page": page_view}
