import pytest

from respira_tui.site.targets import open_site
from tests.agents.scenes import SHOP
from tests.agents.vendor import KEY, Vendor
from tests.ui.driver import open_ui

__all__ = ["open_ui"]


@pytest.fixture
def shop(wordpress):
    """The site, with a plugin that offers Abilities."""
    wordpress.mu_plugin("shop", SHOP)
    return wordpress


@pytest.fixture
def vendor(monkeypatch):
    monkeypatch.setenv("RESPIRA_API_KEY", KEY)
    with Vendor() as server:
        yield server
        server.shutdown()


@pytest.fixture
def vendor_site(vendor):
    with open_site(vendor.url) as site:
        yield site
