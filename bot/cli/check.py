"""`bugbrief check`"""

import logging

import typer

from bot.cli.failures import exit_code
from bot.cli.options import DEFAULT_CONFIG, ConfigOption
from bot.cli.session import begin, engine_for


def check(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Try the config, database, model, credentials and permissions. Nothing is written."""
    from bot.admin.checks import run_checks
    from bot.logs import redact

    settings = begin(config)
    # The rehearsal's pretended writes are counted, not told one by one.
    logging.getLogger("bot").setLevel(logging.WARNING)
    errors = []
    for finding in run_checks(settings, engine_for):
        errors += [finding.error] if finding.error else []
        print(redact(f"{finding.mark:<6}{finding.topic:<13}{finding.text}"))
    if errors:
        print("\nMend what is marked FAIL, then check again.")
        raise typer.Exit(exit_code(errors))
    advice = "`bugbrief run --once` shows the comments. Add --live, or set dry_run = false, to post them."
    print(f"\nReady. {advice if settings.dry_run else '`bugbrief run` will post.'}")
