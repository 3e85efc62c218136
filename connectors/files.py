"""Reads threads from files: JSON, JSON lines and trackers' exports, each plain or xz-compressed."""

import io
import json
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError

from connectors.stackexchange.threads import Discussions, is_reply
from summarizer.errors import InputError
from summarizer.thread import Thread

MAX_RECORD_SIZE = 200_000_000
"""Bytes in a JSON or XML file, or characters in one line of JSON lines, after decompression."""

_LINES = (".jsonl", ".ndjson")
_SEVERAL_LINES = re.compile(rb".*}\r?\n\s*{")
_ITEM = re.compile(r", item \d+(?= is )")
_FAULTS_SHOWN = 20
_WRONG_ENCODING = "is not UTF-8, UTF-16 or UTF-32 text. Save the file as UTF-8."
_TOO_LARGE = f"is larger than the limit of {MAX_RECORD_SIZE // 10**6} MB. Use a .jsonl file, with one thread a line."


@dataclass(frozen=True)
class Record:
    """One JSON value in a file, or one line that is not JSON."""

    where: str
    """The file, with the line or list position if it holds several records."""
    value: Any = None
    fault: str | None = None
    """Why a line could not be read."""

    def thread(self) -> Thread:
        """The thread that the record describes. Raises `InputError`, which says where and what is wrong."""
        from connectors.github.export import is_export, thread_from_export
        from connectors.saved_replies import mistaken_for_a_thread

        if self.fault:
            raise InputError(self.fault)
        if not isinstance(self.value, dict):
            raise InputError(f"{self.where} is not a thread: expected a JSON object with a title and comments.")
        if what := mistaken_for_a_thread(self.value):
            raise InputError(f"{self.where} is {what}")
        try:
            return thread_from_export(self.value) if is_export(self.value) else Thread.model_validate(self.value)
        except ValidationError as error:
            raise InputError(f"{self.where} is not a thread: {_first_problem(error)}.") from None
        except InputError as error:
            raise InputError(f"{self.where}: {error}") from None


def read_threads(path: Path) -> Iterator[Thread]:
    """Yield every thread that can be read, and only then raise one `InputError` that names those that cannot."""
    faults: list[str] = []
    threads = 0
    try:
        for found in _xml_threads(path) if _extension(path) == ".xml" else _json_threads(path):
            if isinstance(found, InputError):
                faults.append(str(found))
            else:
                threads += 1
                yield found
    except InputError as error:
        faults.append(str(error))
    faults = _without_repeats(faults)
    if len(faults) > _FAULTS_SHOWN:
        faults[_FAULTS_SHOWN:] = [f"{path} has {len(faults) - _FAULTS_SHOWN:,} more faults."]
    if faults or not threads:
        raise InputError("\n".join(faults) or f"{path} holds no thread.")


def read_records(path: Path) -> Iterator[Record]:
    """Yield a file's JSON values in order: one for each line of JSON lines, or each item of a JSON list.

    A broken line gives a record with a `fault`. A file that cannot be read at all raises `InputError`.
    """
    if _extension(path) in _LINES:
        with _opened(path) as stream:
            yield from _lines(stream, path)
        return
    data = _whole(path)
    # A pipe has no name by which to say that it holds one thread a line.
    if not _extension(path) and _SEVERAL_LINES.match(data):
        yield from _lines(io.BytesIO(data), path)
    elif isinstance(value := _parse(data, str(path)), list):
        yield from (Record(f"{path}, item {position}", item) for position, item in enumerate(value, 1))
    else:
        yield Record(str(path), value)


def is_thread_file(path: Path) -> bool:
    """Whether the name is that of a file which `read_threads` can read, and which is not hidden."""
    return _extension(path) in {".json", ".xml", *_LINES} and not path.name.startswith(".")


def _without_repeats(faults: list[str]) -> list[str]:
    """A saved list of comments has the same fault in every item."""
    alike = (list(group) for _, group in groupby(faults, lambda fault: _ITEM.sub("", fault, count=1)))
    return [first + f" (The same goes for {len(rest):,} more.)" * bool(rest) for first, *rest in alike]


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".xz")).suffix


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with lzma.open(path) if path.suffix.lower() == ".xz" else path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is not a whole xz file: {error}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} {_WRONG_ENCODING}") from None


def _whole(path: Path) -> bytes:
    with _opened(path) as stream:
        data = stream.read(MAX_RECORD_SIZE + 1)
    if len(data) > MAX_RECORD_SIZE:
        raise InputError(f"{path} {_TOO_LARGE}")
    if not data.strip():
        raise InputError(f"{path} is empty.")
    return data


def _lines(stream: IO[bytes], path: Path) -> Iterator[Record]:
    data = io.BufferedReader(stream)  # type: ignore[type-var]
    # Stray bytes are carried as far as their own line, so that they spoil no other.
    text = io.TextIOWrapper(data, json.detect_encoding(data.peek(4)), errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_SIZE + 1), ""), 1):
        where = f"{path}, line {number}"
        if len(line) > MAX_RECORD_SIZE:
            raise InputError(f"{where} {_TOO_LARGE}")
        if not line.strip():
            continue
        try:
            yield Record(where, _parse(line.rstrip().encode(errors="surrogateescape"), where))
        except InputError as error:
            yield Record(where, fault=str(error))


def _parse(data: bytes, where: str) -> Any:
    try:
        return json.loads(data)
    except UnicodeDecodeError:
        raise InputError(f"{where} {_WRONG_ENCODING}") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in error.doc else f"column {error.colno}"
        problem = f"{error.msg.removesuffix(' at')} at {place}"
        raise InputError(f"{where} is not valid JSON: {problem}.{_naming_hint(error)}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{where} is not a thread: it is nested too deeply, or holds an endless number.") from None


def _naming_hint(error: json.JSONDecodeError) -> str:
    if error.doc in {"[", "{"}:
        return " A file whose threads run over several lines must be named .json."
    if error.msg == "Extra data" and error.lineno > 1:
        return " A file with one thread a line must be named .jsonl."
    return ""


def _json_threads(path: Path) -> Iterator[Thread | InputError]:
    discussions = Discussions()
    for record in read_records(path):
        try:
            if is_reply(record.value):
                discussions.add(record.value, record.where)
            else:
                yield record.thread()
        except InputError as error:
            yield error
    yield from discussions.threads(str(path))


def _xml_threads(path: Path) -> Iterator[Thread | InputError]:
    from connectors.bugzilla.export import threads_from_xml

    data = _whole(path)
    try:
        for found in threads_from_xml(data):
            yield InputError(f"{path}: {found}") if isinstance(found, InputError) else found
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _first_problem(error: ValidationError) -> str:
    first, *others = error.errors(include_url=False)
    key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"]).lstrip(".")
    message = first["msg"].removeprefix("Value error, ")
    problem = f"{key} is missing" if first["type"] == "missing" else f"{key}: {message}".removeprefix(": ")
    return f"{problem} (and {len(others):,} more)" if others else problem
