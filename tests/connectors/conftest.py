from functools import partial

import pytest

from connectors import registry
from connectors.registry import KINDS
from tests.servers.bugzilla import MOZILLA, BugzillaServer
from tests.servers.folder import FolderServer
from tests.servers.github import GitHubServer
from tests.servers.launchpad import LaunchpadServer

TRACKERS = {
    "github": GitHubServer,
    "bugzilla": BugzillaServer,
    "bugzilla-mozilla": partial(BugzillaServer, MOZILLA),
    "launchpad": LaunchpadServer,
    "folder": FolderServer,
}
"""Every local tracker that the contract suite runs on. A value is anything that makes one when called."""


@pytest.fixture(params=TRACKERS)
def tracker(request):
    with TRACKERS[request.param]() as server:
        yield server


@pytest.fixture
def connect(monkeypatch):
    """Signs in to a local tracker as the bot would, with any keys of its table replaced."""

    def connect(tracker, **overrides):
        for name, value in tracker.env.items():
            monkeypatch.setenv(name, value)
        table = tracker.table() | overrides
        return registry.connect(KINDS[table["kind"]].model_validate(table))

    return connect


@pytest.fixture
def connector(tracker, connect):
    return connect(tracker)
