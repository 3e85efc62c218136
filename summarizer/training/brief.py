"""Rebuild the weights of `brief` from a data folder."""

import zlib
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from summarizer.devices import resolve
from summarizer.errors import InputError
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.graph import build_graph
from summarizer.readers.builtin.weights import SHIPPED, save
from summarizer.summary import Device
from summarizer.thread import Thread
from summarizer.training.fit import Recipe, Trainer
from summarizer.training.keys import LABELS, Key, read_keyed
from summarizer.training.targets import targets_of


def is_validation(thread: Thread) -> bool:
    """One long thread in five is never trained on. Every setting is chosen on those."""
    return zlib.crc32(thread.id.encode()) % 5 == 0


def long_threads(data: Path) -> list[tuple[Thread, Key]]:
    return read_keyed(data / "threads" / "long.jsonl.xz", data / "threads" / "long.key.jsonl")


def training_threads(data: Path, without: str | None = None) -> list[tuple[Thread, Key]]:
    """The keyed threads to learn from, less those whose id starts with the project name `without`."""
    keyed = [(thread, key) for thread, key in long_threads(data) if not is_validation(thread)]
    keyed += read_keyed(data / "threads" / "short.jsonl.xz", LABELS / "short.key.jsonl")
    return [(thread, key) for thread, key in keyed if thread.id.rpartition("-")[0] != without]


def train(
    data: Path,
    out: Path,
    *,
    seed: int,
    device: Device,
    encoder: str | None = None,
    without: str | None = None,
    recipe: Recipe | None = None,
) -> None:
    """Write the weights into the folder `out`. One seed gives one result on one kind of machine."""
    keyed = training_threads(data, without)
    tokenizer = load_tokenizer(encoder)
    with Progress(console=Console(stderr=True)) as progress:
        graphs = [(build_graph(thread, tokenizer), key) for thread, key in progress.track(keyed, description="Parsing")]
        examples = [(graph, targets_of(graph, key)) for graph, key in graphs if graph.tokens]
        if not examples:
            raise InputError(f"No thread in {data} has a key, so there is nothing to learn from.")
        trainer = Trainer(recipe or Recipe(), encoder, resolve(device), seed, progress)
        trainer.fit(examples)
    save(trainer.encoder, trainer.network, out / SHIPPED.name)
