import os

import pytest

from tests.plugins.agency import AgencyServers, build, plugins_folder


@pytest.fixture(scope="session")
def _installed(tmp_path_factory):
    try:
        folder = plugins_folder()
    except LookupError as missing:
        pytest.exit(str(missing), pytest.ExitCode.USAGE_ERROR)
    with AgencyServers(tmp_path_factory.mktemp) as servers:
        wordpress = build(servers, folder)
        wordpress.save()
        yield wordpress


@pytest.fixture
def agency(_installed):
    """The agency site as it was installed. The bridge must give PHP nothing to complain about."""
    _installed.reset()
    os.environ["PATH"] = _installed.env["PATH"]
    yield _installed
    _installed.disconnect()
    assert not [line for line in _installed.debug_log().splitlines() if "respira-tui-bridge/src" in line]


@pytest.fixture
def site(agency):
    return agency.connect()
