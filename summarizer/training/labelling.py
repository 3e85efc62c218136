"""Have a large language model label threads: the `llm` reader's prompts go out as files, and its picks come back.

python -m summarizer.training.labelling ask DATA FOLDER    writes FOLDER/BATCH/N.prompt.txt for what has no label yet
python -m summarizer.training.labelling keep FOLDER        adds each N.answer.txt beside them to the labels
"""

import random
import re
import sys
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path

from summarizer.readers.llm.excerpt import excerpt_of
from summarizer.summary import Request
from summarizer.thread import Thread
from summarizer.training import prompt_files
from summarizer.training.examples import threads_in
from summarizer.training.keys import Span, read_records, write_records
from summarizer.training.picks import PICKS, Pick, Picks, cut_short

_FEWEST_COMMENTS = 13
_CUT_TWICE = 50
_JIRA_SHARE = 0.27  # Those threads are mostly patch review.
_ADDED = files("summarizer.training").joinpath("teacher.txt").read_text("utf-8")
_RUN = re.compile(r"(\d+)\.(\d+)(?:-(?:\1\.)?(\d+))?")


def cuts(data: Path) -> list[tuple[Thread, int | None]]:
    """Each thread whole and, where it was open for long enough, cut short. Those of wide-tune are not trained on."""
    chance, whole, cut = random.Random(0), [], []
    for name in ("wide", "long", "wide-tune"):
        for thread in threads_in(data, name):
            share = _JIRA_SHARE if (name, thread.tracker) == ("wide", "jira") else 1
            whole += [(thread, None)] * (chance.random() < share)
            if (most := _open_for(thread)) >= _FEWEST_COMMENTS and chance.random() < share:
                cut.append((thread, chance.randint(_FEWEST_COMMENTS, most)))
    # A summary may be asked for at any length.
    young = [thread for thread, _ in whole if thread.tracker != "jira" and _open_for(thread) >= _FEWEST_COMMENTS]
    early = [(thread, chance.randrange(2, _FEWEST_COMMENTS)) for thread in chance.sample(young, len(young) * 2 // 5)]
    mixed = chance.sample([*whole, *cut], len(whole) + len(cut))
    again = [(one, chance.randint(_FEWEST_COMMENTS, most)) for one in young if (most := _open_for(one)) >= _CUT_TWICE]
    return [*mixed, *early, *again]


def _open_for(thread: Thread) -> int:
    """The most comments that it is safe to take for an open report's, and that leave some out."""
    if thread.events:
        return sum(comment.created < thread.events[0].created for comment in thread.comments[:-2])
    return len(thread.comments) - 4 if thread.state == "open" else 2 * len(thread.comments) // 3


def ask(data: Path, folder: Path, labels: Path = PICKS) -> None:
    done = {(one.id, one.cut) for one in read_records(labels, Picks)} if labels.exists() else set()
    questions, instructions = [], ""
    for thread, cut in cuts(data):
        if (thread.id, cut) not in done:
            excerpt = excerpt_of(request := Request(cut_short(thread, cut)))
            (instructions, text), units = prompt_files.prompt_of(excerpt, request), excerpt.discussion.units
            spans = {entry.id: (units[entry.unit].start, units[entry.unit].end) for entry in excerpt.entries}
            questions.append(prompt_files.Question(thread.id, text, {"id": thread.id, "cut": cut, "spans": spans}))
    prompt_files.write(f"{instructions}\n{_ADDED}", questions, folder)


def keep(folder: Path, labels: Path = PICKS) -> None:
    kept = {(one.id, one.cut): one for one in read_records(labels, Picks)} if labels.exists() else {}
    for asked, answer in prompt_files.answers(folder):
        try:
            kept[asked["id"], asked["cut"]] = picks_of(answer, asked["id"], asked["cut"], asked["spans"])
        except ValueError as error:
            print(f"Left out {asked['id']}: {error}", file=sys.stderr)
    write_records(labels, kept.values())
    print(f"{len(kept)} examples have labels.")


def picks_of(answer: str, thread: str, cut: int | None, offsets: Mapping[str, tuple[int, int]]) -> Picks:
    """Passages that do not exist are passed over, but a row that makes no sense raises `ValueError`."""
    (topic, *flags), *rows = (row.split() for row in answer.splitlines() if row.strip())
    picks = Picks.model_validate({"id": thread, "cut": cut, "topic": topic, "unsolved": "unsolved" in flags})
    found: dict[str, list[object]] = {"lines": [], "also": [], "wrong": [], "judgments": []}
    for row in rows:
        spans = list(_spans(row, offsets))
        match row:
            case ["confirms" | "disputes" as says, _, *replies]:
                later = [one for one in spans[1:] if one[0] > spans[0][0]] if len(spans) == 1 + len(replies) else []
                found["judgments"] += [(spans[0], reply, "+" if says == "confirms" else "-") for reply in later]
            case ["wrong", section, *_]:
                found["wrong"] += [(section, span) for span in spans]
            case ["also", section, held, *_] | [section, held, *_]:
                pick = Pick.model_validate({"section": section, "held": held, "spans": spans})
                found["also" if row[0] == "also" else "lines"] += [pick] * bool(spans)
    return Picks.model_validate(picks.model_dump() | found)


def _spans(row: list[str], offsets: Mapping[str, tuple[int, int]]) -> Iterator[Span]:
    for run in filter(None, map(_RUN.fullmatch, row)):
        first, last = (offsets.get(f"{run[1]}.{at}") for at in (run[2], run[3] or run[2]))
        if first and last and first <= last:
            yield int(run[1]), first[0], last[1]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["ask", data, folder]:
            ask(Path(data), Path(folder))
        case ["keep", folder]:
            keep(Path(folder))
        case _:
            sys.exit(__doc__)
