from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.headers import retry_after
from connectors.watermark import OVERLAP, Sighting, Watermark
from tests.connectors.threads import LONG_AGO


@given(st.lists(st.tuples(st.integers(1, 900), st.integers(0, OVERLAP.seconds), st.booleans()), max_size=30))
def test_each_change_is_news_once_if_it_is_committed_within_the_overlap(steps):
    now, cursor, committed, news = LONG_AGO + OVERLAP, None, {}, []
    for number, (pause, delay, changed) in enumerate(steps):
        if changed:  # Just after the last poll.
            committed[number] = Sighting(now - timedelta(seconds=delay), 0)
        now += timedelta(seconds=pause)
        watermark = Watermark.resume(cursor, LONG_AGO)
        found = {n: each for n, each in committed.items() if each.updated >= watermark.start}
        news += [n for n, each in found.items() if each != watermark.seen.get(n)]
        cursor = watermark.cursor_after(found, now)
    assert news == list(committed)


def test_a_damaged_cursor_starts_afresh():
    assert Watermark.resume('{"start": "never"}', LONG_AGO) == Watermark(start=LONG_AGO)


@pytest.mark.parametrize(
    ("value", "seconds"), [("90", 90), ("Fri, 01 Mar 2024 09:02:00 GMT", 120), ("soon", 60), ("9" * 30, 60), ("", 60)]
)
def test_a_pause_is_read_in_seconds_or_by_the_server_s_clock(value, seconds):
    assert retry_after({"date": "Fri, 01 Mar 2024 09:00:00 GMT", "retry-after": value}) == timedelta(seconds=seconds)
