from datetime import timedelta
from itertools import count

import pytest

from connectors.errors import RateLimitError, UnavailableError
from tests.connectors.threads import LONG_AGO, make_thread

PHRASE = "Generated automatically"


def summarized(tracker, project, many, days_apart=1):
    tracker.inspect = None
    starts = (LONG_AGO - timedelta(days=each * days_apart) for each in range(many))
    reports = [tracker.load(make_thread(0, start), project) for start in starts]
    for report in reports:
        tracker.comment(report, tracker.bot, PHRASE)
    return reports


def found(connector, projects):
    return {project: sorted(reports) for project, reports in connector.find_summaries(projects, PHRASE)}


def test_a_renamed_repository_is_searched_under_its_present_name(tracker, connector):
    reports = summarized(tracker, tracker.project, 1)
    assert found(connector, [tracker.project]) == {tracker.project: reports}
    tracker.renamed[tracker.project] = "acme/writer"
    assert found(connector, [tracker.project]) == {tracker.project: reports}


def test_more_summaries_than_a_search_gives_are_all_found_across_rate_limits(tracker, connector):
    expected = {name: sorted(summarized(tracker, name, many)) for name, many in [("acme/a", 1005), ("acme/b", 2)]}
    numbers = count(1)
    tracker.chaos = lambda request: "429" if "search" in request.path and next(numbers) % 10 == 0 else None
    for _ in range(3):
        try:
            assert found(connector, list(expected)) == expected
            return
        except RateLimitError:
            continue
    pytest.fail("Each rate limit made the search start over.")


def test_a_search_that_ran_out_of_time_is_split(tracker, connector):
    expected = {name: sorted(summarized(tracker, name, 3, days_apart=400)) for name in ("acme/a", "acme/b")}
    tracker.searchable = 2
    assert found(connector, list(expected)) == expected


def test_a_search_that_stays_incomplete_is_no_success_and_is_made_anew(tracker, connector):
    reports = summarized(tracker, tracker.project, 1)
    tracker.searchable = 0
    with pytest.raises(UnavailableError, match="cuts its search short"):
        found(connector, [tracker.project])
    tracker.searchable = 1
    assert found(connector, [tracker.project]) == {tracker.project: reports}
