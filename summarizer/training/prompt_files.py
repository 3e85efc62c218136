"""Prompts as files, in batches that one conversation with a large language model can answer, and the answers back."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from summarizer.readers.llm.excerpt import Excerpt
from summarizer.readers.llm.prompt import whole_prompt
from summarizer.summary import Request

_BATCH_THREADS = 40
_FILE_CHARS = 88_000
_CHECK_WORD = re.compile(r"^Check word: \w+\n?", re.M)


class Question(NamedTuple):
    thread: str
    text: str
    notes: dict[str, Any]
    """What it takes to make sense of the answer, as JSON. The model does not see it."""


def prompt_of(excerpt: Excerpt, request: Request) -> tuple[str, str]:
    """The `llm` reader's instructions, and the thread as it shows it."""
    prompt = whole_prompt(excerpt, excerpt.entries, request)
    return _CHECK_WORD.sub("", prompt.system), _CHECK_WORD.sub("", prompt.user)


def write(instructions: str, questions: Iterable[Question], folder: Path) -> None:
    """As FOLDER/BATCH/N.prompt.txt. Whoever has read how a thread ends must not get it cut short too."""
    batches: list[dict[str, Question]] = []
    for question in questions:
        if len(question.text) <= _FILE_CHARS:
            free = [batch for batch in batches if len(batch) < _BATCH_THREADS and question.thread not in batch]
            batches += [{}] * (not free)
            (free or batches[-1:])[0][question.thread] = question
    for at, batch in enumerate(batches, 1):
        _write_batch(instructions, list(batch.values()), folder / f"{at:03}")


def _write_batch(instructions: str, batch: Sequence[Question], folder: Path) -> None:
    pages = [instructions]
    for at, question in enumerate(batch, 1):
        pages += [""] * (len(pages[-1]) + len(question.text) > _FILE_CHARS)
        pages[-1] += f"\n=== t{at}\n{question.text}\n"
    folder.mkdir(parents=True)
    folder.with_suffix(".json").write_text(json.dumps({f"t{at}": one.notes for at, one in enumerate(batch, 1)}))
    for at, page in enumerate(pages, 1):
        (folder / f"{at}.prompt.txt").write_text(page, "utf-8")


def answers(folder: Path) -> Iterator[tuple[dict[str, Any], str]]:
    """Each question's notes with its answer, from the files N.answer.txt beside the prompts."""
    for path in sorted(folder.glob("*/*.answer.txt")):
        notes = json.loads(path.parent.with_suffix(".json").read_text())
        for block in path.read_text("utf-8").split("=== ")[1:]:
            name, _, answer = block.partition(" ")
            if name in notes:
                yield notes[name], answer
