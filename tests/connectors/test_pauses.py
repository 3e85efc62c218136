from datetime import timedelta
from itertools import accumulate

import pytest

from connectors.errors import RateLimitError
from connectors.pauses import next_pause
from tests.bot.harness import on
from tests.connectors.threads import make_thread
from tests.servers.loopback import Reply


def minutes_of_pauses(tracker, connector, headers):
    report = tracker.load(make_thread())
    tracker.fail(Reply(429, b"<html>Too Many Requests</html>", headers))
    with pytest.raises(RateLimitError) as caught:
        connector.read(report)
    pauses = accumulate([caught.value] * 9, lambda last, error: next_pause(error, last), initial=timedelta())
    return [pause / timedelta(minutes=1) for pause in pauses][1:]


@on("bugzilla-mozilla", "launchpad")
def test_a_limit_that_names_no_time_doubles_the_pause_to_past_an_hour(tracker, connector):
    assert minutes_of_pauses(tracker, connector, {}) == [1, 2, 4, 8, 16, 32, 64, 120, 120]


@on("bugzilla-mozilla", "launchpad")
def test_a_limit_that_names_a_time_is_taken_at_its_word(tracker, connector):
    assert minutes_of_pauses(tracker, connector, {"Retry-After": "60"}) == [1] * 9
