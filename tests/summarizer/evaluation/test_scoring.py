from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.evaluation.baselines import BASELINES
from summarizer.evaluation.budgets import budget_of
from summarizer.evaluation.metrics import Row, accuracy, pyramid, rouge, score
from summarizer.evaluation.refit import folds_of, knapsack, refit
from summarizer.evaluation.reports import Annotation, Turn, build_report


def report_of(*texts, gold=(), bug="1"):
    return build_report(bug, "", [Turn({str(at): text for at, text in enumerate(texts)}, "ana")], frozenset(gold))


def test_f_is_the_harmonic_mean_of_precision_and_recall():
    assert accuracy({"a", "b"}, frozenset("acde")) == pytest.approx((1 / 3, 1 / 2, 1 / 4))
    assert accuracy(set(), frozenset("a")) == (0, 0, 0)


def test_the_pyramid_of_the_papers_example_is_five_sixths():
    annotations = [Annotation("", frozenset(listed)) for listed in ("abc", "abc", "bc")]
    assert pyramid({"a", "b"}, annotations) == pytest.approx(5 / 6)


def test_rouge_is_clipped_stemmed_recall_averaged_over_annotators():
    annotations = [Annotation(text, frozenset()) for text in ("The editor hangs, the end", "Nothing alike")]
    assert rouge("the editors hang hang", annotations, 1) == pytest.approx((3 / 5 + 0) / 2)
    assert rouge("the editors hang hang", annotations, 2) == pytest.approx((2 / 4 + 0) / 2)


def test_each_figure_covers_the_reports_that_have_its_labels():
    texts = ("One.", "Two.", "Three.", "Four.")
    reports = [report_of(*texts, gold="0"), report_of(*texts, gold="1"), report_of(*texts)]
    reports[2] = replace(reports[2], controversial=frozenset("01"))
    row = score("CDS", reports, "lead", BASELINES["lead"], "sentences")
    assert row == Row("CDS", "lead", "sentences", 0.5, 0.5, 0.5, None, None, None, 1)


@given(st.lists(st.lists(st.sampled_from(["lock", "save", "the", ">"]), max_size=9), min_size=1, max_size=14))
def test_every_baseline_keeps_to_both_budgets(sentences):
    report = report_of(*map(" ".join, sentences))
    for system in BASELINES.values():
        assert len(system(report, budget_of(report, "sentences"))) <= max(1, len(sentences) // 4)
        chosen = system(report, budget_of(report, "words"))
        assert sum(len(sentences[at]) for at in chosen) <= max(1, sum(map(len, sentences)) // 4)


def test_mmr_passes_over_the_repeat_that_centroid_takes():
    report = report_of(
        *["Saving locks big files."] * 2, "Network shares stall.", "Network down.", "Ok.", "Bye.", "", ""
    )
    budget = budget_of(report, "sentences")
    assert (BASELINES["centroid"](report, budget), BASELINES["mmr"](report, budget)) == ([0, 1], [0, 2])


def test_lexrank_takes_the_sentence_that_joins_the_others():
    report = report_of("Lock held.", "Share slow.", "Lock, share, save.", "Save fails.")
    assert BASELINES["lexrank"](report, budget_of(report, "sentences")) == [2]


@given(st.lists(st.tuples(st.integers(-3, 9), st.integers(1, 6)), max_size=7), st.integers(1, 15))
def test_the_knapsack_finds_what_brute_force_does(items, room):
    values, sizes = np.array(items, int).reshape(-1, 2).T
    sets = (list(one) for size in range(len(items) + 1) for one in combinations(range(len(items)), size))
    chosen = knapsack(values, sizes.tolist(), room)
    assert sizes[chosen].sum() <= room
    assert values[chosen].sum() == max(values[one].sum() for one in sets if sizes[one].sum() <= room)


def test_no_bug_is_on_both_sides_of_a_fold():
    bugs = np.array([str(at % 23) for at in range(100)])
    folds = folds_of(bugs.tolist())
    assert sorted(np.concatenate([held_out for _, held_out in folds])) == list(range(100))
    assert len(folds) == 10
    assert all(set(bugs[known]).isdisjoint(bugs[held_out]) for known, held_out in folds)


def test_the_refitted_ranking_learns_from_other_bugs_and_never_from_its_own(summarizer):
    texts = ("The editor hangs on save.", "It began last week.", "The lock is never released.", "Nice weather.")
    reports = [report_of(*texts, gold=gold, bug=bug) for bug, gold in (("1", "1"), ("1", "1"), ("2", "3"))]
    readings = summarizer.load("brief").reader.predict([report.thread for report in reports])
    system = refit({"SDS": reports}, {of: (one, one.fact.sum(1)) for of, one in zip(reports, readings, strict=True)})
    assert [system(report, budget_of(report, "sentences")) for report in reports] == [[3], [3], [1]]
