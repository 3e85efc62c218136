"""What the commands that take a bot.toml share: the config, the logs, the workers and a gentle stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import typer

from summarizer.errors import InputError

if TYPE_CHECKING:
    from datetime import timedelta

    from bot.config.load import Config, Tracker
    from bot.run.worker import Worker
    from summarizer.engine import Summarizer
    from summarizer.readers.llm.ledger import Ledger
    from summarizer.readers.llm.settings import Llm
    from summarizer.summary import Device


def begin(path: Path, *, verbose: bool = False, live: bool = False) -> "Config":
    """Read the config, and log as it says."""
    from bot import logs
    from bot.config.load import load_config

    config = load_config(path)
    config = replace(config, dry_run=config.dry_run and not live)
    logs.configure(verbose=verbose, dry_run=config.dry_run, as_json=config.json_logs)
    if not config.trackers:
        raise InputError(f"{path} names no tracker. Add a [[tracker]] table, as docs/configuration.md shows.")
    return config


def engine_for(tracker: "Tracker", ledger: "Ledger | None" = None) -> "Summarizer":
    """Trackers with the same settings share one, and so one model in memory or one queue for the endpoint."""
    if tracker.llm:
        return _engine("auto", None, tracker.llm, ledger)
    return _engine(tracker.summary.device, str(tracker.summary.encoder) if tracker.summary.encoder else None)


@contextmanager
def working(config: "Config", *, quiet: bool = False) -> Iterator[list["Worker"]]:
    """The trackers' workers, which SIGTERM and Ctrl-C stop after the write in hand. `quiet` hides a dry run's."""
    import structlog

    from bot.run.service import open_workers

    if config.dry_run:
        structlog.get_logger(__name__).info("nothing is written until you add --live or set dry_run = false")
    stop = Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: _stop_gently(stop, number))
    unshown: list[OSError] = []

    def show(text: str) -> None:
        """A dry run is of no use once its reader has gone, as `head` does."""
        try:
            typer.echo(text)
        except OSError as error:
            unshown.append(error)
            stop.set()

    with open_workers(config, stop, (lambda _: None) if quiet else show, engine_for) as workers:
        yield workers
    if unshown:
        raise unshown[0]


def chosen(workers: list["Worker"], name: str | None) -> list[tuple["Worker", str]]:
    """The projects of that name or pattern, or all of them, each with its worker."""
    serving = [worker for worker in workers if name is None or worker.tracker.settings.covers(name.strip())]
    if found := [(worker, each) for worker in serving for each in _projects(worker, name and name.strip().lower())]:
        return found
    entries = ", ".join(entry for worker in workers for entry in worker.tracker.settings.projects)
    raise InputError(f"The config has no project{f' {name}' if name else ''}. It lists {entries}.")


def _projects(worker: "Worker", name: str | None) -> list[str]:
    from connectors.registry import projects_in

    settings = worker.tracker.settings
    if named := [each for each in settings.named if each.lower() == name]:
        return named
    found = (
        project
        for entry in settings.projects
        for project in ([entry] if entry in settings.named else projects_in(entry, settings, worker.connected()))
        if name in (None, entry.lower(), project.lower())
    )
    return list(dict.fromkeys(found))


def span(since: str) -> "timedelta":
    """The value of `--since`."""
    from pydantic import TypeAdapter, ValidationError

    from bot.config.settings import Period

    try:
        return TypeAdapter(Period).validate_python(since)
    except ValidationError:
        raise InputError("--since: write a number and a unit, such as 12h, 90d or 52w.") from None


@cache
def _engine(
    device: "Device", encoder: str | None, llm: "Llm | None" = None, ledger: "Ledger | None" = None
) -> "Summarizer":
    from summarizer.engine import Summarizer

    return Summarizer(device, encoder, llm, ledger)


def _stop_gently(stop: Event, number: int) -> None:
    """The first signal lets the write in hand finish. A second one ends the process at once."""
    signal.signal(number, signal.SIG_DFL)
    stop.set()
