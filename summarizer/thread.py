"""A bug report and its discussion, in the shape of a thread file."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from summarizer.dates import read_date

Markup = Literal["markdown", "plain", "html"]

_MARKUP: dict[str, Markup] = {"bugzilla": "plain", "launchpad": "plain", "stackoverflow": "html"}


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError(error) from None


def _whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, which no encoding can write and no tokenizer takes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _folded(keyword: object) -> object:
    return keyword.strip().lower() if isinstance(keyword, str) else keyword


_AnyCase = BeforeValidator(_folded)
_Id = Annotated[str, Field(coerce_numbers_to_str=True)]
Moment = Annotated[datetime, BeforeValidator(read_date), AfterValidator(_in_utc)]
_Text = Annotated[str, AfterValidator(_whole_characters)]
_Name = Annotated[_Id, AfterValidator(_whole_characters)]
_Role = Annotated[Literal["maintainer", "contributor"] | None, _AnyCase]


class Comment(BaseModel):
    """One post. Number 0 is the description."""

    model_config = ConfigDict(frozen=True)

    number: int = Field(ge=0)
    author: str
    created: Moment
    url: str
    body: _Text
    name: str | None = None
    known_as: str | None = None
    """Another name by which replies may address the author. It is never shown."""
    role: _Role = None
    bot: bool = False
    reactions: dict[str, int] = Field(default_factory=dict)
    id: _Id | None = None
    """The tracker's own id. Unlike a position, it outlives the deletion of earlier comments."""
    edited: Moment | None = None
    parent: int | None = None
    """On a Q&A site, the number of the question or answer under which this remark stands."""
    opted_out: bool = False
    """Its author asked not to be quoted. Its words are not sent to a language model either."""


class Event(BaseModel):
    """Something that the tracker itself records of a report. `fix_dropped` takes back a `fix_linked`."""

    model_config = ConfigDict(frozen=True)

    kind: Annotated[Literal["closed", "reopened", "duplicate", "fix_linked", "fix_merged", "fix_dropped"], _AnyCase]
    created: Moment
    actor: _Name | None = None
    role: _Role = None
    """That of whoever stands behind a linked fix, where the tracker tells."""
    reason: _Name | None = None
    ref: _Name | None = None
    """The commit, pull request, patch or other report, as the tracker writes it."""
    url: str | None = None


class Task(BaseModel):
    """How a report stands in one of several places that it affects, such as a release series."""

    model_config = ConfigDict(frozen=True)

    target: _Name
    status: _Name
    milestone: _Name | None = None


def _readable(model: type[BaseModel], entries: object) -> list[BaseModel]:
    """A thread file may hold anything under a key that is not documented, so what does not fit is passed over."""
    found = []
    for entry in entries if isinstance(entries, list | tuple) else ():
        with suppress(ValidationError):
            found.append(model.model_validate(entry))
    return found


class Thread(BaseModel):
    """A report with its visible comments, oldest first."""

    model_config = ConfigDict(frozen=True)

    id: _Id
    tracker: Annotated[str, _AnyCase]
    url: str
    title: _Text
    state: Annotated[Literal["open", "closed"], _AnyCase]
    resolution: str | None = None
    comments: tuple[Comment, ...]
    restricted: Annotated[bool, BeforeValidator(bool)] = False
    """The report is not public."""
    milestone: _Name | None = None
    events: Annotated[tuple[Event, ...], BeforeValidator(partial(_readable, Event))] = ()
    tasks: Annotated[tuple[Task, ...], BeforeValidator(partial(_readable, Task))] = ()

    @field_validator("milestone", mode="before")
    @classmethod
    def _title(cls, milestone: object) -> object:
        title = milestone.get("title") if isinstance(milestone, dict) else milestone
        return title if type(title) in (str, int, float) and title != "" else None

    @field_validator("events")
    @classmethod
    def _oldest_first(cls, events: tuple[Event, ...]) -> tuple[Event, ...]:
        return tuple(sorted(events, key=lambda event: event.created))

    @model_validator(mode="after")
    def _numbers_rise(self) -> Self:
        for earlier, later in pairwise(self.comments):
            if later.number <= earlier.number:
                raise ValueError(f"comment numbers must rise, but {later.number} follows {earlier.number}")
        return self

    @property
    def markup(self) -> Markup:
        """How the bodies are written."""
        return _MARKUP.get(self.tracker, "markdown")

    @property
    def replies(self) -> int:
        """How many replies people wrote. The description and bots do not count."""
        return sum(comment.number > 0 and not comment.bot for comment in self.comments)
