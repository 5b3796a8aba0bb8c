from contextlib import ExitStack, closing

import pytest

from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site
from respira_tui.site.transport.rest import connection
from tests.hosts.proxy import Proxy


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def reach(cleanup):
    """A Site by its target and the settings of a saved site."""

    def reach(target, *, prompter=None, credentials=None, **settings):
        site = SavedSite("", str(target), **{k: v if v is True else str(v) for k, v in settings.items()})
        return cleanup.enter_context(open_site(site, prompter=prompter, credentials=credentials))

    return reach


@pytest.fixture
def behind(wordpress, cleanup, reach, monkeypatch):
    """A Site that reaches `wordpress` through a proxy with this rule, and the proxy."""
    monkeypatch.setattr(connection, "PAUSES", (0, 0, 0))

    def behind(rule, *, certificate=None, basic_auth="", **settings):
        proxy = cleanup.enter_context(closing(Proxy(wordpress.port, rule, certificate)))
        credentials = Credentials(wordpress.password(), basic_auth)
        return reach(proxy.url, user="admin", credentials=credentials, **settings), proxy

    return behind
