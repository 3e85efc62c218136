"""Recount the model-judged readings that are kept in benchmarks/readings. They hold ids and offsets, and no text.

python -m benchmarks.judged [DATA]

With the data folder, the lines for SDS are also held against its gold summaries.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.output import figure, table
from summarizer.evaluation.corpora import read_corpora
from summarizer.evaluation.reports import Report

Record = dict[str, Any]
READINGS = Path(__file__).parent / "readings"


def records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def row(name: str, verdicts: Sequence[Record]) -> list[str]:
    columns = [[[one[field]] for one in verdicts] for field in ("misleads", "would_post", "answers")]
    columns += [[one[field] for one in verdicts] for field in ("lines", "marks")]
    return [name, *(f"{sum(map(sum, each))} of {sum(map(len, each))}: {figure(each)}" for each in columns)]


def holds_gold(span: Sequence[int], report: Report) -> bool:
    """Whether a line holds at least half of a gold sentence."""
    comment, start, end = span
    return any(
        2 * (min(end, one.start + len(one.text)) - max(start, one.start)) >= len(one.text) > 0
        for one in report.sentences
        if one.comment == comment and one.id in report.gold
    )


def sds(data: Path) -> list[Report]:
    return read_corpora(data / "corpora" / "bugsum" / "Dataset")["SDS"]


def main() -> None:
    for path in sorted(READINGS.glob("panel-*.jsonl")):
        panel = records(path)
        rows = []
        for system in sorted(set.intersection(*(set(one["verdicts"]) for one in panel))):
            verdicts = [one["verdicts"][system] for one in panel]
            unasked = [one for one in verdicts if one["unasked"]]
            rows += [row(system, verdicts), *[row(f"...its {len(unasked)} sure ones", unasked)] * (unasked != verdicts)]
        header = [f"{path.stem}, {len(panel)} threads", "Mislead", "Would post", "Answers", "Good lines", "Right marks"]
        print(table(header, rows), end="\n\n")
        if "requests" in panel[0]:
            cost = (mean(one[name] for one in panel) for name in ("requests", "prompt_tokens"))
            print("A mean thread: {:.2f} requests, {:,.0f} prompt tokens.\n".format(*cost))
    quoted = records(READINGS / "quoting.jsonl")
    broken, changed = (sum(one[name] for one in quoted) for name in ("broken", "meaning"))
    print(f"Quoting: of {len(quoted)} lines, {broken} are broken, and {changed} lost or reversed their meaning.")
    if sys.argv[1:]:
        lines = {one["id"]: one["lines"] for one in records(READINGS / "sds.jsonl")}
        gold = [[holds_gold(span, report) for span in lines[report.thread.id]] for report in sds(Path(sys.argv[1]))]
        print(f"SDS: {sum(map(sum, gold))} of {sum(map(len, gold))} lines hold a gold sentence: {figure(gold)}")


if __name__ == "__main__":
    main()
