"""What a whole `run --once` costs in requests. docs/quota.md gives the same counts."""

from datetime import timedelta

import pytest

from benchmarks.quota import TARGETS, measure
from tests.bot.harness import editable, make_thread, on, remote


@pytest.mark.parametrize(
    ("name", "counts", "update"),
    [
        ("GitHub", [14, 7, 1, 7, 8], ("edit",)),
        ("Bugzilla", [10, 8, 4, 8, 11], ("post", "withdraw")),
        ("Launchpad", [181, 11, 4, 11, 13], ("edit",)),
    ],
)
def test_each_pass_costs_what_the_docs_say_and_meets_its_target(cli, name, counts, update):
    def run_once(config):
        code, output = cli("run", "--once", "--config", config)
        assert code == 0, output

    costs = measure(name, run_once)
    assert [cost.writes for cost in costs.values()] == [("post",), (), (), (), update]
    assert [cost.charged for cost in costs.values()] == counts
    targets = {label: most for (tracker, label), most in TARGETS.items() if tracker == name}
    assert [label for label, most in targets.items() if costs[label].against_target(name) > most] == []


def test_the_benchmark_gives_no_counts_if_a_write_is_missing():
    with pytest.raises(SystemExit, match=r"On Bugzilla, .* made no write"):
        measure("Bugzilla", lambda config: None)


@on("github")
def test_the_service_spends_what_the_docs_reckon_with(tracker, bot, report):
    def spent(**later):
        tracker.requests.clear()
        bot.poll(**later)
        return len(tracker.charged)

    assert spent() == 0
    tracker.comment(report, "ana", "Cause: the lock is never released.")
    # Here an edit changes only the list of comments. The docs allow for both lists.
    assert [spent(), spent(minutes=11), spent(), spent()] == [2 + 3, 3 + 1, 1 + 2, 0]
    assert spent(days=1) == 3


def test_the_cap_on_new_comments_holds_over_runs_that_share_no_database(tracker, bot):
    bot.keys["max_new_per_hour"] = 2
    tracker.comment(tracker.load(make_thread(2)), tracker.bot, "A person who shares the account wrote this.")
    for _ in range(5):
        tracker.load(make_thread())
    posts = []
    for minutes in (1, 1, 1, 60):
        posts.append(len(bot.poll(minutes=minutes)))
        bot.lose_database()
    assert posts == [2, 0, 0, 2]


@remote
def test_a_post_counts_once_against_the_cap_even_if_its_reply_was_lost(tracker, bot):
    tracker.fail("stored-502", method="POST")
    tracker.load(make_thread())
    tracker.load(make_thread())
    bot.try_poll()
    bot.poll()
    assert bot.worker.store.automatic_posts(tracker.now - timedelta(hours=1))[0] == 2


@on("bugzilla")
def test_a_post_counts_once_against_the_cap_though_another_project_lists_it(tracker, bot):
    tracker.load(make_thread(2), "other")
    report = tracker.load(make_thread())
    assert bot.poll() == ["post"]
    tracker.update(report, extra={"moved_to": "other"})
    bot.poll()
    assert bot.worker.store.automatic_posts(tracker.now - timedelta(hours=1))[0] == 1


@editable
@pytest.mark.parametrize("database", ["lost", "old"])
@pytest.mark.parametrize("places", [5, 1])
def test_the_caps_on_commands_hold_over_runs_that_keep_no_database(tracker, bot, database, places):
    """A run of the Action that a comment started begins with an old database or none, and saves nothing."""
    reports = [tracker.load(make_thread(3)) for _ in range(places)]
    bot.say(reports[0], "mia", "/summarize")
    bot.poll()
    bot.restart()
    old, answered = bot.database.read_bytes(), []
    for turn in range(5):
        bot.lose_database()
        if database == "old":
            bot.database.write_bytes(old)
        report = reports[-1 - turn % places]
        comment = tracker.comment(report, "eve", ("/summarize help", "/summarize")[turn % 2])
        writes = bot.poll()
        answered.append(bool(writes) or tracker.post(report, comment).acknowledged)
    assert answered == [True, True, True, False, False]
