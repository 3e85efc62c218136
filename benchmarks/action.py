"""Take the Action's steps with the real pip, on the tests' local GitHub, and measure what each run restores.

python -m benchmarks.action [--reader llm]

It downloads every dependency. TORCH_INDEX names another index for torch. Exits with 1 if a run goes wrong, or an idle
one restores too much.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.output import table
from summarizer.thread import Thread
from tests.deploy.runner import MOST_IDLE_MEGABYTES, ROOT, Runner
from tests.servers.github import GitHubServer
from tests.servers.llm import Endpoint


def _story(server: GitHubServer) -> Iterator[tuple[str, list[str]]]:
    """Bring the tracker to the state before each run, and yield its name and the writes that it should make."""
    server.advance(hours=-2)
    report = server.load(Thread.model_validate_json((ROOT / "examples/threads/quillpad-2817.json").read_bytes()))
    server.comment(report, "ana", "/summarize")
    yield "From an empty cache, with a summary to make", ["post", "react"]
    yield "The next run, which reads that summary", []
    yield "An idle run", []
    server.comment(report, "ana", "/summarize help")
    yield "From a warm cache, with a summary to make", ["edit", "react"]


def _measure(reader: str) -> Iterator[list[object]]:
    with GitHubServer() as server, Endpoint() as endpoint, TemporaryDirectory() as folder:
        action = Runner(Path(folder), server, sys.executable)
        inputs = {"llm_url": endpoint.url, "llm_model": "local"} if reader == "llm" else {}
        for label, expected in _story(server):
            server.writes.clear()
            run = action(live="true", **inputs)
            restored = sum(run.restored.values())
            if not run.ok or [write.kind for write in server.writes] != expected:
                sys.exit(f"{label} did not make the writes {expected}:\n{run.log}")
            if not expected and restored >= MOST_IDLE_MEGABYTES:
                sys.exit(f"{label} restored {restored:.0f} MB.")
            if reader == "llm" and any(action.temp.glob("bugbrief/*/lib/*/site-packages/torch")):
                sys.exit(f"{label} has torch.")
            yield [reader, label, ", ".join(run.installed), ", ".join(run.restored), f"{restored:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader", choices=["builtin", "llm"], action="append")
    rows = [row for reader in parser.parse_args().reader or ["builtin", "llm"] for row in _measure(reader)]
    print(table(["Reader", "Run", "Installed", "Restored", "MB restored, unpacked"], rows))


if __name__ == "__main__":
    main()
