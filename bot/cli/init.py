"""`bugbrief init`: write a first config."""

import json
import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, LlmModelOption, LlmTokenOption, LlmUrlOption
from summarizer.errors import InputError

_LLM_OFFER = """
# A large language model picks far better lines than the built-in reader, and still adds no word of its own.
# With this table, the threads are sent to that OpenAI-compatible endpoint. See docs/llm.md.
# [llm]
#   url = "http://localhost:11434/v1"
#   model = "NAME"
#   token_env = "LLM_API_KEY"          # Only if the endpoint needs a key.
"""
_LLM_KEYS = """\
# context = 32768                      # The tokens that the server takes in one request.
# daily_tokens = 5000000               # No request is sent past this cap.
# send_restricted = false              # Also send private reports there.
"""


def init(
    url: Annotated[
        str, typer.Argument(metavar="URL", help="The address of a project or of one of its reports, or a folder.")
    ],
    config: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = DEFAULT_CONFIG,
    login: Annotated[
        str | None, typer.Option(metavar="NAME", help="The bot's account. Stock Bugzilla needs it.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help="github, bugzilla or launchpad, if the address does not tell.")
    ] = None,
    llm_url: LlmUrlOption = None,
    llm_model: LlmModelOption = None,
    llm_token_env: LlmTokenOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a commented bot.toml for one project, with dry run on."""
    from bot.cli.llm_flags import llm_from
    from connectors.projects import start_for

    if os.path.lexists(config) and not force:
        raise InputError(f"{config} already exists. Add --force to replace it, or name another file with --config.")
    llm = llm_from(None, llm_url, llm_model, llm_token_env)
    start = start_for(url, kind)
    keys = start.keys | ({"login": login} if login else {})
    table = [f"{key} = {_as_toml(value)}\n" for key, value in keys.items()]
    steps = [start.sign_in] if start.sign_in else []
    if start.needs_login and not login:
        table.append('# login = "summary-bot@example.org"  # The bot\'s account. Stock Bugzilla needs this.\n')
        steps.insert(0, f"# Set `login` in {config} to the e-mail address of the bot's account.")
    if llm:
        given = llm.model_dump(include={"url", "model", "token_env"}, exclude_none=True)
        table += ["\n[llm]\n", *(f"{key} = {_as_toml(value)}\n" for key, value in given.items()), _LLM_KEYS]
        steps += [f"export {llm.token_env}=...   # the API key for {llm.url}"] if llm.token_env else []
    else:
        table.append(_LLM_OFFER)
    try:
        config.write_text(files("bot.admin").joinpath("starter.toml").read_text("utf-8") + "".join(table), "utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {config}: {error.strerror}.") from None
    option = "" if config == DEFAULT_CONFIG else f" --config {shlex.quote(str(config))}"
    steps += [
        f"bugbrief check{option}   # tries everything, and writes nothing",
        f"bugbrief run --once{option}   # shows the comments; add --live to post them",
    ]
    print(f"Wrote {config}, with dry run on. Next:\n", *(f"  {step}" for step in steps), sep="\n")
    if not llm:
        print(f"\nThe built-in reader often misleads. With a GPU or an API key, fill in [llm] at the end of {config}.")


def _as_toml(value: str | list[str]) -> str:
    """JSON's strings and lists are TOML's, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
