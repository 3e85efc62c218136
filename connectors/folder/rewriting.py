"""Changes one record of a thread file, and leaves the rest as its owner saved it."""

import io
import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

_LOCK_SECONDS = 30


def locked(path: Path) -> BaseFileLock:
    """The lock that every writer in the file's folder takes. Entering it may raise `TimeoutError`."""
    return FileLock(path.resolve().with_name(".bugbrief.lock"), timeout=_LOCK_SECONDS)


def with_record(data: bytes, position: int, record: dict[str, Any], *, lines: bool) -> bytes:
    """The file with one record replaced, in the same encoding, line endings and indentation."""
    encoding = json.detect_encoding(data)
    text = data.decode(encoding, "surrogateescape")
    changed = _in_lines(text, position, record) if lines else _in_document(text, position, record)
    return changed.encode(encoding, "surrogateescape")


def replace_if_unchanged(path: Path, old: bytes, new: bytes) -> bool:
    """Swap in `new` in one step, unless someone has changed the file since it held `old`. Needs the lock."""
    path = path.resolve()
    draft = path.with_name(".bugbrief.tmp")
    draft.unlink(missing_ok=True)  # Left by a process that was killed.
    try:
        with draft.open("xb") as stream:
            shutil.copymode(path, draft)
            stream.write(new)
            stream.flush()
            os.fsync(stream.fileno())
        # Comparing a large file takes a while, so a last look at its time covers that too.
        changed = path.stat().st_ctime_ns
        if path.read_bytes() != old or path.stat().st_ctime_ns != changed:
            return False
        draft.replace(path)
        return True
    finally:
        draft.unlink(missing_ok=True)


def _in_lines(text: str, position: int, record: dict[str, Any]) -> str:
    lines = io.StringIO(text, newline="").readlines()
    index = [index for index, line in enumerate(lines) if line.strip()][position]
    lines[index] = _dump(record, None) + _ending(lines[index])
    return "".join(lines)


def _in_document(text: str, position: int, record: dict[str, Any]) -> str:
    document = json.loads(text)
    if isinstance(document, list):
        document[position] = record
    else:
        document = record
    indented = re.search(r"(\r?\n)([ \t]*)", text.strip())
    newline, indent = indented.groups() if indented else ("\n", None)
    return _dump(document, indent).replace("\n", newline) + _ending(text)


def _dump(value: object, indent: str | None) -> str:
    # Half of a surrogate pair can be written only as the escape that it came from.
    return json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="backslashreplace").decode()


def _ending(text: str) -> str:
    return text[len(text.rstrip()) :]
