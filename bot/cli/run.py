"""`bugbrief run`"""

from contextlib import ExitStack
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigOption, LiveOption
from bot.cli.session import begin, working


def run(
    config: ConfigOption = DEFAULT_CONFIG,
    once: Annotated[bool, typer.Option("--once", help="Make one full pass and exit, for cron and CI.")] = False,
    live: LiveOption = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Also log why a report got no write.")] = False,
) -> None:
    """Run the bot: post summaries, keep them current and answer commands."""
    from bot.run import service

    settings = begin(config, verbose=verbose, live=live)
    with working(settings) as workers, ExitStack() as stack:
        if settings.metrics and not once:
            from bot.admin.monitoring import Monitor, listening

            stack.enter_context(listening(Monitor(workers, settings.poll_every), *settings.metrics))
        if once:
            service.run_once(workers)
        else:
            service.serve(workers, settings.poll_every, workers[0].stop)
