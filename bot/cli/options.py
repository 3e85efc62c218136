"""The options and choices that several files of the command line share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_CONFIG = Path("bot.toml")
ConfigOption = Annotated[Path, typer.Option(metavar="FILE", help="The config file.")]
LiveOption = Annotated[bool, typer.Option("--live", help="Write for real, though the config has dry_run on.")]
Format = Literal["text", "markdown", "json", "html"]
