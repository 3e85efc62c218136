"""A large language model's verdicts on lines and marks that the built-in reader put forward, as offsets."""

from typing import Literal

from pydantic import BaseModel

from summarizer.training.keys import LABELS, Span
from summarizer.training.picks import Heading

VERDICTS = LABELS / "verdicts.jsonl"

Grade = Literal["good", "poor", "misleads"]


class Verdicts(BaseModel):
    id: str
    cut: int | None = None
    lines: list[tuple[Span, Heading, bool, Grade]] = []
    """A line, what it states, whether it was shown as disputed, and how it fared."""
    marks: list[tuple[Span, Span, Literal["+", "-"], bool]] = []
    """A line, the sentence that was said to confirm or dispute it, and whether it does."""
