"""Train the three models of `bugsum`, and store them."""

from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from summarizer.bugsum.lexicon import Lexicon
from summarizer.bugsum.weights import SHIPPED, Parts, store
from summarizer.devices import resolve
from summarizer.errors import InputError
from summarizer.summary import Device
from summarizer.training.bugsum.autoencoder import fit_encoder
from summarizer.training.bugsum.classifiers import fit_classifier
from summarizer.training.bugsum.corpora import ARYA, OPINION_DATA, ordinary, read_opinions, read_types, without_repeats
from summarizer.training.bugsum.sentences import read_reports, sample, word_vectors

# These of Arya's threads are among the keyed ones that all methods are tested on.
_TESTED_ON = frozenset(
    ("tensorflow-8191", "tensorflow-15604", "spacy-125", "spacy-285", "scikit-learn-1585", "scikit-learn-9393")
)


@dataclass(frozen=True)
class Sizes:
    """`dimensions` of a sentence vector and the number of `sentences` are the paper's."""

    dimensions: int = 1200
    sentences: int = 200_000
    epochs: int = 1
    vocabulary: int = 6000
    word_dimensions: int = 64
    ordinary: int = 500
    """How many sentences of the threads join the opinion data."""


def train(data: Path, out: Path, *, seed: int, device: Device, sizes: Sizes | None = None) -> None:
    """Write the weights into the folder `out`. One seed gives one result on one kind of machine."""
    sizes, where = sizes or Sizes(), resolve(device)
    opinions = without_repeats(read_opinions(data / "corpora" / "bugsum" / OPINION_DATA))
    types = [example for example in read_types(data / "corpora" / ARYA) if example.source not in _TESTED_ON]
    with Progress(console=Console(stderr=True)) as progress:
        reports = list(progress.track(read_reports(data), description="Parsing"))
        lexicon = Lexicon.count(reports, sizes.vocabulary)
        sentences = sample(reports, lexicon, sizes.sentences, seed)
        if not (sentences and opinions and types):
            raise InputError(
                f"The threads, the opinion data or Arya's corpus in {data} hold no sentence to learn from."
            )
        words = word_vectors(reports, lexicon, sizes.word_dimensions, seed).to(where)
        encoder, loss = fit_encoder(
            sentences, words, sizes.dimensions, epochs=sizes.epochs, seed=seed, progress=progress
        )
        progress.console.print(f"The auto-encoder's MSE over {len(sentences):,} sentences is {loss:.3f}.")
        opinions += ordinary(reports, sizes.ordinary, seed)
        opinion_model, type_model = (
            fit_classifier(examples, lexicon, words, seed=seed, progress=progress) for examples in (opinions, types)
        )
    store(Parts(lexicon, encoder, opinion_model, type_model), out / SHIPPED.name)
