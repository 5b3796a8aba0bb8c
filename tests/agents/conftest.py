import pytest

from tests.agents.scenes import SHOP
from tests.ui.driver import open_ui

__all__ = ["open_ui"]


@pytest.fixture
def shop(wordpress):
    """The site, with a plugin that offers Abilities."""
    wordpress.mu_plugin("shop", SHOP)
    return wordpress
