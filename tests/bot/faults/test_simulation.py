"""A short run of the simulation, and proof that it sees what it is there to see."""

from dataclasses import replace

import pytest

from bot.decide import approval, gathering, quoted_sources
from bot.decide.own_comments import find_own
from bot.run import worker
from tests.bot.faults.simulation import ROUND, Simulation
from tests.bot.faults.story import BrokenPromise
from tests.bot.harness import on


def simulate(tracker, folder, rounds=3, **keys):
    return Simulation(tracker, folder, seed=1, **keys).run(rounds * ROUND)


def test_no_promise_is_broken_under_faults(tracker, tmp_path):
    counts = simulate(tracker, tmp_path, rounds=1)
    assert min(counts[each] for each in ("post", "command", "fault", "crash", "source edited or removed")) > 0


def test_nothing_unapproved_is_published_under_faults(tracker, tmp_path):
    counts = simulate(tracker, tmp_path, rounds=2, approvals=True)
    assert min(counts[each] for each in ("post", "correction", "fault", "draft to approve")) > 0


@on("folder")
def test_it_fails_if_a_draft_goes_out_unseen(tracker, tmp_path, monkeypatch):
    monkeypatch.setattr(approval, "_covers", lambda ask, state, sources: state.orders.asked)
    with pytest.raises(BrokenPromise, match="something unapproved was published"):
        simulate(tracker, tmp_path, approvals=True)


@on("github", "bugzilla")
def test_it_fails_without_the_look_at_the_thread_before_a_post_is_sent_again(tracker, tmp_path, monkeypatch):
    def trusting_the_database(report, record, **keys):
        known = tuple(each for each in report.own if each.id == record.comment_id or each.id in record.retired)
        return find_own(replace(report, own=known), record, **keys)

    monkeypatch.setattr(gathering, "find_own", trusting_the_database)
    with pytest.raises(BrokenPromise, match=r"a twin was posted|a replaced summary is still in view|lost text is left"):
        simulate(tracker, tmp_path)


@on("github")
def test_it_fails_if_a_lost_source_has_to_wait_for_a_lull(tracker, tmp_path, monkeypatch):
    monkeypatch.setattr(quoted_sources, "changed", lambda *_: {})
    with pytest.raises(BrokenPromise, match="lost text is left standing"):
        simulate(tracker, tmp_path, rounds=10)


@on("launchpad")
def test_it_fails_if_a_poll_overlooks_commands(tracker, tmp_path, monkeypatch):
    triage = worker.triage
    monkeypatch.setattr(worker, "triage", lambda change, *rest: triage(replace(change, commanded=False), *rest))
    with pytest.raises(BrokenPromise, match="was lost"):
        simulate(tracker, tmp_path)
