"""Waiting for the thing itself. The deadline only ends a test that has already failed."""

import time

PATIENCE_SECONDS = 60
# Between steps, a run looks for Cancel only if 50 ms have passed. A step that pauses this long is always
# followed by that check, however fast or slow the machine is.
PHP_PAUSE = "usleep( 60000 ); clearstatcache();"


def wait_until(condition, *, running=None):
    """`running` is the future that should bring it about. If that ends first, the test fails at once."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        has_ended = running and running.done()
        if condition():
            return
        assert not has_ended, running.result()
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def wait_for_cancel(wordpress):
    """Until the site has recorded the request to cancel its one session."""
    table = next(name for name in wordpress.db.tables() if name.endswith("_sessions"))
    wait_until(lambda: wordpress.sql(f"SELECT cancelled FROM {table}") == [{"cancelled": "1"}])


class Gate:
    """Holds the site in `save_post` until `open()`, from the save after the first `skip`.

    Add it before connecting: a WP-CLI process keeps the plugins that it started with.
    """

    def __init__(self, wordpress, *, skip=0):
        self._reached, self._opened = wordpress.content / "gate-reached", wordpress.content / "gate-opened"
        wordpress.mu_plugin(
            "gate",
            f"""add_action( 'save_post', function () {{
                static $saves = 0;
                if ( ++$saves > {skip} ) {{
                    touch( '{self._reached}' );
                    {php_wait(f"is_file( '{self._opened}' )")}
                }}
            }} );""",
        )

    @property
    def is_open(self):
        return self._opened.exists()

    def wait_until_reached(self):
        wait_until(self._reached.exists)

    def open(self):
        self._opened.touch()


def php_wait(condition, meanwhile=""):
    """PHP that pauses, at least once, until the condition holds. It gives up after the test would have."""
    return (
        f"$give_up = time() + {2 * PATIENCE_SECONDS}; "
        f"do {{ {meanwhile} {PHP_PAUSE} }} while ( ! ( {condition} ) && time() < $give_up );"
    )


def time_out_the_run(site, gate, monkeypatch, module, limit):
    """Shortens `module.limit` for the request that starts a run, and holds the run until it times out."""
    request, usual = site.connection.request, getattr(module, limit)

    def set_limit(seconds):
        monkeypatch.setattr(module, limit, seconds)
        if site.connection.kind == "rest":
            site.connection.close()  # Its HTTP client keeps the limit that it was made with.

    def limited(method, path, *rest):
        if path != "/runs":
            return request(method, path, *rest)
        set_limit(0.5)
        try:
            return request(method, path, *rest)
        finally:
            set_limit(usual)
            gate.wait_until_reached()
            gate.open()

    monkeypatch.setattr(site.connection, "request", limited)
