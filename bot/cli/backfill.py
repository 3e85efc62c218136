"""`bugbrief backfill`"""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigOption, LiveOption
from bot.cli.session import begin, chosen, span, working


def backfill(
    project: Annotated[str | None, typer.Argument(metavar="[PROJECT]", help="One project of the config.")] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only reports that changed within this time, such as 90d.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="At the hourly cap, wait and go on until all is done.")] = False,
    live: LiveOption = False,
) -> None:
    """Summarize older long reports, within the caps. Run it again to resume."""
    from bot.admin.backfill import Backfill
    from bot.run.service import raise_all

    within, settings = span(since) if since else None, begin(config, live=live)
    errors = []
    with working(settings) as workers:
        for worker, name in chosen(workers, project):
            job = Backfill(worker, name)
            # A running bot gets two polls in which to claim a free slot for a report that is active now.
            job.run(within, yield_for=2 * settings.poll_every if wait and not settings.dry_run else None)
            print(job.account(dry_run=settings.dry_run))
            errors += job.errors
    raise_all(errors)
