import lzma

import numpy as np
import pytest
import torch
from openpyxl import Workbook
from rich.progress import Progress
from sklearn.ensemble import RandomForestClassifier

from summarizer.bugsum.classifier import opinion_scores, pad
from summarizer.bugsum.method import BugSum
from summarizer.bugsum.text import stem
from summarizer.bugsum.weights import restore
from summarizer.errors import InputError
from summarizer.summary import Request
from summarizer.training.bugsum.autoencoder import fit_encoder
from summarizer.training.bugsum.classifiers import export
from summarizer.training.bugsum.corpora import ARYA, OPINION_DATA, read_opinions, read_types, without_repeats
from summarizer.training.bugsum.pipeline import Sizes, train
from tests.summarizer.threads import EXAMPLES

TINY = Sizes(dimensions=8, sentences=50, vocabulary=300, word_dimensions=16, ordinary=2)
THINGS = ("patch", "build", "fix", "script", "editor", "server", "setting", "update")


@pytest.fixture
def folder(tmp_path):
    opinions, types = tmp_path / "corpora" / "bugsum" / OPINION_DATA, tmp_path / "corpora" / ARYA
    for parent in (opinions.parent, types.parent, tmp_path / "threads"):
        parent.mkdir(parents=True)
    for name, threads in (("long", EXAMPLES[:2]), ("short", EXAMPLES[2:])):
        lines = "\n".join(thread.model_dump_json() for thread in threads)
        (tmp_path / "threads" / f"{name}.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    rows = [f'"Yes, the {thing} works",1\n"No, the {thing} does not",0' for thing in THINGS]
    opinions.write_text("\n".join(["Sentence,Opinion", *rows, "YES the patch works.,1", "Unlabelled,"]))
    book = Workbook()
    book.active.append(["Repository", "Issue #", "Original Text Content", "Code"])
    for code in ("Bug Reproduction", "Workarounds, Solution Discussion", "Motivation"):
        book.active.append(["spaCy", 15, f"Some {code}", code])
    book.save(types)
    return tmp_path


def trained(folder, seed):
    train(folder, folder, seed=seed, device="cpu", sizes=TINY)
    return (folder / "bugsum.safetensors").read_bytes()


def test_training_is_seeded_and_its_weights_have_learned_and_summarize(folder):
    assert trained(folder, 1) != trained(folder, 0) == trained(folder, 0)
    parts = restore(folder / "bugsum.safetensors", torch.device("cpu"))
    rows = pad([parts.lexicon.rows(stems) for stems in stem(["Yes, the fix works", "No, the fix does not"])])
    support, dispute = opinion_scores(parts.opinions(rows))
    assert support > 0 > dispute
    assert BugSum("cpu", folder / "bugsum.safetensors").summarize([Request(EXAMPLES[0])])[0].items


def test_the_auto_encoder_learns_to_rebuild_its_sentences():
    sentences, words = [[1, 2], [2, 3], [3, 1], [4, 4]], torch.eye(5)
    first, last = (
        fit_encoder(sentences, words, 64, epochs=epochs, seed=0, progress=Progress(disable=True))[1]
        for epochs in (1, 100)
    )
    assert last < first / 4


def test_the_exported_forest_gives_scikit_learns_chances():
    points = np.random.default_rng(0).normal(size=(400, 6)).astype(np.float32)
    labels = (points[:, 0] > 0).astype(int) + (points[:, 1] * points[:, 2] > 0)
    forest = RandomForestClassifier(10, min_samples_split=5, random_state=0).fit(points[:200], labels[:200])
    assert export(forest)(torch.from_numpy(points)).numpy() == pytest.approx(forest.predict_proba(points), abs=1e-6)


def test_unlabelled_and_repeated_opinions_are_left_out(folder):
    examples = read_opinions(folder / "corpora" / "bugsum" / OPINION_DATA)
    assert (len(examples), len(without_repeats(examples))) == (17, 16)


def test_the_information_types_fold_into_three(folder):
    assert [example[1:] for example in read_types(folder / "corpora" / ARYA)] == [(at, "spacy-15") for at in range(3)]


@pytest.mark.parametrize("path", [f"bugsum/{OPINION_DATA}", ARYA])
def test_a_file_of_the_wrong_kind_is_named(folder, path):
    (folder / "corpora" / path).write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match=str(path)):
        trained(folder, 0)
