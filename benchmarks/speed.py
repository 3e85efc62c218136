"""Speed beside sumy's LexRank, as whole processes with start-up included and nothing cached but the disk.

python -m benchmarks.speed DATA [PART ...]

The parts are peer, scale, loaded, start, methods, formats, readers and llm; all run by default. Use a quiet machine.
`loaded` also gives the GPU's figures where there is one.
"""

import json
import lzma
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

Record = dict[str, Any]
BUGBRIEF = str(Path(sys.executable).with_name("bugbrief"))
LONG = 21  # The fewest posts that a test thread has.


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes} MB"


def cost(*command: str | Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss // 1024)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        keyed = [json.loads(line) for line in (data / "threads" / "keyed.jsonl").read_bytes().splitlines()]
        with lzma.open(data / "threads" / "long.jsonl.xz") as lines:
            others = [thread for thread in map(json.loads, lines) if len(thread["comments"]) >= LONG]
        self.threads: list[Record] = keyed + others[:: len(others) // len(keyed)][: len(keyed)]
        self.median = sorted(keyed, key=lambda thread: len(json.dumps(thread)))[len(keyed) // 2]

    def file(self, name: str, threads: Iterable[Record]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        path.write_text("\n".join(map(json.dumps, threads)))
        return path

    def joined(self, size: int) -> Record:
        """One thread of real GitHub comments."""
        threads = [thread for thread in self.threads if thread["tracker"] == "github"]
        comments = islice((comment for thread in threads for comment in thread["comments"]), size + 1)
        return threads[0] | {"comments": [comment | {"number": at} for at, comment in enumerate(comments)]}

    def summarize(self, path: Path, *options: str) -> Cost:
        return cost(BUGBRIEF, "summarize", path, "--device", "cpu", "--format", "json", *options)

    def peer(self) -> None:
        jobs = {f"{len(self.threads)} long threads": self.threads, "One thread of 1,000 comments": [self.joined(1000)]}
        for name, threads in jobs.items():
            path = self.file("job", threads)
            ours, theirs = self.summarize(path), cost(sys.executable, "-m", "benchmarks.peer", path)
            row(name, ours, f"sumy {theirs}", f"{theirs.seconds / ours.seconds:.1f}×")

    def scale(self) -> None:
        small, large = (self.summarize(self.file("job", [self.joined(size)])) for size in (250, 2500))
        row("250 and 2,500 comments", small, large, f"{large.seconds / small.seconds:.1f}× the time")

    def loaded(self) -> None:
        import torch

        from summarizer import Request, Summarizer, Thread

        def seconds(engine: Summarizer, threads: Sequence[Record]) -> float:
            requests = [Request(Thread.model_validate(thread)) for thread in threads]
            start = time.perf_counter()
            list(engine.summarize(requests))
            return time.perf_counter() - start

        engine = Summarizer("cpu")
        seconds(engine, self.threads[-3:])
        first, *updates = (seconds(engine, [self.joined(size)]) for size in range(200, 206))
        again = median(updates)
        row("200 comments, then one more", f"{first:.2f} s", f"{again:.2f} s", f"{first / again:.1f}×")
        engine = Summarizer("cpu")
        engine.load()
        row("Median test thread", f"{median(seconds(engine, [one]) for one in self.threads[:80]):.2f} s")
        if torch.cuda.is_available():
            engine = Summarizer("cuda")
            seconds(engine, self.threads[-3:])
            rate = len(self.threads) / seconds(engine, self.threads)
            row(torch.cuda.get_device_name(), f"{rate:.0f} long threads a second in one process")
            whole = cost(BUGBRIEF, "summarize", self.data / "threads" / "long.jsonl.xz", "--device", "cuda")
            row(torch.cuda.get_device_name(), f"long.jsonl.xz with all workers, start-up included: {whole}")

    def start(self) -> None:
        (self.scratch / "threads").mkdir()
        config = self.scratch / "bot.toml"
        config.write_text('dry_run = false\n[[tracker]]\nkind = "folder"\nurl = "threads"\n')
        for words in (["--help"], ["run", "--once", "--config", config], ["status", "--config", config]):
            row(f"`{words[0]}`", sorted(cost(BUGBRIEF, *words) for _ in range(5))[2])

    def methods(self) -> None:
        self._each("--method", ["brief", "bugsum", "holirank"])

    def formats(self) -> None:
        self._each("--format", ["text", "markdown", "html"])

    def _each(self, option: str, values: list[str]) -> None:
        paths = self.file("small", [self.median]), self.file("large", [self.joined(1000)])
        for value in values:
            row(f"`{option} {value}`", *(self.summarize(path, option, value) for path in paths))

    def llm(self) -> None:
        from tests.servers.llm import Endpoint, by_cues

        def slowly(prompt: str) -> object:
            time.sleep(2)
            return by_cues(prompt)  # type: ignore[no-untyped-call]

        with Endpoint() as endpoint:  # type: ignore[no-untyped-call]
            endpoint.model = slowly
            taken = self.summarize(
                self.file("job", self.threads[:100]), "--llm-url", endpoint.url, "--llm-model", "any"
            )
            row("100 long threads, at 2 s an answer", taken, f"{len(endpoint.requests)} requests")

    def readers(self) -> None:
        from connectors.files import read_threads

        plain = self.file("many", self.threads)
        (self.scratch / "many.json").write_text(json.dumps(self.threads), encoding="utf-16")
        samples = [self.data / "threads" / "short.jsonl.xz", self.data / "samples" / "bugzilla-show_bug.xml"]
        for path in (self.file("one", [self.median]), plain, self.scratch / "many.json", *samples):
            start = time.perf_counter()
            comments = sum(len(thread.comments) for thread in read_threads(path))
            row(f"Reading `{path.name}`", f"{comments:,} comments", f"{time.perf_counter() - start:.3f} s")


def main(data: str, *parts: str) -> None:
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(data), Path(scratch))
        for name in parts or ("peer", "scale", "start", "methods", "formats", "readers", "llm", "loaded"):
            part: Callable[[], None] = getattr(bench, name)
            part()


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
