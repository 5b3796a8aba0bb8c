"""Real sites for every test. tests/support/wordpress.py has what a site can do."""

import os
from contextlib import ExitStack
from unittest import mock

import pytest

from respira_tui.demo.cache import parts_dir
from tests.support.cli import Cli
from tests.support.servers import Servers, isolate
from tests.support.wordpress import DATABASES, KINDS, ONLY_DATABASE

# Fetched programs stay in the developer's cache, though each test gets XDG folders of its own.
os.environ["RESPIRA_DEMO_CACHE"] = str(parts_dir())
# Tests start the program hundreds of times, and compiling it anew would triple each start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_configure(config):
    config.addinivalue_line("markers", "every_database: `any_wordpress` is on MySQL too")


def pytest_collection_modifyitems(items):
    """A third run of every test would take too long, so MySQL gets those that can differ there."""

    def is_spared(item):
        database = item.callspec.params.get("any_wordpress") if hasattr(item, "callspec") else None
        return database == "mysql" and not item.get_closest_marker("every_database")

    if not ONLY_DATABASE:
        items[:] = [item for item in items if not is_spared(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_in_ci((yield))


def _no_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _own_environment(tmp_path_factory):
    with mock.patch.dict(os.environ):
        isolate(tmp_path_factory.mktemp("xdg"))
        yield


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with Servers(tmp_path_factory.mktemp) as servers:
        yield servers


@pytest.fixture
def make_wordpress(servers):
    """Options: `database`, `plugin`, `prefix`, `constants`, `source` and `php` (see support/programs.py).

    Tests that give the same options share one site, reset in between. `fresh=True` installs one for this
    test alone, as does asking for the same options twice.
    """
    taken = []

    def make(database=DATABASES[0], plugin=True, *, fresh=False, **options):
        options |= {"database": database, "plugin": plugin}
        if fresh or options in taken:
            site = servers.new_wordpress(**options)
            cleanup.callback(site.stop)
        else:
            taken.append(options)
            site = servers.shared_wordpress(**options)
            cleanup.callback(site.disconnect)
        os.environ["PATH"] = site.env["PATH"]
        # Shown with a failed test's output.
        cleanup.callback(lambda: print(site.debug_log()[-5000:], end=""))
        return site

    with ExitStack() as cleanup:
        yield make


@pytest.fixture
def wordpress(make_wordpress):
    return make_wordpress()


@pytest.fixture(params=DATABASES)
def any_wordpress(request, make_wordpress):
    return make_wordpress(request.param)


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def site(wordpress):
    return wordpress.connect()


@pytest.fixture
def every_site(any_wordpress, kind):
    """Ask for `any_wordpress` too, to look into the site behind it."""
    return any_wordpress.connect(kind)


@pytest.fixture
def sshd(servers):
    return servers.sshd()


@pytest.fixture
def make_sshd(servers):
    """A server for this test alone. Options: `settings`, `env` and `bin_dir`."""

    def make(**options):
        server = servers.new_sshd(**options)
        cleanup.callback(server.stop)
        return server

    with ExitStack() as cleanup:
        yield make


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)
