"""`bugbrief review`, and the other ways to see a summary before the public does."""

import io

import pytest

from summarizer.engine import Summarizer
from tests.bot.harness import make_thread, on, quoting


@pytest.fixture
def review(bot, admin, monkeypatch):
    bot.keys["post_when"] = "approved"

    def review(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return admin("review", *arguments)

    return review


def test_it_takes_a_drop_an_approval_and_a_skip(tracker, bot, review, admin):
    first, second, third = (tracker.load(make_thread()) for _ in range(3))
    bot.settle()
    code, output = review("", "--list")
    assert (code, output.count("turn fsync off"), tracker.writes) == (0, 3, [])
    code, output = review("what\nd 9\nd 2\na\ns\nl\n")
    assert (code, "Type one of those" in output, "no line 9" in output) == (0, True, True), output
    assert "fsync" not in bot.summary(first).body
    assert tracker.bot_comments(second) + tracker.bot_comments(third) == []
    assert "1 waiting for `bugbrief review`" in admin("status")[1]
    assert review("a\n", tracker.link(second))[0] == 0
    assert "fsync" in bot.summary(second).body


@on("github")
def test_a_draft_is_shown_as_a_difference_from_what_stands(tracker, bot, review):
    report = tracker.load(make_thread())
    bot.say(report, "mia", "/summarize")
    tracker.comment(report, "ben", "Cause: a lock \x1b[2J[red]is never released.")
    bot.settle()
    code, output = review("")
    assert code == 0
    assert "+  2  - Cause: a lock \\[red\\]is never released. (ben, 18)\n" in output
    assert "   3  - Fix: turn fsync off. (user2, 2)\n" in output
    assert "never released" not in bot.summary(report).body


@on("folder")
def test_with_dry_run_on_it_finds_the_drafts_itself_and_writes_nothing(tracker, bot, review):
    bot.dry_run = True
    tracker.load(make_thread())
    code, output = review("a\n")
    assert (code, tracker.writes, bot.database.exists()) == (0, [], False)
    assert ("turn fsync off" in output, "Add --live" in output, "Done" in output) == (True, True, False)


@on("folder")
def test_it_says_why_there_is_nothing_to_review(bot, review):
    assert "No draft is waiting" in review("")[1]
    bot.keys["post_when"] = "sure"
    code, output = review("")
    assert (code, 'post_when = "approved"' in output) == (2, True)


@on("github")
def test_a_dry_run_shows_every_summary_and_what_each_would_wait_for(tracker, bot):
    bot.dry_run, bot.keys["max_new_per_hour"] = True, 1
    reports = [tracker.load(make_thread(replies)) for replies in (15, 16, 17, 18)]
    tracker.comment(reports[3], "ben", "Me too.")
    attempt = bot.engine.attempt
    bot.engine.attempt = lambda requests: (
        summary.model_copy(update={"sure": request.thread.replies != 17})
        for request, summary in zip(requests, attempt(requests), strict=True)
    )
    bot.poll()
    bot.poll(minutes=11)
    assert ["turn fsync off" in text for text in bot.shown] == [True] * 4
    for text, words in zip(bot.shown, ["Would post", "max_new_per_hour", 'post_when = "sure"', "lull"], strict=True):
        assert words in text.partition("\n")[0]


@on("github", "bugzilla")
def test_status_gives_the_reason_for_each_command_that_failed(tracker, bot, report, admin):
    wrong, forbidden = (
        tracker.comment(report, *each) for each in (("mia", "/summarize drop 99"), ("ana", "/summarize off"))
    )
    bot.poll()
    output = admin("status", tracker.link(report))[1]
    assert f"{tracker.link(report, wrong)}: it names no comment" in output
    assert f"{tracker.link(report, forbidden)}: its author may not" in output


def test_summarize_prints_the_lines_that_the_bot_posts(tracker, bot, admin):
    bot.engine = Summarizer()
    bot.tables = '[summary]\nmethod = "holirank"\n'
    thread = make_thread(4)
    bodies = [
        "The editor hangs on save.",
        *(f"The editor hangs on {each} disks." for each in ("slow", "full", "old", "new")),
    ]
    comments = [each.model_copy(update={"body": body}) for each, body in zip(thread.comments, bodies, strict=True)]
    report = tracker.load(thread.model_copy(update={"comments": comments}))
    tracker.comment(report, "mia", "/summarize")
    bot.poll()
    for author, body in (
        ("user1", "/summarize optout"),
        ("ana", quoting("new disks", "drop")),
        ("mia", quoting("The editor hangs on old disks.", "pin cause") + "\n/summarize drop 2"),
    ):
        tracker.comment(report, author, body)
    bot.poll()
    source = tracker.folder if hasattr(tracker, "folder") else tracker.link(report)
    bot.keys.pop("maintainers")
    bot.tables += f'[policy]\nmaintainers = ["{tracker.account("mia")}"]\n'
    code, output = admin("summarize", source, "--config", bot.path)
    for text in (bot.summary(report).body, output):
        assert [each for each in ("slow", "full", "old", "new") if f"{each} disks" in text] == ["old", "new"], text
        assert text.index("Cause") < text.index("old disks")
    assert code == 0
