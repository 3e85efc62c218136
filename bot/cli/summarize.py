"""`bugbrief summarize`: print summaries, and post nothing."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, LlmModelOption, LlmTokenOption, LlmUrlOption
from bot.cli.reading import DeviceOption, EncoderOption, ReaderFlags, ReaderOption, WorkersOption, moment
from summarizer.errors import InputError
from summarizer.summary import DEFAULT_WORDS, Method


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
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only the news since then: 2024-03-01, or a time ago such as 7d.")
    ] = None,
    method: Annotated[Method | None, typer.Option(help="How to choose the lines.", show_default="brief")] = None,
    reader: ReaderOption = None,
    llm_url: LlmUrlOption = None,
    llm_model: LlmModelOption = None,
    llm_token_env: LlmTokenOption = None,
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
    device: DeviceOption = None,
    workers: WorkersOption = None,
    encoder: EncoderOption = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A bot.toml, for its trackers' credentials and its summary settings."),
    ] = None,
) -> None:
    """Print the summary of each report or thread file. Nothing is posted."""
    from bot.cli.printing import Complaints, print_summaries, summaries
    from bot.cli.sources import Sources
    from bot.config.settings import Policy, SummarySettings
    from bot.decide.request import Preview

    if words and percent:
        raise InputError("--words and --percent are two ways to set the length. Give only one.")
    if explain and output == "markdown":
        raise InputError("Markdown is the comment as it is posted. Use --explain with --format text, json or html.")
    if since is not None and explain and output == "text":
        raise InputError("--since prints only the news. Use it with --explain in --format json or html.")
    date, loaded = None if since is None else moment(since), None
    if config:
        from bot.config.load import load_config

        loaded = load_config(config)
    flags = ReaderFlags(reader, llm_url, llm_model, llm_token_env, device, encoder)
    settings, llm = flags.over(
        loaded.summary if loaded else SummarySettings(), loaded.llm if loaded else None, method=method, max_words=words
    )
    preview = Preview(settings, llm.model if llm else None, loaded.policy if loaded else Policy(), bool(words))
    complain = Complaints()
    inputs = Sources(loaded.trackers if loaded else (), preview, complain)
    # The page marks the news of whatever date its reader picks, and its slider follows the ranks of the explanation.
    reports = summaries(
        (replace(each, since=None if output == "html" else date) for each in inputs.requests(sources)),
        settings,
        llm,
        complain,
        percent=percent,
        workers=workers,
        explain=explain or output == "html",
    )
    print_summaries(reports, output, max_words=settings.max_words, explain=explain, since=date)
    raise typer.Exit(complain.exit_code)
