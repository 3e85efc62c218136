"""The seeded simulation of people and faults, on every local tracker. Exits with 1 at the first broken promise.

python -m benchmarks.simulation [--steps 10000] [--seed 1] [--tracker NAME] [--approvals] [--builtin]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import structlog

from summarizer.engine import Summarizer
from tests.bot.faults.simulation import Simulation
from tests.bot.faults.story import BrokenPromise
from tests.connectors.conftest import TRACKERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tracker", choices=TRACKERS, action="append")
    parser.add_argument("--approvals", action="store_true", help='Run under post_when = "approved".')
    parser.add_argument("--builtin", action="store_true", help="Use the built-in reader, not the scripted one.")
    arguments = parser.parse_args()
    structlog.configure(processors=[], logger_factory=structlog.ReturnLoggerFactory())
    engine = Summarizer("cpu") if arguments.builtin else None
    for name in arguments.tracker or TRACKERS:
        with TRACKERS[name]() as tracker, tempfile.TemporaryDirectory() as folder:
            try:
                counts = Simulation(
                    tracker, Path(folder), arguments.seed, approvals=arguments.approvals, engine=engine
                ).run(arguments.steps)
            except BrokenPromise as error:
                sys.exit(f"{name}: {error}")
        print(
            f"{name}: every promise kept.", ", ".join(f"{key} {n:,}" for key, n in sorted(counts.items())), flush=True
        )


if __name__ == "__main__":
    main()
