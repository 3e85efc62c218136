"""Which threads the built-in reader learns from, and with which labels."""

import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple, TypeVar

from tokenizers import CompiledTokenizer

from summarizer.readers.builtin.graph import build_graph
from summarizer.thread import Thread
from summarizer.training.fit import Example
from summarizer.training.keys import LABELS, Key, read_keyed, read_records
from summarizer.training.picks import PICKS, Picks, cut_short
from summarizer.training.targets import targets_of, with_verdicts
from summarizer.training.verdicts import VERDICTS, Verdicts

_Labels = TypeVar("_Labels", Picks, Verdicts)


class Labelled(NamedTuple):
    thread: Thread
    key: Key | None
    picks: list[Picks]
    verdicts: list[Verdicts]


def is_held_out(thread: Thread) -> bool:
    """The network never sees one thread in ten, so that the verifier can learn from its mistakes on them."""
    return zlib.crc32(thread.id.encode()) % 10 == 0


def threads_in(data: Path, *names: str) -> list[Thread]:
    return [thread for name in names for thread in read_records(data / "threads" / f"{name}.jsonl.xz", Thread)]


def long_threads(data: Path) -> list[tuple[Thread, Key]]:
    return read_keyed(data / "threads" / "long.jsonl.xz", data / "threads" / "long.key.jsonl")


def training_threads(data: Path, without: str | None = None, labels: Path = LABELS) -> list[Labelled]:
    """Less those whose id starts with the project name `without`."""
    keys = {thread.id: key for thread, key in long_threads(data)}
    picks, verdicts = _by_thread(labels / PICKS.name, Picks), _by_thread(labels / VERDICTS.name, Verdicts)
    threads = [thread for thread in threads_in(data, "long", "wide") if not is_held_out(thread)]
    found = [Labelled(thread, keys.get(thread.id), picks[thread.id], verdicts[thread.id]) for thread in threads]
    short = read_keyed(data / "threads" / "short.jsonl.xz", LABELS / "short.key.jsonl")
    found += [Labelled(thread, key, [], []) for thread, key in short]
    return [one for one in found if (one.key or one.picks) and one.thread.id.rpartition("-")[0] != without]


def _by_thread(path: Path, kind: type[_Labels]) -> defaultdict[str, list[_Labels]]:
    found = defaultdict[str, list[_Labels]](list)
    for one in read_records(path, kind):
        found[one.id].append(one)
    return found


def examples_of(labelled: Labelled, tokenizer: CompiledTokenizer) -> list[Example]:
    """One for the whole thread and one for each place where it was cut short, as far as they have labels."""
    picks: dict[int | None, Picks | None] = {None: None} if labelled.key else {}
    picks |= {one.cut: one for one in labelled.picks}
    verdicts, examples = {one.cut: one for one in labelled.verdicts}, []
    for cut, picked in picks.items():
        if (graph := build_graph(cut_short(labelled.thread, cut), tokenizer)).discussion.units:
            targets = targets_of(graph, None if cut else labelled.key, picked)
            judged = with_verdicts(targets, graph, verdicts[cut]) if cut in verdicts else targets
            examples.append(Example(graph.tokens, graph.inputs, targets, judged))
    return examples
