"""`pin_summary` keeps the summary at the top of a GitHub issue, and never takes a person's pin away."""

import pytest

from tests.bot.harness import make_thread, on
from tests.servers import github_openapi


@pytest.fixture
def long(tracker, bot):
    bot.keys["pin_summary"] = True
    return tracker.load(make_thread())


@on("github")
def test_a_new_summary_is_pinned_as_githubs_description_has_it(tracker, bot, long):
    faults = []
    tracker.inspect = lambda *answer: faults.extend(github_openapi.faults(*answer))
    assert bot.poll() + bot.poll() == ["post", "pin"]
    assert (tracker.bug(long).extra["pinned"], faults) == (bot.summary(long).id, [])


@on("github")
def test_nothing_is_pinned_by_default(tracker, report):
    assert "pinned" not in tracker.bug(report).extra


@on("bugzilla", "launchpad", "folder")
def test_a_tracker_without_pins_just_gets_the_summary(bot, long):
    assert (bot.poll(), bot.notices()) == (["post"], [])


@on("github")
@pytest.mark.parametrize("when", ["before the read", "while the summary is posted"])
def test_someone_elses_pin_stays(tracker, bot, long, when):
    theirs = {"pinned": tracker.bug(long).posts[2].id}
    if when == "before the read":
        tracker.bug(long).extra |= theirs
    tracker.chaos = lambda request: tracker.bug(long).extra.update(theirs) if request.method == "POST" else None
    assert (bot.poll(), tracker.bug(long).extra) == (["post"], theirs)


@on("github")
def test_a_server_that_does_not_say_what_is_pinned_gets_no_pin(tracker, bot, long):
    tracker.inspect = lambda method, route, reply: route.endswith("{issue_number}") and reply.body.pop("pinned_comment")
    assert bot.poll() == ["post"]


@on("github")
def test_an_unpinned_summary_stays_so_even_with_the_database_lost(tracker, bot, long):
    bot.poll()
    del tracker.bug(long).extra["pinned"]
    bot.lose_database()
    tracker.comment(long, "ana", "Cause: the lock is never released.")
    assert bot.settle() == ["edit"]


@on("github")
def test_a_refused_pin_costs_one_notice_and_not_the_summary(tracker, bot, long):
    tracker.can_push = False
    assert bot.poll() + bot.poll() == ["post"]
    (notice,) = bot.notices()
    assert "not pinned" in notice


@on("github")
def test_a_dry_run_shows_the_pin(tracker, bot, long):
    bot.dry_run = True
    assert bot.poll() == []
    assert bot.shown[-1].startswith(f"=== Would pin the summary on {tracker.link(long)}")
