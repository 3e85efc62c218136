"""Rebuild the weights of the built-in reader from a data folder."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from summarizer.devices import resolve
from summarizer.errors import InputError
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.builtin.verifier import trusting
from summarizer.readers.builtin.weights import SHIPPED, restore, save
from summarizer.summary import Device
from summarizer.text.parsing.pastes import SHIPPED as SHIPPED_PASTES
from summarizer.thread import Thread
from summarizer.training import pastes
from summarizer.training.examples import examples_of, is_held_out, threads_in, training_threads
from summarizer.training.fit import Recipe, Trainer
from summarizer.training.keys import LABELS, read_records
from summarizer.training.paste_labels import PASTES
from summarizer.training.picks import cut_short
from summarizer.training.verdicts import VERDICTS, Verdicts
from summarizer.training.verifying import fit_verifier, rows_of

CHECKPOINT = "brief.checkpoint"


def train(
    data: Path,
    out: Path,
    *,
    seed: int,
    device: Device,
    encoder: str | None = None,
    without: str | None = None,
    recipe: Recipe | None = None,
    labels: Path = LABELS,
) -> None:
    """Write the weights into the folder `out`. One seed gives one result on one kind of machine, resumed or not."""
    labelled, tokenizer = training_threads(data, without, labels), load_tokenizer(encoder)
    if samples := list(pastes.samples(threads_in(data, "wide", "long"), labels / PASTES.name)):
        (out / SHIPPED_PASTES.name).write_text(pastes.fit(samples).model_dump_json(indent=0) + "\n")
    with Progress(console=Console(stderr=True)) as progress:
        parsed = (examples_of(one, tokenizer) for one in progress.track(labelled, description="Parsing"))
        if not (threads := list(filter(None, parsed))):
            raise InputError(f"No thread in {data} has labels, so there is nothing to learn from.")
        trainer = Trainer(recipe or Recipe(), encoder, resolve(device), seed)
        trainer.fit(threads, out / CHECKPOINT, progress)
    save(trainer.encoder, trainer.network, trusting(), draft := out / f"{CHECKPOINT}.draft")
    verify(draft, data, device, encoder, labels / VERDICTS.name)
    draft.replace(out / SHIPPED.name)
    (out / CHECKPOINT).unlink(missing_ok=True)


def verify(weights: Path, data: Path, device: Device, encoder: str | None = None, labels: Path = VERDICTS) -> None:
    """Fit the verifier in a file of weights afresh, to the network as it is stored there."""
    reader, verdicts = BuiltinReader(device, encoder, weights), list(read_records(labels, Verdicts))
    unseen, tuning = list(filter(is_held_out, threads_in(data, "long", "wide"))), threads_in(data, "wide-tune")
    verifier = fit_verifier(*(rows_of(judged(reader, threads, verdicts)) for threads in (unseen, tuning)))
    save(*restore(weights, encoder)[:2], verifier, weights)


def judged(
    reader: BuiltinReader, threads: Sequence[Thread], verdicts: Iterable[Verdicts]
) -> Iterator[tuple[Prediction, Verdicts]]:
    by_id = {thread.id: thread for thread in threads}
    for one in verdicts:
        if one.id in by_id and (prediction := reader.predict([cut_short(by_id[one.id], one.cut)])[0]):
            yield prediction, one
