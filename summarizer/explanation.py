"""What lies behind a summary, in the same terms for every method. `Request.explain` asks for it."""

from pydantic import BaseModel, ConfigDict


class Judgment(BaseModel):
    """What the reply numbered `comment` holds of a unit or a line, from −1 (surely wrong) to 1 (surely right)."""

    model_config = ConfigDict(frozen=True)

    comment: int
    opinion: float
    marked: bool = False
    """Whether it passes every gate for a ✓ or ✗. Any other judgment only moves the scores."""
    text: str | None = None
    """A few of the reply's own words, unless they must not be quoted."""


class Rating(BaseModel):
    """One sentence or snippet of the thread: `body[start:end]` of the comment numbered `comment`."""

    model_config = ConfigDict(frozen=True)

    comment: int
    start: int
    end: int
    rank: int
    """Its place by importance, from 1."""
    importance: float
    """The method's own score, which is comparable only within one thread."""
    believability: float
    judgments: tuple[Judgment, ...]


class Reason(BaseModel):
    """Why a line is in the summary."""

    model_config = ConfigDict(frozen=True)

    why: str
    units: tuple[int, ...]
    """What the line quotes, as positions in `Summary.units`."""
    rank: int
    """That of its most important unit."""
    scores: dict[str, float]
    judgments: tuple[Judgment, ...]
