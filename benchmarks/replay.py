"""How still a summary holds: real threads go to the whole bot on a local GitHub, one comment at a time.

python -m benchmarks.replay DATA [NAME] [THREADS]

NAME is a set in DATA/threads with an answer key, by default wide-test.
"""

import json
import logging
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.output import table
from bot import load_threads, logs
from bot.render.comment import cited
from summarizer import BugbriefError, Request, Summarizer, Summary, Thread
from tests.bot.harness import Bot
from tests.servers.github import GitHubServer

FIRST = 16  # The description and the replies that `min_comments` asks for.
FEWEST, MOST = 20, 70


class Recorder(Summarizer):
    last: tuple[Thread, Summary]

    def attempt(self, requests: Iterable[Request]) -> Iterator[Summary | BugbriefError]:
        for request in requests:
            [summary] = super().attempt([request])
            assert isinstance(summary, Summary)
            self.last = request.thread, summary
            yield summary


def replay(thread: Thread, engine: Recorder, counts: Counter[str]) -> Summary:
    """The summary at the end, with the comments numbered as in `thread`."""
    with GitHubServer() as tracker, TemporaryDirectory() as folder:  # type: ignore[no-untyped-call]
        bot = Bot(tracker, Path(folder), engine)
        bot.keys |= {"post_when": "always", "min_comments": 1, "quiet_for": "0"}
        tracker.advance(hours=1)
        report = tracker.load(thread.model_copy(update={"comments": thread.comments[:FIRST]}))
        bot.poll()
        seen, shown, dropped = engine.last[0].comments[-1].number, lines(engine.last[1]), set[tuple[int, str]]()
        for comment in thread.comments[FIRST:]:
            tracker.advance(minutes=1)
            tracker.comment(report, comment.author, comment.body, name=comment.name, role=comment.role, bot=comment.bot)
            counts["comments"] += 1
            if not bot.poll():
                continue
            now, summary = engine.last
            counts["writes"] += 1
            counts["new"] += any(max(cited(each.body, now), default=0) > seen for each in tracker.bot_comments(report))
            back = (item for item in summary.items if (item.comment, item.text) in dropped - shown)
            counts["returns"] += sum(max(0, 0, *item.confirmed_by, *item.disputed_by) <= seen for item in back)
            seen, dropped, shown = now.comments[-1].number, dropped | shown, lines(summary)
        bot.restart()
    now, summary = engine.last
    number = {ours.number: theirs.number for ours, theirs in zip(now.comments, thread.comments, strict=True)}
    items = (item.model_copy(update={"comment": number[item.comment]}) for item in summary.items)
    return Summary(id=thread.id, items=tuple(items))


def lines(summary: Summary) -> set[tuple[int, str]]:
    return {(item.comment, item.text) for item in summary.items}


def scores(data: Path, name: str, threads: list[Thread], summaries: Iterable[Summary]) -> dict[str, float]:
    ids = {thread.id for thread in threads}
    keys = [
        line
        for line in (data / "threads" / f"{name}.key.jsonl").read_text().splitlines()
        if json.loads(line)["id"] in ids
    ]
    contents = [[each.model_dump_json() for each in threads], keys, [each.model_dump_json() for each in summaries]]
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{at}.jsonl") for at in range(3)]
        for path, rows in zip(files, contents, strict=True):
            path.write_text("\n".join(rows))
        found: dict[str, float] = json.loads(
            subprocess.check_output([sys.executable, data / "score.py", *files, "--json"])
        )
    return found


def main(data: Path, name: str = "wide-test", size: str = "30") -> None:
    logs.configure()
    logging.disable(logging.INFO)
    keyed = {json.loads(line)["id"] for line in (data / "threads" / f"{name}.key.jsonl").read_text().splitlines()}
    pool = [
        thread.model_copy(update={"tracker": "github", "state": "open", "resolution": None, "events": ()})
        for thread in load_threads(data / "threads" / f"{name}.jsonl.xz")
        if thread.id in keyed and FEWEST <= len(thread.comments) <= MOST and thread.markup == "markdown"
    ]
    threads, engine, counts = random.Random(0).sample(pool, int(size)), Recorder(), Counter[str]()
    held = scores(data, name, threads, [replay(thread, engine, counts) for thread in threads])
    fresh = scores(data, name, threads, engine.summarize(map(Request, threads)))
    rows = [
        ["New comments that cause a write", f"{counts['writes']} of {counts['comments']}"],
        ["Writes that cite something new", f"{counts['new']} of {counts['writes']}"],
        ["Dropped lines that return with no new mark", f"{counts['returns']}"],
        *(
            [f"`{each}` at the end, and of a fresh summary", f"{held[each]:.3f}, {fresh[each]:.3f}"]
            for each in ("facts", "on_key")
        ),
    ]
    print(table([f"{size} threads of {name}", ""], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
