"""`bugbrief run`"""

import signal
from functools import cache
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from summarizer.errors import InputError


def run(
    config: Annotated[Path, typer.Option(help="The config file.")] = Path("bot.toml"),
    once: Annotated[bool, typer.Option("--once", help="Make one full pass and exit, for cron and CI.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Also log why a report got no write.")] = False,
) -> None:
    """Run the bot: post summaries, keep them current and answer commands."""
    import structlog

    from bot import logs, service
    from bot.config import load_config
    from bot.settings import SummarySettings
    from summarizer.engine import Summarizer

    settings = load_config(config)
    logs.configure(verbose=verbose, dry_run=settings.dry_run)
    if not settings.trackers:
        raise InputError(f"{config} names no tracker. Add a [[tracker]] table, as docs/configuration.md shows.")
    if settings.dry_run:
        structlog.get_logger(__name__).info("nothing is written until you set dry_run = false")
    shared = cache(Summarizer)

    def engine_for(summary: SummarySettings) -> Summarizer:
        return shared(summary.device, str(summary.encoder) if summary.encoder else None)

    stop = Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: _stop_gently(stop, number))
    with service.open_workers(settings, stop, typer.echo, engine_for) as workers:
        if once:
            service.run_once(workers)
        else:
            service.serve(workers, settings.poll_every, stop)


def _stop_gently(stop: Event, number: int) -> None:
    """The first signal lets the write in hand finish. A second one ends the process at once."""
    signal.signal(number, signal.SIG_DFL)
    stop.set()
