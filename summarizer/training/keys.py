"""Answer keys, and the threads that they describe."""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from summarizer.errors import InputError
from summarizer.thread import Thread

LABELS = Path(__file__).parent / "labels"

Span = tuple[int, int, int]
"""A comment's number, and a start and end in its body."""


class Fact(BaseModel):
    kind: Literal["problem", "reproduction", "cause", "solution", "outcome"]
    evidence: list[Span]


class Claim(BaseModel):
    model_config = {"alias_generator": lambda name: name.removesuffix("_")}

    kind: Literal["cause", "solution", "outcome"]
    verdict: Literal["confirmed", "refuted", "mixed"]
    span: Span
    for_: list[int]
    against: list[int]


class Key(BaseModel):
    """What a summary of one thread should state, and how the replies judged each claim."""

    id: str
    facts: list[Fact] = []
    claims: list[Claim] = []
    links: list[tuple[int, int, Literal["+", "-"]]] = []
    needs: list[tuple[Span, Literal["nothing", "previous", "next", "more"]]] = []
    """For some passages, what else of the thread a reader must see to make sense of them."""


_Record = TypeVar("_Record", Thread, Key)


def read_keyed(threads: Path, keys: Path) -> list[tuple[Thread, Key]]:
    """The threads that have a key, in the order of the keys."""
    by_id = {thread.id: thread for thread in read_records(threads, Thread)}
    needs = {key.id: key.needs for key in read_records(LABELS / "needs.jsonl", Key)}
    return [
        (by_id[key.id], key.model_copy(update={"needs": needs.get(key.id, [])}))
        for key in read_records(keys, Key)
        if key.id in by_id
    ]


def read_records(path: Path, model: type[_Record]) -> Iterator[_Record]:
    """One record for each line of a data file, which may be xz-compressed."""
    try:
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
            yield from (model.model_validate_json(line) for line in lines if line.strip())
    except (OSError, lzma.LZMAError, ValidationError) as error:
        raise InputError(f"Cannot read the data file {path}: {error}") from error
