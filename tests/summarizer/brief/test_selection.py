"""Selection and marks, on readings that are written by hand, so that each rule is seen apart from the network."""

import numpy as np
import pytest

from summarizer.brief.method import summarize
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.graph import build_graph
from summarizer.readers.builtin.network import NEEDS
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.builtin.statements import reading_of
from summarizer.readers.reading import CLAIMS, FACTS, VERDICTS, Link
from summarizer.summary import Request
from tests.summarizer.threads import thread_of

TOKENIZER = load_tokenizer(None)
PROBLEM = ("ana", "The editor hangs when it is saving.")
FIX = ("ben", "Turn the fsync option off. The weather is fine.")
FAILURE = ("cy", "Hello there. @ben it hangs just the same.")


def summarized(posts, said, links=(), **request):
    """`said` maps a unit's first words to its labels. A link is a reply's words, a sign and a claim's words."""
    graph = build_graph(thread_of(*posts), TOKENIZER)

    def at(words):
        return next(index for index, unit in enumerate(graph.discussion.units) if unit.text.startswith(words))

    tables = {
        names: np.full((len(graph.discussion.units), len(names)), 0.001, np.float32)
        for names in (FACTS, CLAIMS, VERDICTS, NEEDS)
    }
    for words, labels in ({"The editor": "problem"} | said).items():
        for names, table in tables.items():
            table[at(words), [names.index(label) for label in labels.split() if label in names]] = 0.9
    made = []
    for source, sign, claim, *chance in links:
        target = graph.discussion.post_of[at(claim)]
        about = {
            unit: 0.9 * (unit == at(claim)) for unit, post in enumerate(graph.discussion.post_of) if post == target
        }
        made.append(Link(graph.discussion.post_of[at(source)], target, sign, *chance or [0.95], about, at(source)))
    asked = Request(graph.discussion.thread, **request)
    return summarize(reading_of(Prediction(graph, *tables.values(), tables[FACTS], made), asked), asked).items[1:]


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


def test_a_thread_in_another_language_gets_no_marks():
    posts = [
        ("ana", "The editor hängt beim Speichern auf einem Netzlaufwerk, und zwar jedes einzelne Mal seit gestern.")
    ]
    posts += [("ben", "Schalte fsync in den Einstellungen aus."), ("cy", "Das klappt bei mir, vielen Dank dafür.")]
    [item] = summarized(posts, {"Schalte": "solution confirmed"}, [("Das", 1, "Schalte")])
    assert item.confirmed_by == ()


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("Try this:\n```\nset nofsync\n```", {"Try": "solution next"}),
        ("Try this:\n```\nset nofsync\n```", {"set": "solution previous"}),
        ("The lock is kept. That blocks the renderer.", {"That": "cause previous"}),
        ("1. Mount a share\n2. Open a file\n3. Type\n4. Save it", {"Open": "reproduction"}),
    ],
)
def test_a_line_comes_with_what_it_needs_to_make_sense(body, said):
    assert [item.text for item in summarized([PROBLEM, ("ben", body)], said)] == [body]


def test_a_line_that_leans_on_another_comment_is_left_out():
    assert summarized([PROBLEM, ("ben", "That fixed it.")], {"That": "solution more"}) == ()


def test_steps_that_break_off_say_so():
    body = "1. Mount a share\n2. Open a file\n3. Wait " + "and wait " * 40
    [item] = summarized([PROBLEM, ("ben", body)], {"Mount": "reproduction", "Open": "reproduction"})
    assert item.text == "1. Mount a share\n2. Open a file […]"


def test_a_list_that_breaks_off_after_its_lead_in_says_so():
    body = "Delete three files:\n- the cache\n- the lock " + "and the lock " * 30
    [item] = summarized([PROBLEM, ("ben", body)], {"Delete": "solution next"})
    assert item.text == "Delete three files:\n- the cache […]"


def test_expected_behaviour_is_not_shown_without_its_heading():
    posts = [PROBLEM, ("ben", "### Expected behavior\nSaves finish at once.\n### Actual behavior\nWindows freeze.")]
    assert [item.text for item in summarized(posts, {"Saves": "problem", "Windows": "problem"})] == [
        "### Expected behavior\n\nSaves finish at once.",
        "Windows freeze.",
    ]


def test_a_reply_that_earns_a_mark_gets_no_line_of_its_own():
    posts = [PROBLEM, FIX, ("cy", "That works.")]
    items = summarized(posts, {"Turn": "solution confirmed", "That": "outcome"}, [("That", 1, "Turn")])
    assert [item.comment for item in items] == [1]


def test_a_repeat_is_left_out():
    posts = [PROBLEM, FIX, ("cy", "Just turn the fsync option off!")]
    assert len(summarized(posts, {"Turn": "solution", "Just": "solution"})) == 1


def test_a_pinned_comment_is_always_quoted_and_a_dropped_one_never():
    posts, said = [PROBLEM, FIX, ("cy", "What a lovely editor.")], {"Turn": "solution"}
    items = summarized(posts, said, pinned=frozenset({2}), dropped=frozenset({1}))
    assert [item.comment for item in items] == [2]
