"""Have a large language model judge the lines and marks that the built-in reader puts forward.

python -m summarizer.training.judging ask DATA FOLDER [WEIGHTS]    writes prompts for the candidates with no verdict yet
python -m summarizer.training.judging keep FOLDER                  adds the answers beside them to the labels
python -m summarizer.training.judging fit DATA [WEIGHTS]           fits the verifier in the weights to the labels
"""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import islice
from pathlib import Path

from summarizer.brief.candidates import Candidate, Candidates
from summarizer.brief.replies import words_in
from summarizer.brief.tuning import Tuning
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.builtin.weights import SHIPPED
from summarizer.readers.llm.excerpt import excerpt_of
from summarizer.readers.reading import Reading
from summarizer.summary import Request, Section
from summarizer.text.discussion import Discussion
from summarizer.thread import Thread
from summarizer.training import prompt_files
from summarizer.training.brief import verify
from summarizer.training.keys import Span, read_records, write_records
from summarizer.training.labelling import cuts
from summarizer.training.picks import cut_short
from summarizer.training.verdicts import VERDICTS, Verdicts

_PER_SECTION: dict[Section, int] = {
    "problem": 3,
    "reproduction": 1,
    "cause": 2,
    "solution": 3,
    "status": 3,
    "disputed": 2,
}
_LEAST = 0.15
_LOOSE = Tuning(confirm=_LEAST, dispute=_LEAST, borne_out=0, doubt=_LEAST)
_GRADES = {"g": "good", "p": "poor", "m": "misleads", "y": True, "n": False}
_HEADINGS = {"solution": "fix or workaround", "reproduction": "how to reproduce"}
_FOR_A_REQUEST = {
    "problem": "what is asked for",
    "reproduction": "example",
    "cause": "background",
    "solution": "what can be done",
}


def ask(data: Path, folder: Path, weights: Path = SHIPPED, labels: Path = VERDICTS) -> None:
    reader, done = BuiltinReader("auto", None, weights), _kept(labels)
    questions = (question(reader, thread, cut, done.get((thread.id, cut))) for thread, cut in cuts(data))
    instructions = files("summarizer.training").joinpath("judge.txt").read_text("utf-8")
    prompt_files.write(instructions, filter(None, questions), folder)


def question(
    reader: BuiltinReader, thread: Thread, cut: int | None, done: Verdicts | None
) -> prompt_files.Question | None:
    [reading] = reader.read([request := Request(cut_short(thread, cut))])
    known = [one[:3] for one in [*done.lines, *done.marks]] if done else []
    found = {key: text for key, text in _candidates(reading, request) if key not in known}
    lines, marks = ([key for key in found if isinstance(key[2], bool) == is_line] for is_line in (True, False))
    named = {f"{letter}{at}": key for letter, keys in (("L", lines), ("M", marks)) for at, key in enumerate(keys, 1)}
    rows = [prompt_files.prompt_of(excerpt_of(request), request)[1], "Candidates:"]
    text = "\n".join([*rows, *(f"{name} {found[key]}" for name, key in named.items())])
    return prompt_files.Question(thread.id, text, {"id": thread.id, "cut": cut, "named": named}) if named else None


def _candidates(reading: Reading, request: Request) -> Iterator[tuple[tuple[object, ...], str]]:
    """The surest of each section, as they stand and as warnings, and the marks that they might get."""
    discussion, strict, loose = reading.discussion, *(Candidates(reading, request, each) for each in (Tuning(), _LOOSE))
    for section, count in _PER_SECTION.items():
        maker = loose if section == "disputed" else strict
        every = [(line, one) for one in reading.statements for line in maker.of([one]) if line.section == section]
        likely = sorted(
            (pair for pair in every if pair[0].confidence > _LEAST / 2), key=lambda pair: -pair[0].confidence
        )
        for line, statement in islice((pair for pair in likely if maker.allowed(pair[0])), count):
            span, quoted = _span(discussion, line.passage.units), _quoted(line)
            objection = f' ✗ "{line.objection.text}" (#{line.objection.comment})' if line.objection else ""
            yield (span, statement.section, section == "disputed"), f"[{_heading(line, reading)}] {quoted}{objection}"
            [found] = (each.assessment for each in loose.of([statement]))
            for stance in [*found.confirmed_by[:2], *found.disputed_by[:1]] * (
                section not in ("problem", "reproduction")
            ):
                source, sign = stance.link.source, "+" if stance.link.sign > 0 else "-"
                if words := words_in(stance.comment, discussion.units[source], discussion.thread):
                    says = f'is {"confirmed" if sign == "+" else "refuted"} by #{words.comment}: "{words.text}"'
                    yield (span, _span(discussion, range(source, source + 1)), sign), f"{quoted} {says}"


def _span(discussion: Discussion, units: range) -> Span:
    return (
        discussion.comment_of(units.start).number,
        discussion.units[units.start].start,
        discussion.units[units[-1]].end,
    )


def _quoted(line: Candidate) -> str:
    text, omitted = re.sub(r"\s*\n\s*", " ⏎ ", line.passage.quotation.text), line.passage.quotation.omitted
    return f'#{line.comment} "{text}"' + f" ({omitted} in the comment)" * bool(omitted)


def _heading(line: Candidate, reading: Reading) -> str:
    if line.certainty:
        return "what was decided" if line.certainty == "decided" else f"suggested {line.section}, not confirmed"
    return (_FOR_A_REQUEST if reading.topic == "request" else _HEADINGS).get(line.section, line.section)


def _kept(labels: Path) -> dict[tuple[str, int | None], Verdicts]:
    return {(one.id, one.cut): one for one in read_records(labels, Verdicts)} if labels.exists() else {}


def keep(folder: Path, labels: Path = VERDICTS) -> None:
    kept = _kept(labels)
    for asked, answer in prompt_files.answers(folder):
        lines, marks = (
            _graded(answer, pattern, asked["named"]) for pattern in (r"(L\d+) ([gpm])\b", r"(M\d+) ([yn])\b")
        )
        new = Verdicts.model_validate({"id": asked["id"], "cut": asked["cut"], "lines": lines, "marks": marks})
        old = kept.setdefault((new.id, new.cut), new)
        old.lines, old.marks = list(dict.fromkeys(old.lines + new.lines)), list(dict.fromkeys(old.marks + new.marks))
    write_records(labels, kept.values())
    print(f"{sum(len(one.lines) for one in kept.values())} lines of {len(kept)} examples have verdicts.")


def _graded(answer: str, pattern: str, named: Mapping[str, Sequence[object]]) -> list[tuple[object, ...]]:
    return [(*named[name], _GRADES[grade]) for name, grade in re.findall(pattern, answer) if name in named]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["ask", data, folder, *weights]:
            ask(Path(data), Path(folder), *map(Path, weights))
        case ["keep", folder]:
            keep(Path(folder))
        case ["fit", data, *weights]:
            verify(Path(weights[0]) if weights else SHIPPED, Path(data), "auto")
        case _:
            sys.exit(__doc__)
