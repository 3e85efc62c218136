"""The threads in one file of the folder, each under a name that outlives edits to the others."""

import os
import time
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from connectors.files import read_records
from summarizer.errors import InputError
from summarizer.thread import Thread

_COARSEST_CLOCK = 2.0
"""Seconds. On some file systems, two changes this close together get the same time."""


@dataclass(frozen=True)
class Entry:
    position: int
    """Among the file's records."""
    record: dict[str, Any]
    """As the file has it, unknown keys included."""
    thread: Thread
    """Every comment has an id: its own, or else its number."""


@dataclass(frozen=True)
class Contents:
    entries: dict[str, Entry] = field(default_factory=dict)
    """By report name: `crash.json`, or `bugs.jsonl/ID` where a file holds a list."""
    faults: list[str] = field(default_factory=list)


def file_of(name: str) -> str:
    return name.partition("/")[0]


def changed_at(status: os.stat_result) -> float:
    """Moving or unpacking a file keeps its modification time, but it is news to the folder all the same."""
    return max(status.st_mtime, status.st_ctime)


def fingerprint(status: os.stat_result) -> str | None:
    """Equal fingerprints mean equal contents. None if the file changed too lately to be sure of that."""
    if abs(time.time() - status.st_ctime) < _COARSEST_CLOCK:
        return None
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def contents_of(path: Path) -> Contents:
    """Shared between callers, so that a file of many threads is not parsed once for each. Do not change it."""
    known = fingerprint(path.stat())
    return _remembered(path, known) if known else parse(path)


@lru_cache(maxsize=4)
def _remembered(path: Path, _fingerprint: str) -> Contents:
    return parse(path)


def parse(path: Path) -> Contents:
    contents = Contents()
    try:
        for position, record in enumerate(read_records(path)):
            try:
                thread = record.thread()
            except InputError as error:
                contents.faults.append(str(error))
                continue
            name = path.name if record.where == str(path) else f"{path.name}/{thread.id}"
            if name in contents.entries:
                contents.faults.append(f'{record.where} repeats the id "{thread.id}". Give each thread its own.')
            else:
                contents.entries[name] = Entry(position, record.value, _with_ids(thread))
    except InputError as error:
        contents.faults.append(str(error))
    return contents


def _with_ids(thread: Thread) -> Thread:
    comments = tuple(each.model_copy(update={"id": each.id or str(each.number)}) for each in thread.comments)
    return thread.model_copy(update={"comments": comments})
