"""SIGKILL for real `bugbrief run` processes that serve every local tracker. Exits with 1 on a loss or a duplicate.

python -m benchmarks.kills [--kills 100] [--seed 1]
BUGBRIEF_POSTGRES=postgresql:// pg_virtualenv -t python -m benchmarks.kills --postgres --processes 3
"""

import argparse
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from sqlalchemy import make_url

from tests.bot.databases import NO_POSTGRES, POSTGRES, scratch_postgres
from tests.bot.faults.kills import Kills
from tests.bot.faults.story import BrokenPromise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.postgres and not POSTGRES:
        parser.error(f"--postgres {NO_POSTGRES}")
    database = scratch_postgres() if arguments.postgres else nullcontext(make_url("sqlite:///bugbrief.db"))
    with database as url, tempfile.TemporaryDirectory() as folder:
        try:
            counts = Kills(Path(folder), url, arguments.processes, arguments.seed).run(arguments.kills)
        except BrokenPromise as error:
            sys.exit(str(error))
    print("Nothing lost, nothing twice.", ", ".join(f"{key} {n:,}" for key, n in sorted(counts.items())))


if __name__ == "__main__":
    main()
