"""`bugbrief summarize`: print summaries, and post nothing."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, LlmModelOption, LlmTokenOption, LlmUrlOption
from summarizer.errors import InputError
from summarizer.summary import DEFAULT_WORDS, Device, Method, ReaderName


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
    reader: Annotated[
        ReaderName | None, typer.Option(help="Who reads the thread.", show_default="llm if one is given, else builtin")
    ] = None,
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
    from bot.cli.llm_flags import llm_from
    from bot.cli.printing import print_summaries, summaries
    from bot.cli.sources import Sources
    from bot.config.settings import Policy, SummarySettings
    from bot.decide.request import Preview

    if words and percent:
        raise InputError("--words and --percent are two ways to set the length. Give only one.")
    if explain and output == "markdown":
        raise InputError("Markdown is the comment as it is posted. Use --explain with --format text, json or html.")
    loaded = None
    if config:
        from bot.config.load import load_config

        loaded = load_config(config)
    reader = reader or ("llm" if llm_url or llm_model else None)
    given = {"method": method, "reader": reader, "max_words": words, "device": device, "encoder": encoder}
    settings = loaded.summary if loaded else SummarySettings()
    settings = settings.model_copy(update={key: value for key, value in given.items() if value is not None})
    llm = settings.language_model(llm_from(loaded.llm if loaded else None, llm_url, llm_model, llm_token_env))
    preview = Preview(settings, llm.model if llm else None, loaded.policy if loaded else Policy(), bool(words))
    inputs = Sources(loaded.trackers if loaded else (), preview)
    # The page's slider follows the ranks of the explanation.
    reports = summaries(
        inputs.requests(sources),
        settings,
        llm,
        inputs.complain,
        percent=percent,
        workers=workers,
        explain=explain or output == "html",
    )
    print_summaries(reports, output, max_words=settings.max_words, explain=explain)
    raise typer.Exit(inputs.exit_code)
