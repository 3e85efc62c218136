from datetime import timedelta
from itertools import count

import pytest

from connectors.base import ReportId
from connectors.history import CAPACITY, LIFE, Memory, ending_in
from summarizer.thread import Event
from tests.connectors.threads import LONG_AGO

REPORT = ReportId("acme", "1")
NOW = LONG_AGO + timedelta(days=1)
CLOSED = Event(kind="closed", created=LONG_AGO, actor="mia", reason="completed", ref="#7", url="https://a.org/7")


@pytest.mark.parametrize(("later", "fetches"), [(LIFE / 2, 1), (LIFE, 2), (-LIFE, 2)])
def test_a_history_is_kept_briefly_and_not_across_a_clock_that_was_set_back(later, fetches):
    memory, fetch = Memory(), count(1).__next__
    memory.recall(REPORT, LONG_AGO, NOW, fetch)
    assert memory.recall(REPORT, LONG_AGO, NOW + later, fetch) == fetches


def test_the_oldest_history_makes_room():
    memory = Memory()
    reports = [ReportId("acme", str(number)) for number in range(CAPACITY + 1)]
    for report in reports:
        memory.recall(report, LONG_AGO, NOW, lambda: "old")
    assert [memory.recall(report, LONG_AGO, NOW, lambda: "new") for report in reports[1::-1]] == ["old", "new"]


def test_the_history_says_who_and_when_and_the_report_says_why():
    present = Event(kind="closed", created=NOW, reason="not_planned")
    assert ending_in([CLOSED], present) == [CLOSED.model_copy(update={"reason": "not_planned"})]


def test_a_closer_does_not_pass_for_the_original_of_a_duplicate():
    [event] = ending_in([CLOSED], Event(kind="duplicate", created=NOW))
    assert (event.kind, event.ref, event.url, event.reason) == ("duplicate", None, None, None)


def test_a_turn_that_the_history_lacks_comes_last_whatever_its_time():
    events = ending_in([CLOSED], Event(kind="reopened", created=LONG_AGO - LIFE))
    assert [(event.kind, event.created) for event in events] == [("closed", LONG_AGO), ("reopened", LONG_AGO)]
