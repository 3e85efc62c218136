"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys
import traceback

import typer

from bot.cli import backfill, check, evaluate, init, login, retract, run, status, summarize, train
from summarizer.errors import BugbriefError, InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def bugbrief() -> None:
    """Keep one short, sourced summary on each long bug report."""


for command in (
    summarize.summarize,
    init.init,
    login.login,
    check.check,
    run.run,
    status.status,
    backfill.backfill,
    retract.retract,
    train.train,
    evaluate.evaluate,
):
    app.command()(command)


def main() -> None:
    """Run a command. Exits with 2 on bad usage, config or input, and with 1 on a failure at run time."""
    try:
        app()
    except Exception as error:
        from bot.logs import last_words

        message = f"bugbrief: {error}" if isinstance(error, BugbriefError) else traceback.format_exc()
        last_words(message)
        sys.exit(2 if isinstance(error, InputError) else 1)
