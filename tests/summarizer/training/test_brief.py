import json
import lzma
from contextlib import suppress
from unittest import mock

import numpy as np
import pytest

from summarizer.brief.method import Brief
from summarizer.errors import InputError
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.evidence import LineEvidence
from summarizer.readers.builtin.graph import build_graph
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.builtin.verifier import trusting
from summarizer.readers.reading import FACTS
from summarizer.summary import SECTIONS, Request
from summarizer.thread import Thread
from summarizer.training import fit
from summarizer.training.brief import CHECKPOINT, train
from summarizer.training.examples import is_held_out, threads_in, training_threads
from summarizer.training.keys import Key, read_records
from summarizer.training.picks import Picks
from summarizer.training.targets import targets_of, with_verdicts
from summarizer.training.verdicts import Verdicts
from summarizer.training.verifying import Row, Rows, fit_verifier
from tests.summarizer.threads import thread_of

THREAD = thread_of(("ana", "Hello there. It hangs."), ("ben", "Odd. Turn fsync off."), ("ana", "Wow. That works."))
KEY = {
    "id": THREAD.id,
    "facts": [{"kind": "problem", "evidence": [[0, 13, 22]]}, {"kind": "solution", "evidence": [[1, 5, 20]]}],
    "claims": [{"kind": "solution", "verdict": "confirmed", "span": [1, 5, 20], "for": [2], "against": []}],
    "links": [[2, 1, "+"]],
}
PICKS = {
    "id": THREAD.id,
    "topic": "bug",
    "lines": [
        {"section": "problem", "held": "settled", "spans": [[0, 13, 22]]},
        {"section": "solution", "held": "settled", "spans": [[1, 5, 20]]},
    ],
    "wrong": [["cause", [1, 0, 4]]],
    "judgments": [[[1, 5, 20], [2, 5, 16], "+"]],
}
VERDICTS = {
    "id": THREAD.id,
    "lines": [[[1, 5, 20], "solution", False, "good"], [[1, 0, 4], "cause", False, "misleads"]],
}


@pytest.fixture
def folder(tmp_path):
    (threads := tmp_path / "threads").mkdir()
    (threads / "long.jsonl.xz").write_bytes(lzma.compress(THREAD.model_dump_json().encode()))
    for name in ("short", "wide", "wide-tune"):
        (threads / f"{name}.jsonl.xz").write_bytes(lzma.compress(b""))
    (threads / "long.key.jsonl").write_text(json.dumps(KEY))
    (tmp_path / "picks.jsonl").write_text(json.dumps(PICKS))
    (tmp_path / "verdicts.jsonl").write_text(json.dumps(VERDICTS))
    (tmp_path / "pastes.jsonl").touch()
    return tmp_path


def trained(folder, seed=0, epochs=6):
    recipe = fit.Recipe(depth=1, epochs=epochs, threads_per_step=1)
    train(folder, folder, seed=seed, device="cpu", recipe=recipe, labels=folder)
    return (folder / "brief.safetensors").read_bytes()


def test_a_keys_spans_become_labels_on_units_and_pairs():
    graph = build_graph(THREAD, load_tokenizer(None))
    targets = targets_of(graph, Key.model_validate(KEY | {"grounds": [[[2, 5, 16], 1, "+"]]}), None)
    assert targets.fact.argmax(1).tolist() == [0, 1 + FACTS.index("problem"), 0, 1 + FACTS.index("solution"), 0, 0]
    assert targets.agrees.argmax(1).tolist() == [0, 0, 1]
    assert graph.inputs.claims.unit[targets.judged[:, 2] > 0].tolist() == [3]
    assert graph.inputs.sources.unit[targets.source[:, 2] > 0].tolist() == [5]
    assert targets.good.isnan().all()
    assert not targets.link.any()


def test_the_teachers_picks_become_labels_on_units_and_pairs():
    graph = build_graph(THREAD, load_tokenizer(None))
    targets = targets_of(graph, None, Picks.model_validate(PICKS))
    assert targets.good.nonzero().tolist() == [[1, FACTS.index("problem")], [3, FACTS.index("solution")]]
    assert targets.wrong.nonzero().tolist() == [[2, FACTS.index("cause")]]
    assert targets.ends[3].tolist() == [1, 1]
    assert targets.link.argmax(1).tolist() == [0, 0, 1]
    assert graph.inputs.claims.unit[targets.judged[:, 0] > 0].tolist() == [3]
    assert graph.inputs.sources.unit[targets.source[:, 0] > 0].tolist() == [5]
    assert not targets.fact.any()


def test_a_unit_gets_the_mean_of_the_verdicts_on_its_lines_and_none_from_a_warning():
    graph = build_graph(THREAD, load_tokenizer(None))
    more = [[[1, 0, 20], "solution", False, "misleads"], [[2, 5, 16], "solution", True, "good"]]
    plain = targets_of(graph, None, Picks.model_validate(PICKS))
    targets = with_verdicts(plain, graph, Verdicts.model_validate(VERDICTS | {"lines": VERDICTS["lines"] + more}))
    fix = FACTS.index("solution")
    assert (targets.approved[2:4, fix].tolist(), targets.faulted[2:4, fix].tolist()) == ([0, 0.5], [1, 0.5])
    assert targets.approved[5].isnan().all()
    assert plain.approved.isnan().all()


def test_training_learns_its_labels(folder):
    trained(folder, epochs=80)
    reader = BuiltinReader("cpu", None, folder / "brief.safetensors")
    [summary] = Brief(reader).summarize([Request(THREAD)])
    assert [(item.text, item.confirmed_by) for item in summary.items if item.comment] == [("Turn fsync off.", (2,))]
    [found] = reader.predict([THREAD])
    assert np.argwhere(found.good > 0.5).tolist() == [[1, FACTS.index("problem")], [3, FACTS.index("solution")]]
    assert found.approved[3, FACTS.index("solution")] > 0.5 > found.approved[2, FACTS.index("cause")]
    assert found.faulted[3, FACTS.index("solution")] < 0.5 < found.faulted[2, FACTS.index("cause")]


def test_one_seed_gives_one_result_even_if_training_is_stopped_and_resumed(folder, monkeypatch):
    whole = trained(folder, seed=2)
    assert trained(folder, seed=1) != whole
    monkeypatch.setattr(fit, "_SAVE_EVERY", 2)
    steps, real = [], fit.Trainer._step

    def step(trainer, examples, at, of):
        steps.append(at)
        if steps == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        real(trainer, examples, at, of)

    with mock.patch.object(fit.Trainer, "_step", step):
        with suppress(KeyboardInterrupt):
            trained(folder, seed=2)
        assert trained(folder, seed=2) == whole
    assert steps == [0, 1, 2, 3, 2, 3, 4, 5]
    assert not (folder / CHECKPOINT).exists()


def test_the_verifier_learns_what_the_judge_goes_by_and_is_calibrated_on_other_threads():
    chance, status, dangles = np.random.default_rng(0), SECTIONS.index("status"), LineEvidence._fields.index("dangles")

    def rows(*good_if_dangling):
        seen = chance.integers(0, 2, (2000, len(LineEvidence._fields))).astype(float)
        return Rows([Row(status, row, chance.random() < good_if_dangling[int(row[dangles])]) for row in seen], [], [])

    verifier = fit_verifier(rows(0.9, 0.1), rows(0.7, 0.2))
    plain = LineEvidence(*[0.5] * len(LineEvidence._fields))
    found = [verifier.line(plain._replace(dangles=value), "status")[0] for value in (0, 1)]
    assert found == pytest.approx([0.7, 0.2], abs=0.05)
    assert (verifier.right == trusting().right).all()


def test_a_folder_with_nothing_to_learn_from_is_named(folder):
    with pytest.raises(InputError, match=r"Cannot read the data file .*long\.jsonl\.xz"):
        train(folder / "absent", folder, seed=0, device="cpu")
    with pytest.raises(InputError, match="nothing to learn from"):
        train(folder, folder, seed=0, device="cpu", without="editor", labels=folder)


def test_no_thread_that_is_tested_tuned_or_verified_on_is_trained_on(data):
    others = [*read_records(data / "threads/keyed.jsonl", Thread), *threads_in(data, "wide-tune", "wide-test")]
    others += filter(is_held_out, threads_in(data, "long", "wide"))
    learned = training_threads(data)
    assert sum(len(one.picks) for one in learned) > 3500
    assert {one.thread.id for one in learned}.isdisjoint(thread.id for thread in others)
