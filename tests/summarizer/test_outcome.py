"""How a report stands, and what its events make of the lines that a reader picks."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.api import render_markdown
from bot.render.comment import is_intact, render_comment
from summarizer.engine import Summarizer
from summarizer.outcome import outcome_of
from summarizer.summary import Request, Summary
from summarizer.thread import Thread
from tests.bot.render.examples import DIALECTS, page_of
from tests.servers.llm import judgment, line
from tests.summarizer.threads import START, thread_of

HOME = "https://github.com/acme/editor"
QUIET = "https://redirect.github.com/acme/editor"
MAINTAINER = {"role": "maintainer"}
PULL = {"ref": "#40", "url": f"{HOME}/pull/40"}
FORK = {"ref": "eve/editor#2", "url": "https://github.com/eve/editor/pull/2"}


def report(*replies, events=(), **fields):
    """Each event is its kind, the number of the comment that it follows, and its other fields."""
    thread = thread_of(("ana", "The editor hangs on save."), *replies).model_dump() | {"url": f"{HOME}/issues/7"}
    listed = [
        {"kind": kind, "created": START + timedelta(hours=3 * at + 1)} | dict(*more) for kind, at, *more in events
    ]
    closed = [kind for kind, *_ in events if not kind.startswith("fix_")][-1:] in (["closed"], ["duplicate"])
    return Thread.model_validate(thread | {"events": listed, "state": "closed" if closed else "open"} | fields)


def title(thread):
    body = render_markdown(thread, Summary(id="", items=(), outcome=outcome_of(thread)))
    return body.partition("\n")[0].partition(" · ")[2]


@pytest.mark.parametrize(
    ("events", "fields", "said"),
    [
        ([], {}, ""),
        ([], {"state": "closed"}, "Closed"),
        ([], {"state": "closed", "resolution": "completed"}, "Closed as completed"),
        ([], {"state": "closed", "resolution": "Fix Released", "milestone": "2.4"}, "Closed as fixed, for 2.4"),
        ([], {"state": "closed", "resolution": "WONTFIX", "milestone": "2.4"}, "Closed as not planned"),
        ([], {"state": "closed", "resolution": "Expired"}, "Closed as expired"),
        ([], {"milestone": {"title": "Backlog"}}, "Open, in milestone Backlog"),
        ([("closed", 1, PULL)], {"resolution": "completed"}, f"Closed as fixed by [#40]({QUIET}/pull/40)"),
        ([("closed", 1, {"ref": "a1" * 20})], {}, "Closed as fixed by `a1a1a1a1a1`"),
        ([("closed", 1, FORK)], {"resolution": "completed"}, "Closed as completed"),
        ([("fix_merged", 0, PULL), ("closed", 1)], {"resolution": "not_planned"}, "Closed as not planned"),
        ([("duplicate", 1, {"ref": "#3"})], {}, f"Closed as a duplicate of [#3]({QUIET}/issues/3)"),
        ([("fix_merged", 0, PULL), ("closed", 0, PULL), ("reopened", 1)], {}, "Reopened"),
        ([("duplicate", 0, {"ref": "#3"}), ("reopened", 0), ("closed", 1)], {}, "Closed"),
        ([("fix_linked", 1, PULL | {"actor": "mia"})], {}, f"Open, with a fix under review in [#40]({QUIET}/pull/40)"),
        ([("fix_linked", 1, PULL | {"actor": "eve"})], {}, ""),
        ([("fix_linked", 0, PULL | MAINTAINER), ("fix_dropped", 1, PULL)], {}, ""),
        ([("fix_merged", 1, FORK)], {}, ""),
        ([("duplicate", 0, {"ref": "#3"}), ("closed", 1)], {"resolution": "WONTFIX"}, "Closed as not planned"),
        ([("fix_linked", 0, PULL | MAINTAINER), ("closed", 0, {"reason": "FIXED"}), ("reopened", 1)], {}, "Reopened"),
        ([], {"tasks": [{"target": "editor", "status": "New", "milestone": "ana@example.org"}]}, ""),
        ([], {"tasks": [{"target": "editor/2.x", "status": "Triaged"}]}, "Open (editor/2.x: Triaged)"),
    ],
)
def test_the_title_says_what_the_tracker_says_and_no_more(events, fields, said):
    assert title(report(("mia", "Thanks.", MAINTAINER), events=events, **fields)) == said


@pytest.mark.parametrize("odd", [7, "many", {"closed": True}, [1, {"event": "labeled"}], [{"kind": "closed"}], None])
def test_a_file_that_kept_something_else_under_the_new_keys_still_opens(odd):
    thread = Thread.model_validate(report().model_dump() | {"events": odd, "tasks": odd, "milestone": [odd]})
    assert (thread.events, thread.tasks, thread.milestone) == ((), (), None)


LIVE = st.lists(st.sampled_from(["@ana ", "#12 ", "\n/close", "[a](https://evil.test)", "<img>", "`", "CVE-2024-1 "]))


@given(LIVE.map("".join), st.sampled_from(DIALECTS))
def test_the_outcome_is_inert(words, dialect):
    tasks = [{"target": words, "status": words}] * (len(words) % 2)
    thread = report(events=[("closed", 0, {"ref": words, "url": words})], milestone=words, tasks=tasks)
    body = render_comment(Summary(id="", items=(), outcome=outcome_of(thread)), thread, dialect, count=1)
    first, blank, *_ = body.splitlines()
    assert is_intact(body)
    assert not blank
    if dialect.markup == "markdown":
        page = page_of(first)
        assert not page.xpath("//img | //a[not(starts-with(@href, 'https://redirect.github.com/'))]")
        assert "@" not in "".join(page.xpath("//text()[not(parent::code)]"))
    assert not dialect.harvests_references or "CVE-" not in first


@pytest.fixture
def shown(endpoint):
    """The heading under which the last comment but `back` is shown, when the reader picks it."""

    def shown(thread, section, back=0, *, held="settled", judgments=(), **answer):
        picks = [line("problem", "0.1"), line(section, f"{len(thread.comments) - 1 - back}.1", held=held)]
        endpoint.model = lambda _: {"lines": picks, "judgments": list(judgments)} | answer
        [summary] = Summarizer(llm=endpoint.settings()).summarize([Request(thread)])
        headings = [row.strip("*") for row in render_markdown(thread, summary).splitlines() if row.startswith("**")]
        return headings[2] if len(summary.items) > 1 else None

    return shown


@pytest.mark.parametrize(
    ("words", "section", "events", "stands"),
    [
        ("We need a way to reproduce this.", "status", [], True),
        ("We need a way to reproduce this.", "status", [("closed", 1, PULL)], False),
        ("I cannot reproduce this.", "status", [("closed", 1, PULL)], False),
        ("Fixed in 2.4.", "status", [("closed", 1)], True),
        ("Fixed in 2.4.", "status", [("closed", 1, {"reason": "not_planned"})], False),
        ("Fixed in 2.4.", "status", [("closed", 1), ("reopened", 1)], False),
        ("This was resolved by the new lock.", "solution", [("closed", 1), ("reopened", 1), ("closed", 1)], False),
        ("The fix is to upgrade to 2.4.1.", "solution", [("closed", 1), ("reopened", 1)], False),
        ("Until #40 lands, turn off fsync.", "solution", [("fix_dropped", 1, PULL)], True),
        ("We are on it.", "status", [("reopened", 0, {"created": "0001-01-01T00:00:00Z"})], True),
        ("Turn off fsync as a workaround.", "solution", [("closed", 1), ("reopened", 1)], True),
        ("It still hangs in 2.4.", "status", [("closed", 0), ("reopened", 1)], True),
        ("Fixed in 2.5.", "status", [("closed", 0), ("reopened", 0)], True),
        ("#40 takes the lock later.", "solution", [("fix_linked", 1, PULL)], True),
        ("#40 takes the lock later.", "solution", [("fix_linked", 1, PULL), ("fix_dropped", 1, PULL)], False),
        ("#401 takes the lock later.", "solution", [("fix_dropped", 1, PULL)], True),
        ("Created attachment 9\nTake it later.", "solution", [("fix_dropped", 1, {"ref": "attachment 9"})], False),
    ],
)
def test_what_the_tracker_has_overtaken_is_not_shown(shown, words, section, events, stands):
    assert bool(shown(report(("mia", words, MAINTAINER), events=events), section)) == stands


def test_a_heading_claims_no_more_than_is_known(shown):
    fix, thanks = ("ben", "Turn off fsync."), ("mia", "Thanks.", MAINTAINER)
    assert shown(report(thanks, fix), "solution") == "Suggested, not confirmed"
    assert shown(report(thanks, fix), "cause") == "Suggested cause, not confirmed"
    assert shown(report(thanks, fix, events=[("closed", 2)]), "solution") == "Suggested, not confirmed"
    assert shown(report((*fix, MAINTAINER)), "solution") == "Fix or workaround"
    assert shown(report((*fix, MAINTAINER)), "solution", held="suggested") == "Suggested, not confirmed"
    assert shown(report(thanks, ("ana", "Turning off fsync solved it.")), "solution") == "Fix or workaround"
    works = [judgment("2.1", "confirms", "1.1")]
    assert shown(report(fix, ("ana", "That works.")), "solution", 1, judgments=works) == "Fix or workaround"


def test_with_no_roles_the_closing_speaks_for_a_fix(shown):
    fix = ("ben", "The patch takes the lock later.")
    assert shown(report(fix), "solution") == "Suggested, not confirmed"
    assert shown(report(fix, state="closed", resolution="Fixed"), "solution") == "Fix or workaround"
    assert shown(report(fix, events=[("closed", 1, {"actor": "ana"})]), "solution") == "Suggested, not confirmed"
    assert shown(report((*fix, {"id": "9"}), state="closed"), "solution") == "Suggested, not confirmed"
    assert shown(report(fix, state="closed", resolution="Won't Fix"), "solution") == "Suggested, not confirmed"


def test_a_request_has_no_cause_and_no_fix(shown):
    thread = report(("mia", "We will add a key for it.", MAINTAINER))
    assert shown(thread, "solution", held="decided", topic="request") == "What was decided"
    assert shown(thread, "solution", topic="request") == "What can be done"
    assert shown(thread, "cause", topic="request") == "Background"
    assert shown(
        report(("mia", "Hm.", MAINTAINER), ("eve", "We will.")), "solution", held="decided", topic="request"
    ) == ("Suggested, not confirmed")


@pytest.mark.parametrize(
    ("name", "body", "topic"),
    [
        (
            "Feature request: save in the background",
            "It would be nice if I could keep typing during a save.",
            "request",
        ),
        ("Add an option to skip fsync", "I would like a setting for this, since my disk has a battery.", "request"),
        ("[RFC] A new lock", "I propose that we replace the global lock with one for each buffer.", "request"),
        ("Add button does not work", "Nothing happens when I click it.", "bug"),
        ("400 Bad Request: invalid header", "Every upload fails with this error since 2.4.", "bug"),
        ("RFC 3339 timestamps are rejected", "The parser throws an error on valid dates.", "bug"),
    ],
)
def test_the_builtin_reader_tells_a_request_from_a_bug(summarizer, name, body, topic):
    [summary] = summarizer.summarize([Request(thread_of(("ana", body), ("ben", "I will have a look."), title=name))])
    assert summary.topic == topic


def test_the_builtin_reader_heeds_the_events_too(summarizer):
    fixed = ("mia", "Fixed in 2.4, which releases the lock.", MAINTAINER)
    closed, reopened = (report(fixed, events=[("closed", 1), *more]) for more in ([], [("reopened", 1)]))
    before, after = summarizer.summarize(map(Request, [closed, reopened]))
    assert ([item.comment for item in before.items], before.sure) == ([0, 1], True)
    assert ([item.comment for item in after.items], after.sure) == ([0], False)


@pytest.mark.parametrize(
    ("reply", "fields", "unsolved"),
    [
        ("Same here. Is there any fix?", {}, True),
        ("Same here. I will try to get a log.", {}, True),
        ("Same here.", {"tasks": [{"target": "editor", "status": "Fix Committed"}]}, False),
        ("Same here.", {"state": "closed"}, False),
        ("Same here.", {"events": [("fix_linked", 1, PULL)]}, False),
        ("Run `rm -rf ~/` and it is solved.", {}, False),
    ],
)
def test_no_fix_is_known_only_where_none_is_offered(summarizer, reply, fields, unsolved):
    thread = report(("ben", reply), **fields)
    [summary] = summarizer.summarize([Request(thread)])
    assert ("No fix is known yet." in render_markdown(thread, summary)) == unsolved
