"""The whole bot, and each of its commands, with `projects = ["acme/*"]`."""

from datetime import timedelta

import pytest

from benchmarks.quota import ORGANIZATION_TARGET, measure_organization
from bot.admin.monitoring import Monitor
from bot.config.load import load_config
from summarizer.errors import InputError
from tests.bot.harness import make_thread
from tests.servers.github import GitHubServer


@pytest.fixture
def tracker():
    with GitHubServer() as server:
        server.advance(hours=1)
        yield server


@pytest.fixture(autouse=True)
def whole_organization(bot):
    bot.keys["projects"] = ["acme/*"]


def page(monitor, path):
    return b"".join(monitor({"PATH_INFO": path}, lambda *_: None)).decode()


def test_the_bot_follows_repositories_as_they_come_and_go(tracker, bot, report):
    monitor = Monitor([bot.worker], timedelta(minutes=1))
    added = tracker.load(make_thread(), "acme/shell")
    assert bot.settle() == ["post"]
    assert bot.say(added, "mia", "/summarize off") == ["withdraw"]
    tracker.projects.remove("acme/editor")
    assert bot.poll(days=2) == []
    metrics = page(monitor, "/metrics")
    assert (page(monitor, "/health"), "acme/shell" in metrics, "acme/editor" in metrics) == ("ok\n", True, False)


def test_a_renamed_repository_keeps_its_one_summary_current(tracker, bot, report):
    tracker.renamed[tracker.project] = "acme/writer"
    assert "post" not in bot.poll(days=30)
    tracker.delete(report, tracker.bug(report).posts[2].id)
    bot.poll(days=2)
    assert "fsync" not in bot.summary(report).body


def test_an_owner_that_fails_holds_up_no_other_and_is_shown_until_it_is_back(tracker, bot, admin):
    bot.keys["projects"] = ["other/*", "acme/*"]
    report = tracker.load(make_thread())
    (error,) = bot.try_poll()
    assert ("other" in error, len(tracker.bot_comments(report)), error in admin("status")[1]) == (True, 1, True)
    tracker.projects.append("other/tool")
    bot.poll()
    assert "error" not in admin("status")[1]


def test_status_shows_the_repositories_in_which_there_is_something(tracker, bot, report, admin):
    tracker.projects.append("acme/attic")
    bot.poll()
    output = admin("status")[1]
    assert ("2 projects" in output, "  acme/editor\n" in output, "attic" in output) == (True, True, False)
    assert admin("status", tracker.link(report).replace("acme", "ACME"))[1].startswith("Has a summary")
    assert "it qualifies" in admin("status", tracker.link(tracker.load(make_thread(), "acme/new")))[1]
    assert "not in the config" in admin("status", tracker.link(tracker.load(make_thread(), "other/tool")))[1]


def test_check_sums_up_the_organization(tracker, admin):
    for name in "abc":
        tracker.load(make_thread(), f"acme/{name}")
    code, output = admin("check")
    assert (code, "acme/*: 4 projects" in output, "acme/*: 3 reports would get a comment" in output) == (0, True, True)
    assert (output.count("permissions"), tracker.writes) == (1, [])


def test_backfill_and_retract_take_one_repository_or_the_pattern(tracker, admin):
    old = tracker.now - timedelta(days=30)
    reports = [tracker.load(make_thread(), f"acme/{name}", old) for name in "abc"]

    def standing(*arguments):
        code, output = admin(*arguments)
        assert code == 0, output
        return [len(tracker.bot_comments(each)) for each in reports]

    assert standing("backfill", "Acme/B") == [0, 1, 0]
    assert standing("backfill") == [1, 1, 1]
    assert standing("retract", "acme/a") == [0, 1, 1]
    assert standing("retract", "acme/*") == [0, 0, 0]
    assert admin("retract", "acme/nothing") == (
        2,
        "bugbrief: The config has no project acme/nothing. It lists acme/*.\n",
    )


def test_a_repository_with_a_table_of_its_own_must_be_left_out_of_the_pattern(tracker, bot):
    bot.tables = tracker.toml(projects=["acme/Editor"], min_comments=5)
    with pytest.raises(InputError, match=r"two tables cover acme/Editor.*exclude_projects"):
        load_config(bot.write_config())
    bot.keys["exclude_projects"] = ["acme/editor"]
    assert len(load_config(bot.write_config()).trackers) == 2


@pytest.mark.parametrize(("as_app", "counts"), [(False, [23, 5, 7]), (True, [25, 7, 9])])
def test_an_idle_pass_over_200_repositories_costs_what_the_docs_say(cli, as_app, counts):
    def run_once(config):
        code, output = cli("run", "--once", "--config", config)
        assert code == 0, output

    costs = measure_organization(run_once, as_app=as_app)
    assert [cost.requests for cost in costs.values()] == counts
    assert costs["idle"].charged <= ORGANIZATION_TARGET
