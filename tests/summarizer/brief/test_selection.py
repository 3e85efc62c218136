"""Selection and marks, on readings that are written by hand, so that each rule is seen apart from the network."""

from dataclasses import replace

import pytest

from summarizer.brief.method import summarize
from summarizer.readers.reading import SECTION_OF_FACT, VERDICTS, Link, Statement, blank
from summarizer.summary import Request, Standing, StandingLine
from summarizer.text.discussion import Discussion
from summarizer.text.posts import read_posts
from tests.summarizer.threads import thread_of

PROBLEM = ("ana", "The editor hangs when it is saving.")
FIX = ("ben", "Turn the fsync option off. The weather is fine.")
FAILURE = ("cy", "Hello there. @ben it hangs just the same.")


def summary_of(posts, said, links=(), **request):
    """`said` maps a unit's first words to its section and verdict, or to a statement's fields.

    A link is a reply's words, a sign and a claim's words.
    """
    asked = Request(thread := thread_of(*posts), **request)
    reading = blank(discussion := Discussion(thread, read_posts(thread)))

    def at(words):
        return next(index for index, unit in enumerate(discussion.units) if unit.text.startswith(words))

    statements, made = [], []
    for words, given in ({"The editor": "problem"} | said).items():
        fields = {"confidence": 0.9} | (given if isinstance(given, dict) else {"section": given})
        section, *verdicts = fields.pop("section").split()
        reading.fact[at(words), SECTION_OF_FACT.index(section)] = 0.9
        reading.verdict[at(words), [VERDICTS.index(name) for name in verdicts]] = 0.9
        statements.append(Statement(range(at(words), at(words) + fields.pop("units", 1)), section, **fields))
    for source, sign, claim, *chance in links:
        ends = (discussion.post_of[at(words)] for words in (source, claim))
        made.append(Link(*ends, sign, *chance or [0.95], {at(claim): 1.0}, at(source)))
    pinned = {number: [Statement(discussion.units_of(number), "status", 0.1)] for number in asked.pinned}
    return summarize(replace(reading, links=made, statements=statements, pinned=pinned), asked)


def summarized(*arguments, **request):
    """The lines after the problem."""
    return summary_of(*arguments, **request).items[1:]


def test_a_confirmed_fix_names_each_person_once_and_never_its_author():
    replies = [("cy", "That works."), ("cy", "Still works."), ("ben", "Indeed it does."), ("dee", "Good here.")]
    links = [(body, 1, "Turn") for _, body in replies]
    [item] = summarized([PROBLEM, FIX, *replies], {"Turn": "solution confirmed"}, links)
    assert (item.section, item.text) == ("solution", "Turn the fsync option off.")
    assert item.confirmed_by in [(2, 5), (3, 5)]
    assert item.believability > 2


def test_an_unsure_confirmation_earns_no_mark():
    posts = [PROBLEM, FIX, ("cy", "That works.")]
    [item] = summarized(posts, {"Turn": "solution confirmed"}, [("That", 1, "Turn", 0.4)])
    assert item.confirmed_by == ()


def test_a_refuted_fix_is_shown_as_disputed_with_the_words_that_refute_it():
    [item] = summarized([PROBLEM, FIX, FAILURE], {"Turn": "solution refuted"}, [("@ben", -1, "Turn")])
    assert (item.section, item.text, item.disputed_by) == ("disputed", "Turn the fsync option off.", (2,))
    assert (item.reply.comment, item.reply.text) == (2, "it hangs just the same.")


def test_a_refuted_fix_is_left_out_when_no_reply_can_be_quoted_against_it():
    assert summarized([PROBLEM, FIX], {"Turn": "solution refuted"}) == ()


def test_a_failure_report_that_is_withdrawn_no_longer_disputes():
    posts = [PROBLEM, FIX, FAILURE, ("cy", "My mistake, I had a typo.")]
    links = [("@ben", -1, "Turn"), ("My mistake", -1, "@ben")]
    [item] = summarized(posts, {"Turn": "solution mixed"}, links)
    assert (item.section, item.disputed_by, item.believability) == ("solution", (), 1)


def test_a_fix_that_works_for_some_keeps_its_place_and_both_marks():
    posts = [PROBLEM, FIX, FAILURE, ("dee", "That works.")]
    [item] = summarized(posts, {"Turn": "solution mixed"}, [("@ben", -1, "Turn"), ("That", 1, "Turn")])
    assert (item.section, item.confirmed_by, item.disputed_by) == ("solution", (3,), (2,))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("Try this:\n```\nset nofsync\n```", {"Try": "solution"}),
        ("Try this:\n```\nset nofsync\n```", {"set": "solution"}),
        ("The lock is kept. That blocks the renderer.", {"That": "cause"}),
        ("1. Mount a share\n2. Open a file\n3. Type\n4. Save it", {"Open": "reproduction"}),
    ],
)
def test_a_line_comes_with_what_it_needs_to_make_sense(body, said):
    assert [item.text for item in summarized([PROBLEM, ("ben", body)], said)] == [body]


@pytest.mark.parametrize("doubt", [{"confidence": 0.2}, {"risk": 0.4}])
def test_a_line_that_is_unlikely_to_be_good_or_may_mislead_is_left_out(doubt):
    assert summarized([PROBLEM, FIX], {"Turn": {"section": "solution"}})
    assert summarized([PROBLEM, FIX], {"Turn": {"section": "solution"} | doubt}) == ()


def test_a_warning_is_shown_by_the_confidence_in_it_as_a_warning():
    def shown(**fields):
        said = {"Turn": {"section": "solution refuted"} | fields}
        return [item.section for item in summarized([PROBLEM, FIX, FAILURE], said, [("@ben", -1, "Turn")])]

    assert shown(confidence=0.05, risk=0.9, as_warning=(0.9, 0.1)) == ["disputed"]
    assert shown(confidence=0.9, as_warning=(0.1, 0.1)) == shown(as_warning=(0.9, 0.5)) == []


def test_steps_that_break_off_say_so():
    body = "1. Mount a share\n2. Open a file\n3. Wait " + "and wait " * 40
    [item] = summarized([PROBLEM, ("ben", body)], {"Mount": {"section": "reproduction", "units": 2}})
    assert item.text == "1. Mount a share\n2. Open a file […]"


def test_a_list_that_breaks_off_after_its_lead_in_says_so():
    body = "Delete three files:\n- the cache\n- the lock " + "and the lock " * 30
    [item] = summarized([PROBLEM, ("ben", body)], {"Delete": "solution"})
    assert item.text == "Delete three files:\n- the cache […]"


def test_expected_behaviour_is_not_shown_without_its_heading():
    posts = [PROBLEM, ("ben", "### Expected behavior\nSaves finish at once.\n### Actual behavior\nWindows freeze.")]
    shown = [item.text for first in ("Saves", "Windows") for item in summarized(posts, {first: "cause"})]
    assert shown == ["### Expected behavior\n\nSaves finish at once.", "Windows freeze."]


def test_a_reply_that_earns_a_mark_gets_no_line_of_its_own():
    posts = [PROBLEM, FIX, ("cy", "That works.")]
    items = summarized(posts, {"Turn": "solution confirmed", "That": "status"}, [("That", 1, "Turn")])
    assert [item.comment for item in items] == [1]


def test_a_status_that_a_warning_quotes_whole_is_said_once():
    posts, said = [PROBLEM, FIX, ("cy", "It hangs just the same.")], {"Turn": "solution refuted", "It hangs": "status"}
    [item] = summarized(posts, said, [("It hangs", -1, "Turn")])
    assert (item.section, item.reply.text) == ("disputed", "It hangs just the same.")


def test_a_repeat_is_left_out():
    posts = [PROBLEM, FIX, ("cy", "Just turn the fsync option off!")]
    assert len(summarized(posts, {"Turn": "solution", "Just": "solution"})) == 1


def test_a_pinned_comment_is_always_quoted_and_a_dropped_one_never():
    posts, said = [PROBLEM, FIX, ("cy", "What a lovely editor.")], {"Turn": "solution"}
    items = summarized(posts, said, pinned=frozenset({2}), dropped=frozenset({1}))
    assert [item.comment for item in items] == [2]


def test_only_a_very_short_thread_shows_a_fix_of_which_the_reader_is_unsure():
    said, chatter = {"Turn": {"section": "solution", "confidence": 0.4}}, [("cy", "What a lovely editor.")] * 8
    assert [len(summarized([PROBLEM, FIX, *more], said)) for more in ([], chatter)] == [1, 0]


def test_lines_that_are_each_safe_enough_are_not_shown_if_together_they_are_not():
    posts = [PROBLEM, FIX, ("cy", "A lock is kept."), ("dee", "We will ship a patch soon.")]
    sections = {"Turn": "solution", "A lock": "cause", "We": "status"}
    for risk, count in [(0.01, 3), (0.08, 2), (0.15, 1)]:
        assert len(summarized(posts, {key: {"section": name, "risk": risk} for key, name in sections.items()})) == count


@pytest.mark.parametrize(
    ("risk", "role", "sure"), [(0.08, "contributor", True), (0.14, "contributor", False), (0.14, "maintainer", True)]
)
def test_a_line_may_be_safe_enough_for_a_request_and_not_for_an_unasked_post(risk, role, sure):
    posts, said = (
        [PROBLEM, (*FIX, {"role": role}), ("cy", "That works.")],
        {"section": "solution confirmed", "risk": risk},
    )
    summary = summary_of(posts, {"Turn": said}, [("That", 1, "Turn")])
    assert (len(summary.items), summary.sure) == (2, sure)


def test_a_pin_does_not_cost_an_unsure_problem_line_its_place():
    posts, said = (
        [PROBLEM, *[("cy", "What a lovely editor.")] * 9],
        {"The editor": {"section": "problem", "confidence": 0.4}},
    )
    assert [item.comment for item in summary_of(posts, said, pinned=frozenset({2})).items] == [0, 2]


@pytest.mark.parametrize(("risk", "comments"), [(0.1, [0, 1, 2]), (0.2, [0, 2])])
def test_news_displaces_a_standing_line_that_would_make_the_summary_too_risky(risk, comments):
    posts = [PROBLEM, ("ben", "A lock is never released."), ("ana", "Nobody has looked at this since May.")]
    cause, status = ({"section": "cause", "risk": risk}, {"section": "status", "risk": 0.15})
    before = summary_of(posts[:2], {"A lock": cause})
    lines = tuple(StandingLine(item, 0, len(item.text)) for item in before.items)
    standing = Standing(lines, frozenset(), frozenset([2]), "bug", unsolved=False)
    after = summary_of(posts, {"A lock": cause | {"confidence": 0.5}, "Nobody": status}, standing=standing)
    assert [item.comment for item in after.items] == comments
