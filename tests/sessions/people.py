"""A colleague who works through core's REST API, and ways to stop a run at a hook while they do."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import httpx

from respira_tui.demo.wordpress import ADMIN
from respira_tui.errors import ConnectError, RespiraError
from respira_tui.site.api import new_id
from tests.support.playbooks import playbook
from tests.support.waiting import wait_until

FIELDS = """foreach ( array( 'note', 'mood' ) as $key ) {
    register_post_meta( 'post', $key, array( 'single' => true, 'type' => 'string', 'show_in_rest' => true ) );
}
add_filter( 'comment_flood_filter', '__return_false', 99 );"""
IN_A_RUN = (
    "class_exists( RespiraTui\\Storage\\SiteLock::class, false ) && RespiraTui\\Storage\\SiteLock::held()"
)


class Person:
    """Each method returns what WordPress answered, and raises HTTPStatusError unless that was a 2xx."""

    def __init__(self, wp, login=ADMIN):
        self.web = httpx.Client(
            base_url=wp.url, auth=(login, wp.password(login)), timeout=60, trust_env=False
        )

    def close(self):
        self.web.close()

    def get(self, route, **query):
        return self._send("GET", route, {"context": "edit"} | query)

    def save(self, route, **fields):
        return self._send("POST", route, {}, json=fields)

    def upload(self, name, content):
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Type": "image/*"}
        return self._send("POST", "media", {}, content=content, headers=headers)

    def _send(self, method, route, query, **body):
        reply = self.web.request(method, "/", params={"rest_route": f"/wp/v2/{route}"} | query, **body)
        return reply.raise_for_status().json()


def uploads(wp):
    return {path.name: path.read_bytes() for path in (wp.content / "uploads").rglob("*") if path.is_file()}


def stop_at(wp, hook, condition, action, priority):
    """Has a run do `action` once, at the first `hook` whose `$value` meets the condition."""
    armed = wp.content / "armed"
    armed.touch()
    wp.mu_plugin(
        "stop",
        f"""add_filter( '{hook}', function ( $value = null ) {{
            if ( {IN_A_RUN} && ( {condition} ) && is_file( '{armed}' ) ) {{ unlink( '{armed}' ); {action} }}
            return $value;
        }}, {priority} );""",
    )
    return armed


def killed_run(wp, *steps, at, when="true", priority=10):
    """Returns the session's id. Nothing has settled that session yet."""
    saved, run_id = wp.connect().create(playbook(*steps)), new_id()
    wp.mu_plugin("refuse", f"if ( defined( 'WP_CLI' ) && is_file( '{wp.content}/dead' ) ) {{ exit( 1 ); }}")
    armed = stop_at(wp, at, when, f"touch( '{wp.content}/dead' ); posix_kill( getmypid(), 9 );", priority)
    with closing(wp.connect("local")) as doomed, suppress(ConnectError, RespiraError):
        doomed.run(saved.id, {}, run_id=run_id)
    assert not armed.exists(), "the process was to be killed"
    (wp.content / "dead").unlink()
    return run_id


@contextmanager
def paused_run(wp, *steps, at, when="true", priority=10):
    """The run waits at the hook until the block ends. Yields its future."""
    site, gate = wp.connect(), wp.content / "gate"
    saved = site.create(playbook(*steps))
    wait = f"touch( '{gate}' ); while ( is_file( '{gate}' ) ) {{ usleep( 5000 ); clearstatcache(); }}"
    stop_at(wp, at, when, wait, priority)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(site.run, saved.id, {})
        wait_until(gate.exists, running=running)
        try:
            yield running
        finally:
            gate.unlink()
