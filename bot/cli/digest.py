"""`bugbrief digest`: one overview of many long reports. It posts nothing."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, LlmModelOption, LlmTokenOption, LlmUrlOption
from bot.cli.reading import DeviceOption, EncoderOption, ReaderFlags, ReaderOption, WorkersOption, moment
from summarizer.errors import InputError


def digest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="Thread files, folders or reports' URLs. Without any, the config's projects."
        ),
    ] = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the digest.")] = "text",
    since: Annotated[
        str | None,
        typer.Option(
            metavar="DATE", help="Only reports that changed since then: 2024-03-01, or a time ago such as 7d."
        ),
    ] = None,
    project: Annotated[str | None, typer.Option(metavar="NAME", help="Only this project of the config.")] = None,
    min_comments: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="The fewest replies of a long report.", show_default="the config's, or 15"
        ),
    ] = None,
    include_restricted: Annotated[
        bool, typer.Option("--include-restricted", help="Also list reports that are not public.")
    ] = False,
    reader: ReaderOption = None,
    llm_url: LlmUrlOption = None,
    llm_model: LlmModelOption = None,
    llm_token_env: LlmTokenOption = None,
    device: DeviceOption = None,
    workers: WorkersOption = None,
    encoder: EncoderOption = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The config file.", show_default="bot.toml, without a SOURCE")
    ] = None,
) -> None:
    """List the long reports, grouped by what a maintainer can do about them. Nothing is posted."""
    from bot.cli.backlog import Backlog
    from bot.cli.printing import print_digest

    if sources and project:
        raise InputError("--project picks from the config's projects. Give either it or a SOURCE.")
    flags = ReaderFlags(reader, llm_url, llm_model, llm_token_env, device, encoder)
    date = None if since is None else moment(since)
    backlog = Backlog(flags, date, min_comments, include_restricted, workers, explain=output == "html")
    rows = backlog.of_sources(sources, config) if sources else backlog.of_projects(config, project)
    print_digest(rows, backlog.scope, output)
    raise typer.Exit(backlog.exit_code)
