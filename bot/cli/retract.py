"""`bugbrief retract`"""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigOption, LiveOption
from bot.cli.session import begin, chosen, span, working
from summarizer.errors import InputError


def retract(
    project: Annotated[str, typer.Argument(metavar="PROJECT", help="A project of the config.")],
    config: ConfigOption = DEFAULT_CONFIG,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Read all reports changed within this time, such as 90d, instead of searching."
        ),
    ] = None,
    live: LiveOption = False,
) -> None:
    """Withdraw the bot's summaries from a project. A dry run only lists them."""
    from bot.admin.retraction import Retraction
    from bot.run.service import raise_all
    from bot.store.overview import Overview, open_to_read

    within, settings = span(since) if since else None, begin(config, live=live)
    with working(settings) as workers:
        jobs = [Retraction(worker, name) for worker, name in chosen(workers, project)]
        if any(job.worker is not jobs[0].worker for job in jobs):
            fix = "Use a copy of the config that has one of them."
            raise InputError(f"Several trackers have a project {jobs[0].project}. {fix}")
        # A dry run works on a database in memory, yet must list what a real one would withdraw.
        with open_to_read(settings.database) as database:
            for job in jobs:
                job.run(Overview(database, job.worker.tracker.settings.address), within)
                print(job.account(dry_run=settings.dry_run))
    raise_all([error for job in jobs for error in job.errors])
