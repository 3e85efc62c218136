"""The options and choices that several files of the command line share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_CONFIG = Path("bot.toml")
ConfigOption = Annotated[Path, typer.Option(metavar="FILE", help="The config file.")]
LiveOption = Annotated[bool, typer.Option("--live", help="Write for real, though the config has dry_run on.")]
Format = Literal["text", "markdown", "json", "html"]
LlmUrlOption = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint, such as http://localhost:11434/v1.")
]
LlmModelOption = Annotated[str | None, typer.Option(metavar="NAME", help="The language model to use there.")]
LlmTokenOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The environment variable that holds that endpoint's API key.")
]
