"""From threads to prompt files, and from a model's answers to offsets."""

import lzma
import re

import pytest

from summarizer.training import judging, labelling
from summarizer.training.keys import read_records
from summarizer.training.picks import Picks, cut_short
from summarizer.training.verdicts import Verdicts
from tests.summarizer.threads import EXAMPLES

[THREAD] = [thread for thread in EXAMPLES if thread.tracker == "github"]
OFFSETS = {"0.1": (0, 9), "0.2": (10, 20), "3.1": (0, 5), "4.1": (2, 8)}


@pytest.fixture
def data(tmp_path):
    (threads := tmp_path / "threads").mkdir()
    for name, text in {"wide": "", "long": "", "wide-tune": THREAD.model_dump_json()}.items():
        (threads / f"{name}.jsonl.xz").write_bytes(lzma.compress(text.encode()))
    return tmp_path


def words(span):
    return THREAD.comments[span[0]].body[span[1] : span[2]]


def test_rows_become_offsets_and_slips_are_passed_over():
    rows = "request unsolved\nproblem settled 0.1-2 0.2 9.9\nalso cause suggested 3.1\nwrong status 4.1\n"
    picks = labelling.picks_of(rows + "confirms 3.1 4.1\ndisputes 4.1 3.1\ndisputes 8.8 3.1 4.1", "a-1", 5, OFFSETS)
    assert (picks.topic, picks.unsolved, picks.cut) == ("request", True, 5)
    assert [line.spans for line in picks.lines + picks.also] == [[(0, 0, 20), (0, 10, 20)], [(3, 0, 5)]]
    assert (picks.wrong, picks.judgments) == ([("status", (4, 2, 8))], [((3, 0, 5), (4, 2, 8), "+")])


@pytest.mark.parametrize("answer", ["", "essay", "bug\nverdict settled 0.1", "bug\nproblem 0.1 0.2"])
def test_an_answer_that_makes_no_sense_is_refused(answer):
    with pytest.raises(ValueError):
        labelling.picks_of(answer, "a-1", None, OFFSETS)


def test_a_thread_is_asked_whole_and_cut_short_in_separate_batches_and_only_until_it_has_labels(data):
    labels = data / "picks.jsonl"
    labelling.ask(data, data / "first", labels)
    prompts = sorted((data / "first").glob("*/*.prompt.txt"), key=lambda path: len(path.read_text()))
    assert ["will ship in 2.4.1" in path.read_text() for path in prompts] == [False, True]
    prompts[1].with_name("1.answer.txt").write_text("=== t1 bug\nproblem settled 0.1\n")
    labelling.keep(data / "first", labels)
    [picks] = read_records(labels, Picks)
    assert picks.cut is None
    assert f"0.1 {words(picks.lines[0].spans[0])}\n" in prompts[1].read_text()
    labelling.ask(data, data / "second", labels)
    assert [path.read_text() for path in (data / "second").glob("*/*.txt")] == [prompts[0].read_text()]


def test_a_thread_cut_short_tells_nothing_of_its_end():
    closed = THREAD.model_copy(update={"state": "closed", "resolution": "fixed", "milestone": "2.4.1"})
    assert cut_short(closed, 5) == THREAD.model_copy(update={"comments": THREAD.comments[:5]})


def test_the_readers_candidates_are_judged_once(data):
    labels = data / "verdicts.jsonl"
    judging.ask(data, data / "first", labels=labels)
    for path in (data / "first").glob("*/*.prompt.txt"):
        asked = re.findall(r"^([LM]\d+) (\[problem)?", path.read_text().partition("\nCandidates:")[2], re.M)
        grades = (f"{name} {'y' if name[0] == 'M' else 'g' if is_problem else 'm'}" for name, is_problem in asked)
        path.with_name("1.answer.txt").write_text(f"=== t1 {' '.join(grades)}")
    for _ in range(2):
        judging.keep(data / "first", labels)
    [whole] = (one for one in read_records(labels, Verdicts) if one.cut is None)
    assert len(whole.lines) == len(set(whole.lines))
    assert all((grade == "good") == (section == "problem") for _, section, _, grade in whole.lines)
    assert any("fsync_on_save" in words(line) and (sign, right) == ("+", True) for line, _, sign, right in whole.marks)
    judging.ask(data, data / "second", labels=labels)
    assert not (data / "second").exists()
