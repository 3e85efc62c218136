"""A bug report and its discussion, in the shape of a thread file."""

from datetime import UTC, datetime
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from summarizer.dates import read_date

Markup = Literal["markdown", "plain", "html"]

_MARKUP: dict[str, Markup] = {"bugzilla": "plain", "launchpad": "plain", "stackoverflow": "html"}


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


Moment = Annotated[datetime, BeforeValidator(read_date), AfterValidator(_in_utc)]


class Comment(BaseModel):
    """One post. Number 0 is the description."""

    model_config = ConfigDict(frozen=True)

    number: int = Field(ge=0)
    author: str
    created: Moment
    url: str
    body: str
    name: str | None = None
    role: Literal["maintainer", "contributor"] | None = None
    bot: bool = False
    reactions: dict[str, int] = Field(default_factory=dict)
    id: str | None = None
    """The tracker's own id. Unlike a position, it outlives the deletion of earlier comments."""
    edited: Moment | None = None


class Thread(BaseModel):
    """A report with its visible comments, oldest first."""

    model_config = ConfigDict(frozen=True)

    id: str
    tracker: str
    url: str
    title: str
    state: Literal["open", "closed"]
    resolution: str | None = None
    comments: tuple[Comment, ...]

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
