import json
import lzma

import pytest

from summarizer.brief.method import Brief
from summarizer.errors import InputError
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.graph import build_graph
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.reading import FACTS
from summarizer.summary import Request
from summarizer.training.brief import is_validation, long_threads, train, training_threads
from summarizer.training.fit import Recipe
from summarizer.training.keys import Key, read_keyed
from summarizer.training.targets import targets_of
from tests.summarizer.threads import thread_of

THREAD = thread_of(("ana", "Hello there. It hangs."), ("ben", "Odd. Turn fsync off."), ("ana", "Wow. That works."))
KEY = {
    "id": THREAD.id,
    "facts": [{"kind": "problem", "evidence": [[0, 13, 22]]}, {"kind": "solution", "evidence": [[1, 5, 20]]}],
    "claims": [{"kind": "solution", "verdict": "confirmed", "span": [1, 5, 20], "for": [2], "against": []}],
    "links": [[2, 1, "+"]],
}


@pytest.fixture
def folder(tmp_path):
    (threads := tmp_path / "threads").mkdir()
    (threads / "long.jsonl.xz").write_bytes(lzma.compress(THREAD.model_dump_json().encode()))
    (threads / "short.jsonl.xz").write_bytes(lzma.compress(b""))
    (threads / "long.key.jsonl").write_text(json.dumps(KEY))
    return tmp_path


def test_a_keys_spans_become_labels_on_units_and_pairs():
    graph = build_graph(THREAD, load_tokenizer(None))
    targets = targets_of(graph, Key.model_validate(KEY | {"grounds": [[[2, 5, 16], 1, "+"]]}))
    assert targets.fact.argmax(1).tolist() == [0, 1 + FACTS.index("problem"), 0, 1 + FACTS.index("solution"), 0, 0]
    assert targets.link.argmax(1).tolist() == [0, 0, 1]
    assert graph.inputs.claims.unit[targets.judged[:, 0] > 0].tolist() == [3]
    assert graph.inputs.sources.unit[targets.source[:, 0] > 0].tolist() == [5]


def test_training_learns_its_key_and_one_seed_gives_one_result(folder):
    def weights(seed):
        recipe = Recipe(depth=1, frozen_epochs=40, joint_epochs=4, threads_per_step=1)
        train(folder, folder, seed=seed, device="cpu", recipe=recipe)
        return (folder / "brief.safetensors").read_bytes()

    assert weights(1) != weights(2) == weights(2)
    reader = BuiltinReader("cpu", None, folder / "brief.safetensors")
    [reading] = reader.predict([THREAD])
    assert reading.fact[:, FACTS.index("solution")].argmax() == 3
    assert [(link.reply, link.target, link.sign) for link in reading.links if link.chance > 0.5] == [(2, 1, 1)]
    assert next(Brief(reader).summarize([Request(THREAD)])).items


def test_a_folder_with_nothing_to_learn_from_is_named(folder):
    with pytest.raises(InputError, match=r"Cannot read the data file .*long\.jsonl\.xz"):
        train(folder / "absent", folder, seed=0, device="cpu")
    with pytest.raises(InputError, match="nothing to learn from"):
        train(folder, folder, seed=0, device="cpu", without="editor")


def test_no_test_or_validation_thread_is_trained_on(data):
    held_out = {thread.id for thread, _ in read_keyed(data / "threads/keyed.jsonl", data / "threads/key.jsonl")}
    held_out |= {thread.id for thread, _ in long_threads(data) if is_validation(thread)}
    trained = {thread.id for thread, _ in training_threads(data)}
    assert (len(held_out), len(trained)) == (198, 2478)
    assert held_out.isdisjoint(trained)
