import pytest

from tests.connectors.threads import make_thread
from tests.servers.bugzilla import MOZILLA, STOCK_5_0, STOCK_5_2, BugzillaServer

on_stock = pytest.mark.parametrize("tracker", [STOCK_5_0, STOCK_5_2], indirect=True)
on_mozilla = pytest.mark.parametrize("tracker", [MOZILLA], indirect=True)


@pytest.fixture(params=[STOCK_5_2, MOZILLA])
def tracker(request):
    with BugzillaServer(request.param) as server:
        yield server


@pytest.fixture
def report(tracker):
    return tracker.load(make_thread())
