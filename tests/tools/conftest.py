import pytest

from tests.support.checked import Checked


@pytest.fixture
def tools(wordpress):
    yield (checked := Checked(wordpress))
    checked.finish()


@pytest.fixture
def any_tools(any_wordpress):
    yield (checked := Checked(any_wordpress))
    checked.finish()


@pytest.fixture
def as_role(wordpress):
    """A connection as a new user whose login is their role."""

    def connect(role):
        wordpress.add_user(role, role)
        return wordpress.connect(user=role)

    return connect
