"""`bugbrief summarize`: print summaries, and post nothing."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format
from summarizer.errors import InputError
from summarizer.summary import DEFAULT_WORDS, Device, Method


def _percentage(text: str) -> float:
    try:
        percent = float(text.strip().removesuffix("%"))
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a number.") from None
    if not 0 < percent <= 100:
        raise typer.BadParameter(f"{text} must be above 0 and at most 100.")
    return percent


def summarize(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="A report's URL, a thread file, a folder of them, or - for a pipe."),
    ],
    output: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print each summary.")
    ] = "text",
    method: Annotated[Method | None, typer.Option(help="How to choose the lines.", show_default="brief")] = None,
    words: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most words to quote.", show_default=str(DEFAULT_WORDS))
    ] = None,
    percent: Annotated[
        float | None,
        typer.Option(parser=_percentage, metavar="N", help="Quote this share of the sentences and snippets instead."),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Say why each line was chosen, with its scores and the replies behind them."),
    ] = False,
    device: Annotated[Device | None, typer.Option(help="Where the model runs.", show_default="auto")] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="The most processes for a large job.", show_default="one a core, up to 8"
        ),
    ] = None,
    encoder: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A copy of the text encoder, to use instead of the hub's.")
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A bot.toml, for its trackers' credentials and its summary settings."),
    ] = None,
) -> None:
    """Print the summary of each report or thread file. Nothing is posted."""
    from bot.cli.printing import print_summaries
    from bot.cli.sources import Sources
    from bot.config.settings import SummarySettings

    if words and percent:
        raise InputError("--words and --percent are two ways to set the length. Give only one.")
    if explain and output == "markdown":
        raise InputError("Markdown is the comment as it is posted. Use --explain with --format text, json or html.")
    settings, trackers = SummarySettings(), []
    if config:
        from bot.config.load import load_config

        loaded = load_config(config)
        settings, trackers = loaded.summary, [tracker.settings for tracker in loaded.trackers]
    given = {"method": method, "max_words": words, "device": device, "encoder": encoder}
    settings = settings.model_copy(update={key: value for key, value in given.items() if value is not None})
    reader = Sources(trackers)
    print_summaries(reader.threads(sources), settings, output, percent=percent, workers=workers, explain=explain)
    raise typer.Exit(reader.exit_code)
