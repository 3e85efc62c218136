"""What a whole `run --once` costs in requests. docs/quota.md gives the same counts."""

import pytest

from benchmarks.quota import TARGETS, measure
from tests.bot.harness import on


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
