"""One line of what `bugbrief check` prints."""

from dataclasses import dataclass

from summarizer.errors import BugbriefError


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    note: bool = False
    """Nothing has failed, but the admin should read this."""
    error: BugbriefError | None = None

    @property
    def mark(self) -> str:
        return "FAIL" if self.error else "note" if self.note else "ok"


def failure(topic: str, error: BugbriefError) -> Finding:
    return Finding(topic, str(error), error=error)
