"""One real `bugbrief run` process summarizes a stream of long reports on the local GitHub. Needs Linux.

python -m benchmarks.soak [--reports 10000] [--projects 200]

The engine is the tests' scripted one, so this measures the bot and not the model. Exits with 1 if a report gets
anything but one comment, or if memory grows by over 5% from the second tenth of the reports to the last.
"""

import argparse
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.bot.faults import processes
from tests.bot.harness import make_thread
from tests.servers.github import GitHubServer

WAVES = 10
MOST_GROWTH = 1.05


def footprint(pid: int) -> tuple[float, int]:
    """Resident megabytes, and open files."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024, len([*Path(f"/proc/{pid}/fd").iterdir()])


def soak(tracker: GitHubServer, config: Path, reports: int) -> list[float]:
    """File the reports in waves. Returns the memory after each."""
    config.write_text('dry_run = false\npoll_every = "20s"\n' + tracker.toml(max_new_per_hour=reports))
    thread, sizes, process, start = make_thread(), [], None, time.monotonic()
    print("| Reports | Resident MB | Open files | Seconds |\n| --- | --- | --- | --- |")
    for wave in range(1, WAVES + 1):
        while len(tracker.bugs) < reports * wave // WAVES:
            tracker.load(thread, tracker.projects[len(tracker.bugs) % len(tracker.projects)])
        process = process or processes.start(config, tracker.env)
        if not processes.wait_until(lambda: len(tracker.writes) >= len(tracker.bugs), [process], seconds=1800):
            sys.exit("The bot has stalled.")
        tracker.requests.clear()
        size, files = footprint(process.pid)
        sizes.append(size)
        print(f"| {len(tracker.bugs):,} | {size:.1f} | {files} | {time.monotonic() - start:.0f} |", flush=True)
    process.terminate()
    process.join()
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reports", type=int, default=10_000)
    parser.add_argument("--projects", type=int, default=200)
    arguments = parser.parse_args()
    with GitHubServer() as tracker, tempfile.TemporaryDirectory() as folder:
        tracker.projects = [f"acme/project-{number}" for number in range(arguments.projects)]
        sizes = soak(tracker, Path(folder, "bot.toml"), arguments.reports)
        print(f"The database has {Path(folder, 'bugbrief.db').stat().st_size / 2**20:.1f} MB.")
    if Counter(write.report for write in tracker.writes) != Counter(list(tracker.bugs)):
        sys.exit("Not every report got exactly one write.")
    if max(sizes) > sizes[1] * MOST_GROWTH:
        sys.exit("Memory is not flat.")


if __name__ == "__main__":
    main()
