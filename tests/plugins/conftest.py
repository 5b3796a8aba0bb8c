import os

import pytest

from tests.plugins.agency import SLUGS, AgencyServers, Redis, build, plugins_folder


@pytest.fixture(scope="session")
def _installed(tmp_path_factory):
    """Gives the one site that has these plugins, installing it when it is first asked for."""
    try:
        folder = plugins_folder()
    except LookupError as missing:
        pytest.exit(str(missing), pytest.ExitCode.USAGE_ERROR)
    sites = {}

    def get(slugs, with_redis, second):
        key = (frozenset(slugs), with_redis, second)
        if key not in sites:
            needed = [*slugs, *(["redis-cache"] if with_redis else [])]
            if missing := [slug for slug in needed if not (folder / slug).is_dir()]:
                pytest.fail(f"{folder} lacks {', '.join(missing)}.", pytrace=False)
            redis = Redis(servers) if with_redis else None
            wordpress = build(servers, folder, slugs, redis)
            wordpress.save()
            sites[key] = wordpress, redis
        return sites[key]

    with AgencyServers(tmp_path_factory.mktemp) as servers:
        yield get


@pytest.fixture
def with_plugins(_installed):
    """`with_plugins("polylang", redis=True)` is that site as it was installed; with no slug, the agency site.

    With `second`, it is another site with the same plugins.
    The bridge must give PHP nothing to complain about.
    """
    taken = []

    def get(*slugs, redis=False, second=False):
        wordpress, cache = _installed(slugs or SLUGS, redis, second)
        wordpress.reset()
        if cache:
            cache.flush()
        os.environ["PATH"] = wordpress.env["PATH"]
        taken.append(wordpress)
        return wordpress

    yield get
    for wordpress in taken:
        wordpress.disconnect()
        assert not [line for line in wordpress.debug_log().splitlines() if "respira-tui-bridge/src" in line]


@pytest.fixture
def agency(with_plugins):
    return with_plugins()


@pytest.fixture
def site(agency):
    return agency.connect()
