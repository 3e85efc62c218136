"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import sys
import traceback
from contextlib import suppress
from typing import Annotated

import typer

from bot.cli import backfill, check, digest, evaluate, init, login, retract, review, run, status, summarize, train
from bot.cli.failures import complaint, exit_code
from summarizer.errors import BugbriefError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"bugbrief {version('bugbrief')}")
        raise typer.Exit


@app.callback()
def bugbrief(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Keep one short, sourced summary on each long bug report."""


for command in (
    summarize.summarize,
    digest.digest,
    init.init,
    login.login,
    check.check,
    run.run,
    review.review,
    status.status,
    backfill.backfill,
    retract.retract,
    train.train,
    evaluate.evaluate,
):
    app.command()(command)


def main() -> None:
    """Run a command. Exits with 2 on bad usage, config or input, and with 1 on a failure at run time."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe a legacy encoding, which lacks most of what threads hold.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    try:
        app()
    except Exception as error:
        from bot.logs import last_words

        last_words(complaint(error) if isinstance(error, BugbriefError | OSError) else traceback.format_exc())
        if isinstance(error, OSError):
            # On a full disk, Python would try the unwritten output again at exit, and fail with more noise.
            with suppress(OSError):
                sys.stdout.close()
        sys.exit(exit_code([error]))
