"""What went wrong with a command, in our own words alone, since they may go into the summary."""

from typing import Literal, NamedTuple

Mistake = Literal[
    "unknown",
    "no_target",
    "no_section",
    "no_text",
    "no_comment",
    "no_words",
    "whole_summary",
    "unquotable",
    "opted_out",
    "edited",
    "rewritten",
    "pull_request",
    "not_shown",
    "no_mark",
    "ended",
]


class Failure(NamedTuple):
    """A command that went wrong, in the comment at `url`. `place` counts from 1, if that holds several."""

    mistake: Mistake
    url: str
    place: int | None


MISTAKES: dict[Mistake, str] = {
    "unknown": "it is no known command; `/summarize help` lists them",
    "no_target": "it needs the words quoted right above it",
    "no_section": "it needs one of `problem`, `steps`, `cause`, `fix`, `disputed` and `status`",
    "no_text": "it needs the words of the note",
    "no_comment": "it names no comment of this thread; give a number that the summary shows, or a link",
    "no_words": "the quoted words are in no earlier comment",
    "whole_summary": "it quotes the whole summary; quote only the line",
    "unquotable": "the words are over 70, or hold a secret or abuse",
    "opted_out": "the author has opted out",
    "edited": "the comment was edited after the pin",
    "rewritten": "the summary was edited by hand, and only `/summarize reset` writes over that",
    "pull_request": "only issues are summarized",
    "not_shown": "the summary did not show what it drops, which will stay out",
    "no_mark": "the summary had no mark on those words, and will show none",
    "ended": "what it pinned has since been edited or removed, or its author has opted out",
}
IDLE: tuple[Mistake, ...] = ("not_shown", "no_mark")
"""Such a command holds, though it found nothing to take out."""


def told(mistake: Mistake) -> str:
    """What follows "A command"."""
    fate = "took nothing out" if mistake in IDLE else "no longer holds" if mistake == "ended" else "was not carried out"
    return f"{fate}: {MISTAKES[mistake]}."
