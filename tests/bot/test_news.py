"""When the bot speaks: not while it is unsure, at once when the report ends, and after that only for news."""

import pytest

from bot.admin.why import explain
from bot.config.load import load_config
from bot.render.marker import signed, unstamped
from bot.store.database import Database
from tests.bot.harness import editable, make_thread, on
from tests.servers.llm import by_cues, judgment, line, passages


@pytest.fixture(autouse=True)
def reads_with_the_endpoint(bot, endpoint):
    bot.engine, bot.tables, bot.keys["repost_every"] = None, endpoint.toml(), "0"
    bot.keys["maintainers"].append(bot.tracker.account("user2"))


def newest(tracker, report):
    return tracker.bot_comments(report)[-1].body


def say(bot, report, author, body):
    """The writes that a comment causes, once the thread is quiet again."""
    bot.tracker.comment(report, author, body)
    return bot.settle()


def picks(endpoint, *wanted, judgments=()):
    """Have the model pick passages by their words. A judgment is a reply's words, a verb and a claim's words."""

    def model(prompt):
        name = {text.removesuffix(" [leans]"): key for key, text in passages(prompt).items()}
        judged = [judgment(name[reply], says, name[claim]) for reply, says, claim in judgments]
        return {"lines": [line(section, name[text]) for section, text in wanted], "judgments": judged}

    endpoint.model = model


def rewrite(tracker, report, change):
    [post] = tracker.bot_comments(report)
    post.body = signed(change(unstamped(post.body)), hidden=post.body.endswith("-->"))
    tracker.save(tracker.bug(report))


PROBLEM, FIX = ("problem", "The editor hangs on save."), ("solution", "Fix: turn fsync off.")


def test_each_way_of_ending_is_news_though_nobody_comments(tracker, bot, report):
    original = tracker.load(make_thread(1))
    steps = [
        (lambda: tracker.close(report, "not_planned"), "Closed as not planned"),
        (lambda: tracker.reopen(report), "Reopened"),
        (lambda: tracker.close(report, by_fix=tracker.link_fix(report)), "Closed as fixed"),
        (lambda: tracker.reopen(report), "Reopened"),
        (lambda: tracker.mark_duplicate(report, original), "Closed as a duplicate of "),
    ]
    for step, said in steps:
        tracker.advance(minutes=10)
        step()
        assert bot.settle() in (["edit"], ["post", "withdraw"])
        assert f" · {said}" in newest(tracker, report).partition("\n")[0]
    assert tracker.cite(report, original).split()[-1] in newest(tracker, report).partition("\n")[0]


@on("bugzilla")
def test_a_closing_is_still_news_with_the_database_lost(tracker, bot, report):
    bot.lose_database()
    tracker.advance(minutes=10)
    tracker.close(report)
    assert bot.settle() == ["post", "withdraw"]


def unsure(tracker, endpoint):
    endpoint.model = lambda _: {"lines": [line("problem", "0.1")], "judgments": [], "unsolved": True}
    return tracker.load(make_thread())


def test_with_only_the_problem_it_keeps_silent_until_asked(tracker, bot, endpoint):
    report = unsure(tracker, endpoint)
    assert bot.settle() == []
    config = load_config(bot.path)
    database = Database(config.database)
    assert 'held back by post_when = "sure"' in next(
        explain(bot.record(report).url or tracker.link(report), config, database, tracker.now)
    )
    database.close()
    assert bot.say(report, "ana", "/summarize") == ["post"]
    assert "The editor hangs on save." in newest(tracker, report)
    assert "\nNo fix is known yet.\n" in newest(tracker, report)


@on("github")
def test_it_speaks_once_a_fix_is_confirmed_and_quotes_the_confirmation(tracker, bot, endpoint):
    bot.keys["maintainers"] = []
    report = tracker.load(make_thread())
    assert bot.settle() == []
    assert say(bot, report, "rita", "Yes to 2.1, that works.") == ["post"]
    assert "✓ “Yes to 2.1, that works.”" in newest(tracker, report)
    tracker.delete(report, tracker.bug(report).posts[16].id)
    assert bot.poll(days=2) == ["edit"]
    assert "that works" not in newest(tracker, report)
    assert "Suggested, not confirmed" in newest(tracker, report)


@on("github")
def test_always_posts_the_problem_alone(tracker, bot, endpoint):
    bot.keys["post_when"] = "always"
    unsure(tracker, endpoint)
    assert bot.settle() == ["post"]


@on("github", "bugzilla")
def test_a_request_is_answered_even_with_no_line_and_the_answer_stays(tracker, bot, endpoint):
    endpoint.says()
    report = tracker.load(make_thread())
    assert bot.say(report, "ana", "/summarize") == ["post"]
    assert "Nothing in this thread" in newest(tracker, report)
    assert say(bot, report, "ben", "Same here.") == []


@editable
@pytest.mark.parametrize("lost", [False, True])
def test_lines_and_marks_stay_when_only_the_reader_changes_its_mind(tracker, bot, report, endpoint, lost):
    works = ("That works.", "confirms", FIX[1])
    picks(endpoint, PROBLEM, FIX, judgments=[works])
    assert say(bot, report, "rita", works[0]) == ["edit"]
    if lost:
        bot.lose_database()
    doubt = ("Same here on machine 9.", "disputes", FIX[1])
    picks(endpoint, ("problem", "Same here on machine 1."), ("cause", "Same here on machine 5."), judgments=[doubt])
    assert say(bot, report, "ben", "Me too.") == []
    assert "The summary now shows: problem 0.1 to 0.1, solution 2.1 to 2.1." in endpoint.prompts[-1]


@editable
def test_a_newer_reply_overturns_a_line_that_the_reader_no_longer_picks(tracker, bot, report, endpoint):
    picks(endpoint, PROBLEM, judgments=[("It hangs without fsync too.", "disputes", FIX[1])])
    assert say(bot, report, "rita", "It hangs without fsync too.") == ["edit"]
    assert "Fix or workaround" not in newest(tracker, report)
    assert "✗ “It hangs without fsync too.”" in newest(tracker, report)
    picks(endpoint, PROBLEM, FIX)
    assert say(bot, report, "ben", "Me too.") == []


@on("github")
def test_a_better_fix_takes_the_place_of_the_old_and_a_lesser_one_does_not(tracker, bot, report, endpoint):
    picks(endpoint, PROBLEM, ("solution", "Buy a faster disk."))
    say(bot, report, "eve", "Buy a faster disk.")
    assert "turn fsync off" in newest(tracker, report)
    tracker.maintainers.add("mia")
    picks(endpoint, PROBLEM, ("solution", "Set the new key `lock = late`."))
    assert say(bot, report, "mia", "Set the new key `lock = late`.") == ["edit"]
    assert "turn fsync off" not in newest(tracker, report)


@on("github")
def test_a_new_status_replaces_the_last(tracker, bot, report, endpoint):
    for words in ("We are looking into it.", "A patch is in review."):
        picks(endpoint, PROBLEM, FIX, ("status", words))
        assert say(bot, report, "mia", words) == ["edit"]
    assert "looking into" not in newest(tracker, report)


@on("github")
def test_the_lines_of_another_reader_get_no_favour(tracker, bot, report, endpoint):
    bot.restart()
    bot.tables = endpoint.toml(model="other")
    picks(endpoint, PROBLEM, ("cause", "Same here on machine 5."))
    assert bot.poll(days=2) == ["edit"]
    assert "turn fsync off" not in newest(tracker, report)


@editable
def test_a_summary_of_an_older_release_is_brought_up_to_date_in_place(tracker, bot, report):
    rewrite(tracker, report, lambda body: body.replace("turn fsync off", "turn"))
    bot.lose_database()
    assert say(bot, report, "ben", "Me too.") == ["edit"]
    assert "turn fsync off" in bot.summary(report).body


@on("bugzilla")
def test_where_comments_cannot_be_edited_an_upgrade_alone_posts_nothing(tracker, bot, report, endpoint):
    picks(endpoint, PROBLEM, FIX)
    assert say(bot, report, "mia", "Cause: the lock is kept.") == []
    bot.restart()
    bot.tables, endpoint.model = endpoint.toml(model="other"), by_cues
    assert bot.poll(days=2) + say(bot, report, "ben", "Me too.") == []
    assert say(bot, report, "mia", "Status: a patch is in review.") == ["post", "withdraw"]
    assert "the lock is kept" in newest(tracker, report)


@editable
@pytest.mark.parametrize("says", ["confirms", "disputes"])
def test_the_words_of_a_standing_mark_go_when_their_author_opts_out(tracker, bot, report, endpoint, says):
    picks(endpoint, PROBLEM, FIX, judgments=[("So it is with me.", says, FIX[1])])
    say(bot, report, "zoe", "So it is with me.")
    assert "So it is with me." in newest(tracker, report)
    picks(endpoint, PROBLEM, FIX, judgments=[("And with me.", says, FIX[1])])
    say(bot, report, "uli", "And with me.")
    bot.say(report, "zoe", "/summarize optout")
    assert "So it is with me." not in newest(tracker, report)


@on("bugzilla")
def test_a_dispute_of_a_standing_fix_is_worth_a_new_comment(tracker, bot, report, endpoint):
    picks(endpoint, PROBLEM, FIX, judgments=[("Not for me.", "disputes", FIX[1])])
    assert say(bot, report, "zoe", "Not for me.") == ["post", "withdraw"]


@on("bugzilla")
def test_a_fix_that_comes_or_goes_is_worth_a_new_comment_and_a_milestone_is_not(tracker, bot, report):
    tracker.set_milestone(report, "2.4")
    assert bot.settle() == []
    fix = tracker.link_fix(report)
    assert bot.settle() == ["post", "withdraw"]
    tracker.advance(minutes=10)
    tracker.drop_fix(report, fix)
    assert bot.settle() == ["post", "withdraw"]
