"""Make a new reading for benchmarks/readings. docs/model.md has the whole method.

python -m benchmarks.panel answer THREADS URL MODEL > comments.jsonl    THREADS is a panel, or DATA for SDS
python -m benchmarks.panel builtin THREADS > builtin.jsonl                the built-in reader's, to judge beside them
python -m benchmarks.panel keep comments.jsonl [JUDGED ...] > benchmarks/readings/NAME.jsonl

Each JUDGED is a folder that the data's judge.py has made a sheet in, and that holds its verdicts.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks.judged import Record, records, sds
from bot import load_threads, render_markdown
from summarizer import BugbriefError, Llm, Request, Summarizer, Summary, Thread
from summarizer.readers.llm.ledger import MemoryLedger


class Recorder(MemoryLedger):
    last: Record

    def keep(self, thread: str, kept: dict[str, str]) -> None:
        self.last = json.loads([*kept.values()][-1]) if kept else {}


def shown(thread: Thread, summary: Summary) -> Record:
    quoted = [[summary.units[at] for at in item.reason.units] for item in summary.items]
    return {
        "id": thread.id,
        "comments": len(thread.comments),
        "lines": [[units[0].comment, units[0].start, units[-1].end] for units in quoted],
        "unasked": summary.sure,
        "text": render_markdown(thread, summary),
    }


def answered(thread: Thread, llm: Llm) -> Record:
    ledger = Recorder()
    [summary] = Summarizer(llm=llm, ledger=ledger).summarize([Request(thread, explain=True)])
    return shown(thread, summary) | {
        "requests": ledger.spent_today().requests,
        "prompt_tokens": ledger.spent_today().prompt_tokens,
        "answer": ledger.last,
    }


def answer(source: str, url: str, model: str) -> None:
    threads = [report.thread for report in sds(Path(source))] if Path(source).is_dir() else load_threads(source)
    failed = 0
    for thread in threads:
        try:
            print(json.dumps(answered(thread, Llm(url=url, model=model))))
        except BugbriefError as error:
            failed += 1
            print(f"{thread.id}: {error}", file=sys.stderr)
    sys.exit(bool(failed))


def builtin(source: str) -> None:
    threads = load_threads(source)
    for thread, summary in zip(
        threads, Summarizer().summarize(Request(each, explain=True) for each in threads), strict=True
    ):
        print(json.dumps(shown(thread, summary)))


def keep(comments: str, *judged: str) -> None:
    verdicts: dict[str, Record] = defaultdict(dict)
    for folder in map(Path, judged):
        sides = json.loads(Path(f"{folder}.sides.json").read_text())
        for one in records(folder / "verdicts.jsonl"):
            fields = {name: one[name] for name in ("misleads", "would_post", "answers", "lines", "marks")}
            system, unasked = sides[f"{one['id']} {one['side']}"]
            verdicts[one["id"]][system] = fields | {"unasked": unasked}
    for record in records(Path(comments)):
        del record["text"]
        print(json.dumps(record | ({"verdicts": dict(sorted(verdicts[record["id"]].items()))} if judged else {})))


if __name__ == "__main__":
    steps: dict[str, Callable[..., None]] = {"answer": answer, "builtin": builtin, "keep": keep}
    steps[sys.argv[1]](*sys.argv[2:]) if sys.argv[2:] and sys.argv[1] in steps else sys.exit(__doc__)
