"""`brief` on keyed threads, with 95% intervals, beside sumy's LexRank.

python -m benchmarks.quality DATA [--tune] [--project NAME] [--weights FILE] [--set NAME=VALUE ...]

Choose settings with `--tune` only. wide-test is for reporting.
"""

import argparse
import runpy
from ast import literal_eval
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from benchmarks.output import figure, table
from benchmarks.peer import LexRank
from summarizer.brief.method import summarize
from summarizer.brief.tuning import Tuning
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.builtin.weights import SHIPPED
from summarizer.summary import Request
from summarizer.training.keys import read_keyed

Record = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", "--validation", action="store_true", help="score wide-tune")
    parser.add_argument("--project", default="", help="score only this project's threads")
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE", help="change fields of Tuning")
    given = parser.parse_args()
    tuning = Tuning(**{name: literal_eval(value) for name, value in (one.split("=") for one in given.set)})
    name = given.data / "threads" / ("wide-tune" if given.tune else "wide-test")
    keyed = read_keyed(name.with_suffix(".jsonl.xz"), name.with_suffix(".key.jsonl"))
    keyed = [(thread, key) for thread, key in keyed if thread.id.startswith(given.project)]
    scorer = runpy.run_path(str(given.data / "score.py"))
    measure: Callable[[Record, Record, list[Record]], Iterable[tuple[str, float]]] = scorer["measure"]
    readings = list(BuiltinReader("auto", None, given.weights).read(Request(thread) for thread, _ in keyed))
    peer = LexRank()
    columns = {
        "`brief`": [summarize(one, Request(one.discussion.thread), tuning).model_dump()["items"] for one in readings],
        "sumy's LexRank": [peer.summarize(thread.model_dump()) for thread, _ in keyed],
    }
    seen = [
        [
            list(measure(thread.model_dump(), key.model_dump(by_alias=True), items))
            for (thread, key), items in zip(keyed, summaries, strict=True)
        ]
        for summaries in columns.values()
    ]
    rows = [
        [f"`{metric}`", *(figure([[value for name, value in one if name == metric] for one in each]) for each in seen)]
        for metric in scorer["MEANING"]
    ]
    print(table([f"{len(keyed)} threads", *columns], rows))


if __name__ == "__main__":
    main()
