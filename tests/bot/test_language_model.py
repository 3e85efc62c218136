"""The whole bot with the llm reader, and an endpoint that comes and goes."""

import pytest

from bot.render.comment import is_intact
from tests.bot.harness import editable, make_thread, on
from tests.bot.test_orders import link
from tests.servers.llm import by_cues
from tests.servers.loopback import Reply


@pytest.fixture(autouse=True)
def reads_with_the_endpoint(bot, endpoint):
    bot.engine, bot.tables = None, endpoint.toml()
    bot.keys["post_when"] = "always"


def fail(endpoint):
    endpoint.model = lambda _: Reply(503, {"error": {"message": "The editor hangs"}})


def source_of_the_fix(tracker, report):
    return tracker.bug(report).posts[2]


def test_a_report_gets_its_summary_and_is_never_sent_twice(tracker, bot, report, endpoint):
    assert "turn fsync off" in bot.summary(report).body
    bot.restart()
    bot.say(report, "mia", "/summarize")
    bot.poll(days=2)
    assert len(endpoint.requests) == 1
    bot.restart()
    assert b"fsync" not in b"".join(path.read_bytes() for path in bot.database.parent.glob("*.db*") if path.is_file())


@editable
def test_when_the_endpoint_fails_the_summary_stays_and_the_report_is_backed_off(tracker, bot, report, endpoint):
    before = bot.summary(report).body
    fail(endpoint)
    tracker.comment(report, "ana", "Cause: the lock is kept.")
    assert [len(bot.try_poll(minutes=minutes)) for minutes in (11, 1, 1)] == [1, 1, 0]
    assert bot.summary(report).body == before
    assert "HTTP 503" in bot.record(report).reason
    assert "editor hangs" not in bot.record(report).reason
    endpoint.model = by_cues
    assert bot.poll(minutes=5) == ["edit"]
    assert "the lock is kept" in bot.summary(report).body


REMOVALS = {
    "deleted": lambda tracker, report: tracker.delete(report, source_of_the_fix(tracker, report).id),
    "edited": lambda tracker, report: tracker.edit(report, source_of_the_fix(tracker, report).id, "Never mind."),
    "dropped": lambda tracker, report: tracker.comment(report, "mia", f"/summarize drop {link(tracker, report, 2)}"),
    "opted out": lambda tracker, report: tracker.comment(report, "user2", "/summarize optout"),
}


@editable
@pytest.mark.parametrize("removal", REMOVALS)
def test_text_that_must_go_goes_with_no_model_and_the_rest_stays(tracker, bot, report, endpoint, removal):
    fail(endpoint)
    REMOVALS[removal](tracker, report)
    tracker.comment(report, "ana", "Cause: the lock is kept.")
    assert len(bot.try_poll()) == 1
    body = bot.summary(report).body
    assert ("fsync" in body, "Fix or workaround" in body, "editor hangs" in body) == (False, False, True)
    assert is_intact(body)
    writes = len(tracker.writes)
    bot.try_poll(hours=1)
    assert len(tracker.writes) == writes
    endpoint.model = by_cues
    assert bot.poll(hours=1) == ["edit"]
    assert "the lock is kept" in bot.summary(report).body


@on("github")
@pytest.mark.parametrize("trouble", ["silence", "the cap", "a missing key"])
def test_it_goes_whatever_keeps_the_model_away(tracker, bot, report, endpoint, monkeypatch, trouble):
    monkeypatch.setattr("summarizer.readers.llm.client.URGENT_SECONDS", 0.2)
    endpoint.hang()
    bot.tables = endpoint.toml(
        **{"the cap": {"daily_tokens": 0}, "a missing key": {"token_env": "NO_KEY"}}.get(trouble, {})
    )
    bot.restart()
    REMOVALS["dropped"](tracker, report)
    assert len(bot.try_poll()) == 1
    assert "fsync" not in bot.summary(report).body


@on("github")
def test_a_summary_that_loses_every_line_keeps_its_place_for_the_next(tracker, bot, report, endpoint):
    fail(endpoint)
    tracker.comment(report, "mia", f"/summarize drop {link(tracker, report, 2)}")
    tracker.comment(report, "rita", "/summarize optout")
    tracker.comment(report, "ana", "Cause: the lock is kept.")
    bot.try_poll()
    assert "has been taken out" in bot.summary(report).body
    endpoint.model = by_cues
    assert bot.poll(hours=1) == ["edit"]


@on("bugzilla")
@pytest.mark.parametrize("removal", ["hidden", "dropped"])
def test_where_comments_cannot_be_edited_it_is_withdrawn_and_posted_anew_later(tracker, bot, report, endpoint, removal):
    fail(endpoint)
    if removal == "hidden":
        tracker.hide(report, source_of_the_fix(tracker, report).id)
    else:
        REMOVALS[removal](tracker, report)
    bot.try_poll(minutes=1 if removal == "dropped" else 25 * 60)
    assert tracker.bot_comments(report) == []
    endpoint.model = by_cues
    assert bot.poll(hours=1) == ["post"]
    assert "fsync" not in bot.summary(report).body


@on("github")
def test_what_is_deleted_while_the_model_reads_is_not_posted(tracker, bot, endpoint):
    report = tracker.load(make_thread(16))

    def slow(prompt):
        endpoint.model = by_cues
        REMOVALS["deleted"](tracker, report)
        tracker.advance(minutes=2)
        return by_cues(prompt)

    endpoint.model = slow
    assert (bot.poll(), bot.poll()) == ([], ["post"])
    assert "fsync" not in bot.summary(report).body


@pytest.mark.parametrize("allowed", [False, True])
def test_a_restricted_report_needs_both_keys(tracker, bot, endpoint, allowed):
    bot.keys["include_restricted"], bot.tables = True, endpoint.toml(send_restricted=allowed)
    report = tracker.load(make_thread())
    tracker.restrict(report)
    assert (bot.settle(), len(endpoint.requests)) == (["post"] * allowed, allowed)
    assert allowed or "send_restricted" in bot.record(report).reason


@on("github")
def test_an_excluded_author_is_not_sent(tracker, bot, endpoint):
    bot.keys["exclude_authors"] = ["user2"]
    tracker.load(make_thread())
    assert bot.poll() == ["post"]
    assert "fsync" not in endpoint.prompts[0]


@on("github")
def test_the_cap_outlives_a_restart_and_ends_at_midnight(tracker, bot, endpoint):
    bot.tables = endpoint.toml(daily_tokens=3000)
    tracker.load(make_thread())
    assert bot.poll() == ["post"]
    bot.restart()
    tracker.load(make_thread())
    assert "daily_tokens" in bot.try_poll()[0]
    assert bot.poll(days=1) == ["post"]
