"""The keys of `bot.toml`, with their defaults. docs/configuration.md describes each."""

import re
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StrictInt

from connectors.settings import ConfigPath
from summarizer.errors import InputError
from summarizer.readers.llm.settings import Llm
from summarizer.summary import DEFAULT_WORDS, Device, Method, ReaderName

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_SPAN = r"(\d{1,12}(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) *"
_LONGEST = timedelta(days=36_500)


def _duration(value: object) -> timedelta:
    text = str(value).strip().lower()
    if text == "0":
        return timedelta()
    if not re.fullmatch(f"(?:{_SPAN})+", text):
        raise ValueError('write a number and a unit in quotes, such as "30s", "10m", "2h" or "7d"')
    seconds = sum(float(count) * _SECONDS[unit[0]] for count, unit in re.findall(_SPAN, text))
    # Any longer reaches back before the first bug tracker, and would overflow a date.
    return timedelta(seconds=min(seconds, _LONGEST.total_seconds()))


def _not_zero(span: timedelta) -> timedelta:
    if not span:
        raise ValueError('write a time above zero, such as "1m"')
    return span


def _folded(names: frozenset[str]) -> frozenset[str]:
    return frozenset(name.strip().lower() for name in names)


def _without_at(logins: frozenset[str]) -> frozenset[str]:
    return frozenset(login.lstrip("@~") for login in logins)


Duration = Annotated[timedelta, BeforeValidator(_duration)]
Period = Annotated[Duration, AfterValidator(_not_zero)]
Count = Annotated[StrictInt, Field(ge=0)]
Names = Annotated[frozenset[str], AfterValidator(_folded)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class SummarySettings(Table):
    """The `[summary]` table."""

    method: Method = "brief"
    reader: ReaderName | None = None
    """None is "llm" if there is an `[llm]` table, and otherwise "builtin"."""
    max_words: Annotated[StrictInt, Field(ge=20)] = DEFAULT_WORDS
    device: Device = "auto"
    encoder: ConfigPath | None = None
    docs_url: Annotated[str, Field(pattern="^https?://")] | None = None

    def language_model(self, llm: Llm | None) -> Llm | None:
        """`llm`, if it is the reader under these settings."""
        if self.reader == "llm" and llm is None:
            raise InputError(
                "The llm reader needs an [llm] table with `url` and `model`, or --llm-url and --llm-model."
            )
        if self.reader == "llm" and self.method != "brief":
            raise InputError(f"The llm reader serves the brief method, and {self.method} has no reader. Choose one.")
        return llm if self.reader != "builtin" and self.method == "brief" else None


class Policy(Table):
    """The `[policy]` table."""

    post_when: Literal["sure", "always", "approved"] = "sure"
    min_comments: Count = 15
    quiet_for: Duration = timedelta(minutes=10)
    lookback: Duration = timedelta(days=7)
    max_new_per_hour: Count = 10
    repost_every: Duration = timedelta(days=7)
    recheck_every: Period = timedelta(days=1)
    include_labels: Names = frozenset()
    exclude_labels: Names = frozenset()
    exclude_authors: Annotated[Names, AfterValidator(_without_at)] = frozenset()
    stale_labels: Names = frozenset({"stale", "lifecycle/stale", "lifecycle/rotten", "no-issue-activity"})
    pin_summary: StrictBool = False
    include_restricted: StrictBool = False
    maintainers: Annotated[Names, AfterValidator(_without_at)] = frozenset()
    commands_from: Literal["anyone", "reporter", "maintainers"] = "anyone"
    commands_per_person_hour: Count = 3
    commands_per_report_day: Count = 6
    commands_per_tracker_hour: Count = 30


class TopLevel(Table):
    """The whole file. A `[[tracker]]` table is checked later, once its `kind` says which keys it takes."""

    database: str = Field(default="sqlite:///bugbrief.db", repr=False)
    dry_run: StrictBool = True
    poll_every: Period = timedelta(minutes=1)
    log_format: Literal["text", "json"] = "text"
    metrics_port: Annotated[StrictInt, Field(ge=1, le=65_535)] | None = None
    metrics_host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    summary: SummarySettings = SummarySettings()
    llm: Llm | None = None
    policy: Policy = Policy()
    tracker: list[dict[str, object]] = Field(default_factory=list)
