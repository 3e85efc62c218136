"""Read `bot.toml`. An error names the key and the fix, and never shows a value, which might be a secret."""

import json
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from difflib import get_close_matches
from itertools import permutations
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.config.settings import Policy, SummarySettings, TopLevel
from bot.logs import keep_secret, keep_secrets
from connectors.registry import KINDS
from connectors.settings import TrackerSettings
from summarizer.errors import InputError
from summarizer.readers.llm.settings import Llm

_Model = TypeVar("_Model", bound=BaseModel)

_HOMES: dict[str, Iterable[str]] = {
    "to the top of the file, above every table": TopLevel.model_fields,
    "under [summary]": SummarySettings.model_fields,
    "under [policy]": Policy.model_fields,
    "under [llm]": ("model", "context", "parallel", "daily_tokens", "send_restricted"),
}
_LIST = 'write a list, such as ["one", "two"]'
_FIXES = {
    "missing": "this key is required; add it",
    "bool_type": "write true or false, without quotes",
    "int_type": "write a whole number, without quotes",
    "tuple_type": _LIST,
    "frozen_set_type": _LIST,
    "list_type": "start each tracker with [[tracker]], in double brackets",
    "model_type": "write this as a table, with its name in single brackets",
}


@dataclass(frozen=True)
class Tracker:
    """One `[[tracker]]` table, with its overrides laid over `[summary]` and `[policy]`."""

    settings: TrackerSettings
    summary: SummarySettings
    policy: Policy
    llm: Llm | None = None
    """The language model, if it reads this tracker's reports."""


@dataclass(frozen=True)
class Config:
    database: URL
    dry_run: bool
    poll_every: timedelta
    summary: SummarySettings
    llm: Llm | None
    policy: Policy
    trackers: tuple[Tracker, ...]
    json_logs: bool
    metrics: tuple[str, int] | None
    """The address at which the service answers for its metrics and health."""


def load_config(path: Path) -> Config:
    """Read and check the file, and keep the tokens that it names out of the logs. Raises `InputError`."""
    data, folder = _read(path), path.absolute().parent
    try:
        top = _validate(TopLevel, data, folder)
        keep_secrets(top.llm or ())
        trackers = tuple(_tracker(table, data, top.llm, folder, place) for place, table in enumerate(top.tracker, 1))
        _refuse_repeats(trackers)
        database, json_logs = _database(top.database, folder), top.log_format == "json"
        metrics = (top.metrics_host, top.metrics_port) if top.metrics_port else None
        return Config(
            database, top.dry_run, top.poll_every, top.summary, top.llm, top.policy, trackers, json_logs, metrics
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        raw = path.read_bytes()
        return tomllib.loads(raw.decode(json.detect_encoding(raw)))
    except OSError as error:
        fix = "Write one with `bugbrief init URL`, or name the config file with --config."
        raise InputError(f"Cannot read {path}: {error.strerror}. {fix}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8 or UTF-16. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _tracker(
    table: Mapping[str, object], data: Mapping[str, Any], llm: Llm | None, folder: Path, place: int
) -> Tracker:
    where = f" in [[tracker]] number {place}"
    kind = KINDS.get(str(table.get("kind")))
    if kind is None:
        raise InputError(f"`kind`{where}: write one of {', '.join(KINDS)}.")
    summary = {key: table[key] for key in SummarySettings.model_fields if key in table}
    policy = {key: table[key] for key in Policy.model_fields if key in table}
    own = {key: value for key, value in table.items() if key not in summary and key not in policy}
    settings = _validate(kind, own, folder, where)
    if not settings.projects:
        raise InputError(f"`projects`{where}: name at least one project.")
    keep_secrets(settings)
    style = _validate(SummarySettings, data.get("summary", {}) | summary, folder, where)
    return Tracker(
        settings, style, _validate(Policy, data.get("policy", {}) | policy, folder, where), style.language_model(llm)
    )


def _validate(model: type[_Model], data: Mapping[str, object], folder: Path, where: str = "") -> _Model:
    try:
        return model.model_validate(data, context={"folder": folder})
    except ValidationError as error:
        raise InputError("\n".join(_explain(each, model.model_fields, where) for each in error.errors())) from None


def _explain(error: ErrorDetails, known: Iterable[str], where: str) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    if len(path) > 1 and path[0] in ("summary", "policy", "llm"):
        known = Llm.model_fields if path[0] == "llm" else known
        where = f" in [{path.pop(0)}]"
    if error["type"] == "extra_forbidden":
        fix = f"unknown key; {_hint(path[0], known)}"
    else:
        message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        fix = _FIXES.get(error["type"], message)
    subject = f"`{path[0]}`{where}" if path else where.removeprefix(" in ")
    return f"{subject}: {fix}" + ("" if fix.endswith((".", "?")) else ".")


def _hint(key: str, known: Iterable[str]) -> str:
    if key in ("summary", "policy"):
        return "write its keys straight into the [[tracker]] table"
    if key in ("api_key", "token", "key") and "token_env" in known:
        return "put the secret in an environment variable, and give its name as `token_env`"
    for home, keys in _HOMES.items():
        if key in keys:
            return f"move it {home}"
    if close := get_close_matches(key, [*known, *(each for keys in _HOMES.values() for each in keys)], n=1):
        return f"did you mean `{close[0]}`?"
    return "remove it (docs/configuration.md lists the keys)"


def _refuse_repeats(trackers: Sequence[Tracker]) -> None:
    """Two tables for one project would each keep a summary there."""
    seen: set[tuple[str, str]] = set()
    for tracker in trackers:
        for project in tracker.settings.projects:
            if (key := (tracker.settings.address, project.lower())) in seen:
                raise InputError(f"`projects`: {project} on {key[0]} is listed twice. Remove one.")
            seen.add(key)
    for wide, other in permutations((each.settings for each in trackers), 2):
        if wide.address == other.address and (shared := next(filter(wide.covers, other.projects), None)):
            raise InputError(f"`projects`: two tables cover {shared}. Add it to `exclude_projects` in the wider one.")


def _database(text: str, folder: Path) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InputError('`database`: write an SQLAlchemy URL, such as "sqlite:///bugbrief.db".') from None
    for password in (url.password or "", *url.normalized_query.get("password", ())):
        keep_secret(password)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return url.set(database=str(folder / Path(url.database).expanduser()))
    return url
