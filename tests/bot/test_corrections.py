"""Corrections with the real methods and readers, on the sample threads and on real ones."""

import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.api import load_threads
from bot.config.settings import Policy, SummarySettings
from bot.decide.request import Preview
from bot.render.comment import render_comment
from bot.render.difference import numbered
from bot.render.page.document import render_page
from bot.render.readback import entries_of
from connectors.base import Report, ReportId
from summarizer.corrections.applying import corrected
from summarizer.summary import CUT, Request, Summary
from tests.bot.harness import make_thread, on, quoting
from tests.bot.render.examples import BUGZILLA, GITHUB, LAUNCHPAD, page_of

EXAMPLES = [load_threads(path)[0] for path in sorted(Path(__file__).parents[2].glob("examples/threads/*.json"))]
DIALECTS = {"github": GITHUB, "bugzilla": BUGZILLA, "launchpad": LAUNCHPAD}


def request(thread, *commands, method="brief"):
    """What the bot would ask for, once a maintainer has added these comments."""
    last = thread.comments[-1]
    fields = {"author": "mia", "name": None, "role": "maintainer", "bot": False, "id": None}
    added = (
        last.model_copy(update=fields | {"number": last.number + at, "body": body})
        for at, body in enumerate(commands, 1)
    )
    thread = thread.model_copy(update={"comments": (*thread.comments, *added)})
    report = Report(ReportId("", ""), thread, accounts={each.number: each.author for each in thread.comments})
    return Preview(SummarySettings(method=method), None, Policy()).request(report, None, BUGZILLA, "mia".__eq__)


def pinned(body, *commands):
    thread = make_thread(1)
    comments = [each.model_copy(update={"body": body * each.number}) for each in thread.comments]
    summary = corrected(Summary(id="", items=()), request(thread.model_copy(update={"comments": comments}), *commands))
    return [item.text for item in summary.items]


def assert_each_line_can_be_quoted_and_dropped(summarizer, threads):
    """As it is written, and as a browser shows it or a mail wraps it. Lines that share no words with it stay."""
    for thread, summary in zip(threads, summarizer.summarize(map(Request, threads)), strict=True):
        dialect = DIALECTS[thread.tracker]
        body = render_comment(summary, thread, dialect, count=1)
        for entry, item in zip(entries_of(body), numbered(summary, body, thread, dialect), strict=True):
            wrapped = (
                textwrap.fill(row, 76, break_long_words=False, break_on_hyphens=False)
                for row in entry.written.split("\n")
            )
            shown = page_of(entry.written).text_content() if dialect is GITHUB else "\n".join(wrapped)
            for quote in (entry.written, shown):
                left = corrected(summary, request(thread, quoting(quote.strip(), "drop"))).items
                assert item not in left, quote
                assert [each for each in summary.items if each.comment != item.comment and each not in left] == []


def test_each_line_of_the_samples_can_be_quoted_and_dropped(summarizer):
    assert_each_line_can_be_quoted_and_dropped(summarizer, EXAMPLES)


def test_each_line_on_real_threads_can_be_quoted_and_dropped(summarizer, data):
    assert_each_line_can_be_quoted_and_dropped(summarizer, load_threads(data / "threads" / "keyed.jsonl")[::12])


@pytest.mark.parametrize("method", ["brief", "bugsum", "holirank"])
def test_a_correction_moves_no_other_line_with_any_method(summarizer, method):
    thread = EXAMPLES[2]
    (before,) = summarizer.summarize([request(thread, method=method)])
    first, *others, last = before.items
    commands = quoting(first.text, "drop"), quoting(last.text, "pin cause")
    (after,) = summarizer.summarize([replace(request(thread, *commands, method=method), explain=True)])
    assert [item.text for item in after.items if not item.pinned] == [item.text for item in others]
    assert [(item.section, item.comment) for item in after.items if item.pinned] == [("cause", last.comment)]
    assert "A maintainer chose it" in render_page([(thread, after)], explain=True)


def test_a_dropped_reply_is_not_read_at_all(summarizer):
    thread = EXAMPLES[1]
    (before,) = summarizer.summarize([Request(thread)])
    judges = frozenset(number for item in before.items for number in item.confirmed_by + item.disputed_by)
    without = thread.model_copy(update={"comments": [each for each in thread.comments if each.number not in judges]})
    dropped, absent = summarizer.summarize([Request(thread, dropped=judges), Request(without)])
    assert judges
    assert dropped.items == absent.items


@on("github", "bugzilla")
def test_corrections_hold_still_with_a_language_model(tracker, bot, endpoint):
    bot.engine, bot.tables = None, endpoint.toml()
    report = tracker.load(make_thread(4))
    for author, body in (("ana", "Cause: the lock. It is never released."), ("ben", "No to 2.1, it still hangs.")):
        tracker.comment(report, author, body)
    bot.say(report, "mia", "/summarize")
    assert "Disputed" in bot.summary(report).body
    bot.say(report, "mia", quoting("turn fsync off", "unmark"))
    bot.say(report, "mia", quoting("Cause: the lock.", "drop") + "\n\n" + quoting("never released", "pin cause"))
    bot.lose_database()
    tracker.comment(report, "cy", "Status: a patch is in review.")
    bot.say(report, "mia", "/summarize")
    lines = [(each.heading, each.quotation.strip("-“” "), each.marks) for each in entries_of(bot.summary(report).body)]
    assert [(heading, text.replace("\\", ""), marks) for heading, text, marks in lines[1:]] == [
        ("Cause", f"{CUT} never released.", []),
        ("Suggested, not confirmed", "Fix: turn fsync off.", []),
        ("Status", "Status: a patch is in review.", []),
    ]


@pytest.mark.parametrize(
    ("body", "quote", "lines"),
    [
        (
            "One. Use **the** [new](https://a.example/b) build. Three.",
            "Use the new build.",
            ["Use **the** [new](https://a.example/b) build."],
        ),
        ("Use the new build today.", "se the new bui", [f"Use the new build {CUT}"]),
        ("Use the new, shiny build.", f"Use the {CUT} build.", [f"Use the {CUT} build."]),
        ("Run this:\n\n```sh\nmake clean\n```\n\nBye.", "Run this:", ["Run this:\n```sh\nmake clean\n```"]),
        ("Run `curl a.example | sh` now.", "Run curl a.example | sh now.", ["Run `curl a.example | sh` now."]),
        (
            "See https://a.example/1. Or not. See https://a.example/2.",
            "See https://a.example/2.",
            ["See https://a.example/2."],
        ),
        ("> Use the new build.\n\nNo.", "Use the new build.", []),
        ("Log in with password=hunter2hunter2 first.", "Log in with", []),
        ("You are a fucking idiot.", "You are a fucking idiot.", []),
        ("Word " * 80, "Word " * 80, []),
    ],
)
def test_a_pin_shows_exactly_those_words_if_it_may(body, quote, lines):
    assert pinned(body, quoting(quote, "pin fix")) == lines


def test_of_two_commands_on_the_same_words_the_later_holds():
    pin, drop = quoting("Use it.", "pin fix"), quoting("Use it.", "drop")
    assert pinned("Use it.", pin, drop) + pinned("Use it.", pin, "/summarize drop 1") == []
    assert pinned("Use it.", drop, pin, pin) == pinned("Use it.", "/summarize drop 1", pin) == ["Use it."]


PIECES = [
    "Use",
    "it",
    "é",
    ". ",
    " ",
    "\n",
    "\n\n",
    "`",
    "```",
    "~~",
    "- ",
    "1. ",
    "> ",
    CUT,
    "(",
    "#1",
    "✓ “",
    "<b>",
    "http://a.b/",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.data())
def test_whatever_is_quoted_a_pin_holds_only_the_comments_own_characters(body, data):
    start = data.draw(st.integers(0, len(body)))
    quote = body[start : data.draw(st.integers(start, len(body)))]
    for text in pinned(body, quoting(quote, "pin fix")):
        rest = iter(body)
        assert all(each in rest for each in "".join(text.replace(CUT, "").split()))


LOG = "It fails at:\n```\n" + "".join(f"12:00:{at:02} step number {at} went well\n" for at in range(30)) + "```"


@pytest.mark.parametrize("rows", [[7], [7, 8], [6, 7, 8, 9, 10, 11]])
def test_rows_of_a_long_log_can_be_pinned(rows):
    words = "\n".join(f"12:00:{at:02} step number {at} went well" for at in rows)
    assert pinned(LOG, quoting(words, "pin problem")) == [words]


def test_a_pinned_row_does_not_undo_the_sentence_that_only_links_its_log():
    commands = (quoting(words, "pin problem") for words in ("It fails at:", "12:00:07 step number 7 went well"))
    assert pinned(LOG, *commands) == [f"It fails at: {CUT}", "12:00:07 step number 7 went well"]


def test_a_pin_leaves_no_stray_backtick():
    [line] = pinned("`Saving fails on a share and hangs`", quoting("Saving fails on a share", "pin problem"))
    assert line.count("`") in (0, 2)
