"""Answer keys, and the threads that they describe."""

import lzma
from collections.abc import Iterable, Iterator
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
    roles: list[tuple[Span, Literal["none", "problem", "reproduction", "cause", "solution", "outcome"]]] = []
    """For some passages, under which heading they would fit, whether or not a summary needs them."""
    grounds: list[tuple[Span, int, Literal["+", "-"]]] = []
    """For some links, the sentence of the reply that says so, with the comment that it judges and the sign."""


_Record = TypeVar("_Record", bound=BaseModel)


def read_keyed(threads: Path, keys: Path) -> list[tuple[Thread, Key]]:
    """The threads that have a key, in the order of the keys, with the sentence labels added to each key."""
    by_id = {thread.id: thread for thread in read_records(threads, Thread)}
    finer = {key.id: key for key in read_records(LABELS / "sentences.key.jsonl", Key)}
    return [
        (by_id[key.id], key.model_copy(update=finer.get(key.id, key).model_dump(include={"needs", "roles", "grounds"})))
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


def write_records(path: Path, records: Iterable[BaseModel]) -> None:
    path.write_text("".join(record.model_dump_json(exclude_defaults=True) + "\n" for record in records))
