import pytest

from tests.connectors.threads import make_thread
from tests.servers import github_openapi
from tests.servers.github import GitHubServer


@pytest.fixture
def tracker():
    """A local GitHub, each of whose replies must fit the OpenAPI description. Bulk tests set `inspect` to None."""
    faults = []
    with GitHubServer() as server:
        server.inspect = lambda *answer: faults.extend(github_openapi.faults(*answer))
        yield server
    assert faults == []


@pytest.fixture
def report(tracker):
    return tracker.load(make_thread())


@pytest.fixture
def elsewhere():
    """Another server, which must never hear of the first one's token."""
    with GitHubServer() as server:
        yield server


@pytest.fixture
def app(tracker, tmp_path):
    """The keys of a table that signs in as an App."""
    return tracker.make_app(tmp_path) | {"login": None}
