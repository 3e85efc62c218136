"""`bugbrief login`: the one step that needs a person and a browser."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from summarizer.errors import InputError


class Kind(StrEnum):
    LAUNCHPAD = "launchpad"


def login(
    tracker: Annotated[Kind, typer.Argument(help="Only Launchpad needs this. The others take a token.")],
    file: Annotated[Path, typer.Option(help="Where to save the credentials.")] = Path("launchpad.credentials"),
    url: Annotated[str, typer.Option(help="The Launchpad site.")] = "https://launchpad.net",
    private: Annotated[bool, typer.Option("--private", help="Ask for access to private bugs too.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Authorize the bot's Launchpad account in a browser, and save its credentials."""
    from connectors.launchpad.credentials import authorize
    from connectors.launchpad.settings import api_root

    try:
        site = api_root(url)
    except ValueError as error:
        raise InputError(f"--url: {error}.") from None
    file = file.expanduser()
    if file.exists() and not force:
        raise InputError(f"{file} already exists. Add --force to replace it, or name another file with --file.")
    if file.is_dir() or not os.access(file.parent, os.W_OK):
        raise InputError(f"Cannot write {file}. Name a file in a folder that exists and that you may write to.")
    authorize(site, file, _have_visited, private=private)
    print(f"Saved {file}. Keep it secret, and name it as `credentials_file` in the [[tracker]] table of bot.toml.")


def _have_visited(page: str) -> None:
    print(f"Open this page on any machine, signed in as the bot's account, and allow access:\n\n  {page}\n")
    print("Then press Enter.")
    sys.stdin.readline()
