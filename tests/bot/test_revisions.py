"""What only an earlier revision of the summary quoted is read back from the tracker when the database is lost."""

import pytest

from tests.bot.harness import on, quoting
from tests.servers.loopback import Reply

both = on("github", "launchpad")

WORDS = "Cause: the key hunter2hunter2 is stale."


@pytest.fixture
def source(tracker, bot, report):
    """A comment that the second of three revisions quoted, and no other."""
    bot.restart()
    (bot.path.parent / "old.db").write_bytes(bot.database.read_bytes())
    source = tracker.comment(report, "ben", WORDS)
    assert bot.settle() + bot.say(report, "mia", quoting(WORDS, "drop")) == ["edit", "edit"]
    bot.lose_database()
    return source


def dealt_with(tracker, bot, report, source):
    """How often the admin was told of the loss, or whether the bot has purged the words itself."""
    if bot.worker.connected().capabilities.can_purge:
        assert bot.notices() == []
        return not any("hunter2" in each.body for each in tracker.revisions[report, bot.summary(report).id])
    assert all(each.startswith(tracker.link(report, source)) for each in bot.notices())
    return len(bot.notices())


@both
@pytest.mark.parametrize("database", ["lost", "old"])
@pytest.mark.parametrize("read_before", [False, True])
@pytest.mark.parametrize("now_says", [None, "Never mind.", f"{WORDS}\n\nThanks!"], ids=["deleted", "edited", "added"])
def test_lost_words_are_dealt_with_once(tracker, bot, report, source, database, read_before, now_says):
    if database == "old":
        (bot.path.parent / "old.db").rename(bot.database)
    if read_before:
        bot.poll()
    tracker.edit(report, source, now_says) if now_says else tracker.delete(report, source)
    bot.poll(days=1)
    bot.poll(days=1)
    assert dealt_with(tracker, bot, report, source) == (WORDS not in (now_says or ""))


@on("github")
def test_a_source_that_an_old_database_knows_is_reported_once(tracker, bot, report, source):
    (bot.path.parent / "old.db").rename(bot.database)
    tracker.delete(report, tracker.bug(report).posts[2].id)
    assert (bot.poll(days=1), len(bot.notices())) == (["edit"], 1)


@both
def test_a_revision_that_was_purged_raises_no_notice(tracker, bot, report, source):
    tracker.delete(report, source)
    tracker.revisions[report, bot.summary(report).id][1].body = ""
    bot.poll()
    assert bot.notices() == []


@both
def test_words_that_a_person_parted_from_their_citation_are_still_found(tracker, bot, report):
    tracker.edit(
        report, bot.summary(report).id, bot.summary(report).body.replace("user2", "him") + "\nFix: turn fsync off."
    )
    bot.lose_database()
    tracker.delete(report, tracker.bug(report).posts[2].id)
    assert bot.poll() == ["edit"]
    assert "fsync" not in bot.summary(report).body


@both
def test_the_summary_is_kept_true_where_its_revisions_cannot_be_read(tracker, bot, report, source):
    tracker.lacks = {"userContentEdits"}
    tracker.chaos = lambda request: Reply(404) if "/revisions" in request.path else None
    tracker.delete(report, tracker.bug(report).posts[2].id)
    assert bot.poll() == ["edit"]
    assert "fsync" not in bot.summary(report).body
