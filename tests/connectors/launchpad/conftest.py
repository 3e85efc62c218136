import pytest

from tests.connectors.threads import make_thread
from tests.servers.launchpad import LaunchpadServer


@pytest.fixture
def tracker():
    with LaunchpadServer() as server:
        yield server


@pytest.fixture
def report(tracker):
    return tracker.load(make_thread())
