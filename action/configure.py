"""Lay the Action's `llm-*` inputs into a config, and print the name of the install that its summaries need."""

import json
import os
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from bot.cli.failures import complaint
from bot.config.load import load_config
from summarizer.errors import InputError
from summarizer.readers.llm.settings import Llm

_TOKEN = "LLM_API_KEY"


def reader_for(path: Path) -> str:
    config = load_config(path)
    inputs = {key: os.environ.get(f"LLM_{key.upper()}", "").strip() for key in Llm.model_fields if key != "token_env"}
    given = {key: value for key, value in inputs.items() if value}
    has_token = bool(os.environ.get(_TOKEN))
    if given and config.llm:
        raise InputError("The config has an [llm] table. Of the llm inputs, give only llm-token with it.")
    if given or (has_token and not config.llm):
        if not given.keys() >= {"url", "model"}:
            raise InputError("The llm reader needs both of the inputs llm-url and llm-model.")
        lines = [_line(key, value) for key, value in given.items()] + [f'token_env = "{_TOKEN}"'] * has_token
        written = path.read_bytes()
        path.write_text("\n".join([written.decode(json.detect_encoding(written)), "[llm]", *lines, ""]), "utf-8")
        config = load_config(path)
    return "llm" if all(tracker.llm for tracker in config.trackers) else "builtin"


def _line(key: str, value: str) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False) if key in ('url', 'model') else value}"
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(line).keys() == {key}:
            return line
    raise InputError(
        f"The input llm-{key.replace('_', '-')}: write its value as in bot.toml. docs/llm.md has examples."
    )


if __name__ == "__main__":
    try:
        print(reader_for(Path(sys.argv[1])))
    except InputError as error:
        print(complaint(error), file=sys.stderr)
        sys.exit(2)
