"""Evaluation behaviours and believability, with the models' part given by hand."""

import pytest
import torch

from summarizer.bugsum.classifier import opinion_scores
from summarizer.bugsum.measures import Measures, beliefs, evaluations
from summarizer.bugsum.parameters import Parameters
from summarizer.bugsum.search import Budget
from summarizer.bugsum.selection import select, weigh
from summarizer.bugsum.text import stem
from summarizer.extracts import units_of
from summarizer.text.posts import read_posts
from summarizer.text.references import find_references
from tests.summarizer.threads import thread_of

OPINIONS = {"Wrong": -1.0, "Right": 1.0, "Perhaps": 0.5}
PAPER = Parameters()


def measured(*bodies):
    posts = read_posts(thread_of(*((f"user{at}", body) for at, body in enumerate(bodies)), tracker="bugzilla"))
    texts = [unit.text for unit in units_of(posts)]
    opinions = [OPINIONS.get(text.partition(",")[0], 0.0) for text in texts]
    tf_idf = {"lock": 0.3, "cach": 0.09, "editor": 0.07}
    references, types = find_references(posts, numbered=True), torch.zeros(len(texts), dtype=torch.long)
    return Measures(posts, references, tf_idf, stem(texts), torch.eye(len(texts)), opinions, types)


def pairs(*bodies):
    return {(given.judge, given.judged) for given in evaluations(measured(*bodies), PAPER)}


def test_the_opinion_score_is_twice_a_half_less_the_chance_of_a_dispute():
    assert opinion_scores(torch.tensor([[1, 0], [0.25, 0.75], [0, 1]])) == [-1, 0.5, 1]


@pytest.mark.parametrize(
    ("reply", "judged"),
    [
        ("> Then restart the whole machine.\n\nPerhaps, who knows.", {2}),
        ("Perhaps, @user1, it is the cache.", {1}),
        ("Perhaps, as comment 1 has it.", {1, 2}),
    ],
)
def test_an_explicit_reply_judges_from_any_distance(reply, judged):
    thread = ("It hangs.", "Clear the cache. Then restart the whole machine.", "Nice weather.", reply)
    assert pairs(*thread) == {(4, at) for at in judged}


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["Clear the cache.", "Wrong, the cache is empty."], {(2, 1)}),
        (["Clear the cache.", "Perhaps, the cache is big."], set()),
        (["Close the editor.", "Wrong, the editor is closed."], set()),
        (["Clear the cache.", "Nice weather.", "Wrong, the cache is empty."], set()),
        (["Clear the cache.", "Nice weather.", "Right, the lock it is."], {(3, 0)}),
    ],
    ids=["all three rules", "no clear opinion", "no topic word", "too far", "the description is never too far"],
)
def test_an_ambiguous_reply_must_meet_the_three_rules(replies, expected):
    assert pairs("The lock is held.", *replies) == expected


def test_a_reply_votes_once_on_a_sentence():
    assert beliefs(measured("The lock is held.", "Right, the lock.\n\nRight, that lock."), PAPER)[0] == 2


def test_the_disputed_proposal_of_figure_1_loses_to_the_confirmed_one():
    measures = measured(
        "It says that the resource is unavailable.",
        "Remove the lock.",
        "Wrong, the lock is not it.",
        "Right, @user1.",
        "Wrong, @user1.\n\nClear the cache of the package manager.",
        "> Clear the cache of the package manager.\n\nRight, that did it.",
    )
    scores = beliefs(measures, PAPER)
    assert (scores[1], scores[5]) == (0, 2)
    assert select(measures, scores, [3] * 7, Budget(1), PAPER) == [5]
    assert 1 not in select(measures, scores, [3] * 7, Budget(7), PAPER)


def test_the_full_text_vector_is_weighted_by_believability():
    assert weigh(torch.tensor([[3.0, 0], [0, 2], [2, 1]]), [2, 0, 0.5]).sum(0).tolist() == [7, 0.5]


def test_required_sentences_use_up_the_budget_and_are_not_repeated():
    measures = measured("It hangs.", "It hangs.", "It is slow.", "It is dead.")
    assert select(measures, [1, 5, 2, 3], [2, 2, 3, None], Budget(4, 5), PAPER, required=[0]) == [0, 2]
