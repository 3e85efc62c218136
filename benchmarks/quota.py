"""Count the requests of whole `bugbrief run --once` processes, on the tests' local trackers.

python -m benchmarks.quota

Exits with 1 if a target is missed, or a pass does not write as it should.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.output import table
from bot.config.load import load_config
from connectors import registry
from summarizer.thread import Thread
from tests.servers.bugzilla import BugzillaServer
from tests.servers.github import GitHubServer
from tests.servers.launchpad import LaunchpadServer
from tests.servers.loopback import HttpTracker

SERVERS = {"GitHub": GitHubServer, "Bugzilla": BugzillaServer, "Launchpad": LaunchpadServer}
TARGETS = {
    ("GitHub", "first"): 25,
    ("GitHub", "idle"): 2,
    ("GitHub", "update"): 8,
    ("Bugzilla", "idle"): 2,
    ("Launchpad", "idle"): 2,
}
"""GitHub's count against the quota, signing in included. The others' count after signing in."""
PASSES = {
    "first": "First pass over 500 reports, one of them long",
    "echo": "The next pass, which meets the bot's own comment",
    "idle": "Idle pass",
    "lull": "A new comment on a summarized report, before the lull",
    "update": "A report that was commented on and closed, after the lull",
}
WRITING = ("first", "update")
ORGANIZATION_PASSES = {
    "first": "First pass over 200 repositories, 7 of them active within lookback",
    "idle": "Idle pass over them",
    "comment": "A comment on a short report in one of them",
}
ORGANIZATION_TARGET = 10
"""For the idle pass."""

_EXAMPLE = Path(__file__).parents[1] / "examples" / "threads" / "quillpad-2817.json"


@dataclass(frozen=True)
class Cost:
    requests: int
    charged: int
    """Less GitHub's unchanged replies, which cost no quota."""
    signing_in: int
    writes: tuple[str, ...]

    def against_target(self, tracker: str) -> int:
        return self.charged if tracker == "GitHub" else self.requests - self.signing_in


def measure(name: str, run_once: Callable[[Path], object]) -> dict[str, Cost]:
    """The cost of each of `PASSES`. `run_once` is given the config."""
    with SERVERS[name]() as server, TemporaryDirectory() as folder, mock.patch.dict(os.environ, server.env):
        config = Path(folder, "bot.toml")
        costs = {
            label: _cost(server, config, run_once, keys) for label, keys in zip(PASSES, _story(server), strict=True)
        }
    for label, cost in costs.items():
        if bool(cost.writes) != (label in WRITING):
            made = ", ".join(cost.writes) or "no write"
            sys.exit(f'On {name}, the pass "{PASSES[label]}" made {made}, so its count is not that of such a pass.')
    return costs


def _story(server: HttpTracker) -> Iterator[dict[str, object]]:
    """Bring the tracker to the state before each pass, and yield the keys to run with."""
    short = _short()
    server.advance(hours=-1)
    for place in range(499):
        server.load(short, updated=server.now - timedelta(days=6) * (place + 1) / 500)
    report = server.load(_example())
    yield {}
    server.advance(minutes=10)
    yield {}
    server.advance(minutes=10)
    yield {}
    server.comment(report, "ana", "Same here.")
    server.advance(minutes=10)
    yield {"quiet_for": "2h"}
    server.comment(report, "ben", "Closing this.")
    # The outcome comes from the tracker's fields, so it is news whatever the reader makes of the thread.
    server.close(report)
    server.advance(minutes=10)
    yield {"repost_every": "0"}


def measure_action(run_once: Callable[[Path], object]) -> Cost:
    """The cost of an idle pass with the Actions token, which is a new one in each run."""
    with GitHubServer() as server, TemporaryDirectory() as folder:
        server.bot = "github-actions[bot]"
        server.advance(hours=-1)
        server.load(_short())
        for run in range(2):
            server.token = f"ghs_run{run}"
            server.tokens[server.token] = "installation"
            server.advance(minutes=10)
            with mock.patch.dict(os.environ, server.env):
                cost = _cost(server, Path(folder, "bot.toml"), run_once, {})
        return cost


def measure_organization(run_once: Callable[[Path], object], *, as_app: bool) -> dict[str, Cost]:
    """The cost of each of `ORGANIZATION_PASSES`. An App has a new token at each, which no stored ETag fits."""
    with GitHubServer() as server, TemporaryDirectory() as folder, mock.patch.dict(os.environ, server.env):
        keys = {"projects": ["acme/*"]} | (server.make_app(Path(folder)) if as_app else {})
        config, costs = Path(folder, "bot.toml"), {}
        short = _short()
        server.advance(hours=-1)
        server.projects.clear()
        reports = [server.load(short, f"acme/r{each}", server.now - timedelta(days=each + 0.5)) for each in range(200)]
        for label in ORGANIZATION_PASSES:
            if label == "comment":
                server.comment(reports[-1], "ana", "Same here.")
            server.advance(minutes=10)
            costs[label] = _cost(server, config, run_once, keys)
        return costs


def _example() -> Thread:
    return Thread.model_validate_json(_EXAMPLE.read_bytes()).model_copy(update={"state": "open", "resolution": None})


def _short() -> Thread:
    return _example().model_copy(update={"comments": _example().comments[:3]})


def _cost(server: HttpTracker, config: Path, run_once: Callable[[Path], object], keys: dict[str, object]) -> Cost:
    config.write_text("dry_run = false\n" + server.toml(post_when="always", **keys))
    server.requests.clear()
    registry.connect(load_config(config).trackers[0].settings)
    signing_in = len(server.requests)
    server.requests.clear()
    server.writes.clear()
    run_once(config)
    charged = sum(request.status != 304 for request in server.requests)
    return Cost(len(server.requests), charged, signing_in, tuple(write.kind for write in server.writes))


def _as_a_process(config: Path) -> None:
    command = [Path(sys.executable).with_name("bugbrief"), "run", "--once", "--config", config]
    if (result := subprocess.run(command, capture_output=True, text=True)).returncode:
        sys.exit(result.stderr)


def _measured() -> Iterator[tuple[str, str, Cost, int | None]]:
    for name in SERVERS:
        for label, cost in measure(name, _as_a_process).items():
            yield name, PASSES[label], cost, TARGETS.get((name, label))
    yield "GitHub", "Idle pass with a new token, as in the Action", measure_action(_as_a_process), None
    for as_app in (False, True):
        for label, cost in measure_organization(_as_a_process, as_app=as_app).items():
            target = ORGANIZATION_TARGET if label == "idle" else None
            yield "GitHub", ORGANIZATION_PASSES[label] + ", as an App" * as_app, cost, target


def main() -> None:
    rows, missed = [], False
    for name, what, cost, target in _measured():
        verdict = ""
        if target:
            missed |= (miss := cost.against_target(name) > target)
            verdict = f"≤ {target}: {'MISSED' if miss else 'met'}"
        rows.append([name, what, cost.requests, cost.charged, cost.signing_in, ", ".join(cost.writes), verdict])
    print(table(["Tracker", "Pass", "Requests", "Against quota", "Signing in", "Writes", "Target"], rows))
    sys.exit(missed)


if __name__ == "__main__":
    main()
