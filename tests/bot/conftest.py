import pytest
from sqlalchemy import make_url

from tests.bot.databases import NO_POSTGRES, POSTGRES, scratch_postgres
from tests.bot.harness import Bot, make_thread
from tests.connectors.conftest import TRACKERS


@pytest.fixture(params=TRACKERS)
def tracker(request):
    with TRACKERS[request.param]() as server:
        server.advance(hours=1)
        yield server


@pytest.fixture
def bot(tracker, tmp_path):
    bot = Bot(tracker, tmp_path)
    yield bot
    bot.restart()


@pytest.fixture
def report(tracker, bot):
    """A long report that has its summary, after the bot has seen its own post."""
    report = tracker.load(make_thread())
    assert bot.poll() + bot.poll() == ["post"]
    return report


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """The URL of an empty database."""
    if request.param == "sqlite":
        yield make_url(f"sqlite:///{tmp_path}/bot.db")
    elif not POSTGRES:
        pytest.skip(NO_POSTGRES)
    else:
        with scratch_postgres() as url:
            yield url
