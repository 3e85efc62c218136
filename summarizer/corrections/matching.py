"""Find quoted words in the comment that they came from.

A quotation may have been copied from the rendered comment or from a summary, so only letters and digits are compared,
and none of those that rendering changes.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from summarizer.summary import CUT, Words
from summarizer.thread import Comment

_MOST_PLACES = 20
_LETTERS = re.compile(r"[^\W_]+")
_RENDERED = re.compile(
    r"""
    !\[[^\[\]\n]*+\] | \]\([^()\s]*+\) | \]\[\w*+\] | \[x\\?\]  # images, link targets, ticks
    | \((?:image|ok|x|ticked|link\ in\ the\ comment)\)  # what stands for those
    | (?<![\w.-]) (?:https?://|www\.|[\w-]++(?:\.[\w-]++)++/) [^\s<>()\]]*+  # addresses
    | (?<![\w/.-]) [\w/.-]*+ (?:\#\d++|@[0-9a-f]{7,40}\b) | \b[0-9a-f]{7,40}\b  # references
    | </?[a-z][\w-]*+(?:\s[^<>\n]*+)?/?> | &\#?\w++; | :[a-z_]++:(?!\S)
    | ^[ \t>]*+ (?:(?:-\ )?\(?\d{1,3}\\?[.)]\s | (?:```|~~~)[^`\n]*+$)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def letters(text: str) -> str:
    """The letters and digits that every rendering of the text shows."""
    return "".join(_LETTERS.findall(blanked(text)))


def places(quotation: str, comment: Comment) -> Iterator[list[Words]]:
    """Each place at which the comment says this, as one stretch for each piece between two cut marks."""
    text = blanked(comment.body)
    if not letters(quotation):  # It is all addresses and references, so those must do.
        text, pieces = comment.body, ["".join(_LETTERS.findall(quotation))]
    else:
        pieces = [letters(piece) for piece in quotation.split(CUT)]
    pieces, said = list(filter(None, pieces)), "".join(_LETTERS.findall(text))
    if not pieces or not all(piece in said for piece in pieces):
        return
    offsets = [at for word in _LETTERS.finditer(text) for at in range(*word.span())]
    for first in islice(re.finditer(re.escape(pieces[0]), said), _MOST_PLACES):
        found, at = [], first.start()
        for piece in pieces:
            if (at := said.find(piece, at)) < 0:
                return
            found.append(Words(comment.number, offsets[at], offsets[(at := at + len(piece)) - 1] + 1))
        yield found


def words_of_line(text: str, comment: Comment) -> list[Words]:
    """Where a line's words stand. One that only points at its comment stands for all of it."""
    return [each for place in places(text, comment) for each in place] or [Words(comment.number, 0, len(comment.body))]


def touches(text: str, comment: Comment, among: Iterable[Words]) -> bool:
    """Whether a line or mark with this text, from this comment, holds any of those words."""
    theirs = [each for each in among if each.comment == comment.number]
    return bool(theirs) and any(one.meets(other) for one in words_of_line(text, comment) for other in theirs)


def blanked(text: str) -> str:
    """The text with spaces for what rendering changes."""
    return _RENDERED.sub(lambda found: " " * len(found[0]), text)
