"""Have a large language model say which unfenced lines are code or output.

python -m summarizer.training.paste_labels ask DATA FOLDER    writes FOLDER/BATCH/N.prompt.txt for more comments
python -m summarizer.training.paste_labels keep FOLDER        adds each N.answer.txt beside them to the labels
"""

import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from pydantic import BaseModel

from summarizer.text.parsing.lines import BodyLine, read_lines, unfenced
from summarizer.thread import Comment, Thread
from summarizer.training import prompt_files
from summarizer.training.examples import threads_in
from summarizer.training.keys import LABELS, read_records, write_records

PASTES = LABELS / "pastes.jsonl"

_COMMENTS = 1800
_PER_QUESTION = 15
_LINES = 14
_WIDTH = 110
_ROW = re.compile(r"^([a-z]):(.*)", re.M)
_TOLD = """Below are excerpts of comments on bug reports, with numbered lines. Long lines are cut short. Say which lines
are pasted: source code (its comments and lone keywords too), commands, prompts, configuration, diffs, tables, logs,
traces, error messages, or any other output of a program, even where that reads like a sentence.

All that a person wrote for people is not pasted, however short or odd: sentences and their wrapped ends, also those
that hold a name, path or a little code; list items; headings; greetings and names; form fields such as "Version: 2.1";
a link on a line of its own; a commit's message.

For each group, write its "=== tN " line (with the space), and then a row for each excerpt: its letter, a colon, and
its pasted lines, or nothing if it has none. Like this:

=== t1\x20
a: 3-7 9
b:
"""


class Pastes(BaseModel):
    """Some lines of one comment, each by the offset at which it starts."""

    id: str
    comment: int
    pasted: list[int] = []
    written: list[int] = []


def _known(labels: Path) -> list[Pastes]:
    return list(read_records(labels, Pastes)) if labels.exists() else []


def ask(data: Path, folder: Path, labels: Path = PASTES) -> None:
    """Each project has an equal share, since each has its own languages and tools."""
    chance, done = random.Random(0), {(one.id, one.comment) for one in _known(labels)}
    projects = defaultdict[str, list[tuple[Thread, Comment]]](list)
    for thread in threads_in(data, "wide", "long"):
        fresh = (one for one in thread.comments if (thread.id, one.number) not in done)
        projects[thread.id.rpartition("-")[0]] += ((thread, one) for one in fresh)
    each = (_excerpts(chance.sample(some, len(some)), chance) for some in projects.values())
    excerpts = list(islice(filter(None, chain.from_iterable(zip_longest(*each))), _COMMENTS))
    groups = (excerpts[at : at + _PER_QUESTION] for at in range(0, len(excerpts), _PER_QUESTION))
    prompt_files.write(_TOLD, (_question(str(at), group) for at, group in enumerate(groups)), folder)


def _excerpts(
    comments: list[tuple[Thread, Comment]], chance: random.Random
) -> Iterator[tuple[Thread, Comment, list[BodyLine]]]:
    """Around a line where prose and pasted text seem to meet with no gap."""
    for thread, comment in comments:
        own = unfenced(read_lines(comment.body, thread.markup, "alerts").lines)
        lines = [line for line, _ in own]
        if odd := [at for at, (line, row) in enumerate(own) if not row.after_gap and line.role != lines[at - 1].role]:
            start = max(0, chance.choice(odd) - _LINES // 2)
            yield thread, comment, lines[start : start + _LINES]


def _question(name: str, excerpts: list[tuple[Thread, Comment, list[BodyLine]]]) -> prompt_files.Question:
    rows, notes = [], {}
    for letter, (thread, comment, lines) in zip("abcdefghijklmnopqrstuvwxyz", excerpts, strict=False):
        notes[letter] = [thread.id, comment.number, [line.start for line in lines]]
        rows += [f"--- {letter}"]
        rows += (f"{at}|{' ' * min(line.indent, 8)}{line.text[:_WIDTH]}" for at, line in enumerate(lines, 1))
    return prompt_files.Question(name, "\n".join(rows), notes)


def keep(folder: Path, labels: Path = PASTES) -> None:
    kept = {(one.id, one.comment): one for one in _known(labels)}
    for asked, answer in prompt_files.answers(folder):
        for letter, row in (found for found in _ROW.findall(answer) if found[0] in asked):
            thread, comment, starts = asked[letter]
            runs = re.findall(r"(\d+)(?:-(\d+))?", row)
            pasted = [start for first, last in runs for start in starts[int(first) - 1 : int(last or first)]]
            written = [start for start in starts if start not in pasted]
            kept[thread, comment] = Pastes(id=thread, comment=comment, pasted=pasted, written=written)
    write_records(labels, kept.values())
    print(f"{len(kept)} comments have labels.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["ask", data, folder]:
            ask(Path(data), Path(folder))
        case ["keep", folder]:
            keep(Path(folder))
        case _:
            sys.exit(__doc__)
