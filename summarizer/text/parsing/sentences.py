"""Find the sentences in a run of prose."""

import re
from collections.abc import Iterator

import sentencex

from summarizer.text.parsing.inline import CODE_SPAN, LINK

# A full stop inside a code span, a link, a URL or emphasis ends no sentence.
_OPAQUE = re.compile(
    rf"{CODE_SPAN}|{LINK}|https?://\S*[^\s.,;:!?)]|<code>[^<>]{{1,300}}</code>|<a [^<>]*+>[^<>]{{0,300}}</a>"
)
_COLOUR = re.compile(r"\x1b(?=\[[0-9;]{0,20}m)")  # It stays with the rest of its escape sequence.
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|\*|__|_)(?=[^\s*_])(?:(?!\1).){1,300}?(?<=\S)\1(?![\w*])")
_FOOTNOTE = re.compile(r"([.!?])(\[\^[^\]\s]{1,30}\])")
_SPACE = re.compile(r"[\s\x00-\x1f]")
# sentencex takes these for initials or a version: "Fails on drive C. Reboot helps."
_MISSED_END = re.compile(r"(?<=[a-z] [A-Z]\.) +(?=[A-Z][a-z]* [a-z])|(?<=\d\.) +(?=[A-Z][a-z]* [a-z])")
_GLUED_END = re.compile(
    r"[a-z][.?!](?:I|It|The|This|That|We|But|If|When|So|Also|Please|Thanks|[A-Z][a-z]+(?= [a-z]{3,}ed\b)) |[。！？]."
)
_NO_STOP = re.compile(r" \d?\. $")  # Before a small letter: a slip, or a list within the sentence.
_WORD = re.compile(r"\w")
_WINDOW = 4000  # The splitter's time grows faster than its input, so an endless line is fed in pieces.


def sentence_spans(prose: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it. Line ends count as spaces."""
    masked = _OPAQUE.sub(lambda span: "X" + "x" * (len(span[0]) - 1), _SPACE.sub(" ", _COLOUR.sub("X", prose)))
    masked = _FOOTNOTE.sub(r"\2\1", _EMPHASIS.sub(_one_word, masked))
    start = 0
    for end in [*sorted(set(_ends(masked))), len(masked)]:
        piece = masked[start:end]
        if _WORD.search(piece):
            yield end - len(piece.lstrip()), start + len(piece.rstrip())
        start = end


def _one_word(emphasis: re.Match[str]) -> str:
    words = emphasis[0].strip("*_") or "x"
    return (
        ("X" if words[0].isupper() else "x") + "x" * (len(emphasis[0]) - 2) + (words[-1] if words[-1] in ".!?" else "x")
    )


def _ends(text: str) -> Iterator[int]:
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        ends = [found["end_index"] for found in sentencex.get_sentence_boundaries("en", window)][:-1]
        yield from (start + end for end in ends if _is_end(window, end))
        start += ends[-1] if ends and len(window) == _WINDOW and ends[-1] > _WINDOW // 2 else _WINDOW
    yield from (found.end() for found in _MISSED_END.finditer(text))


def _is_end(text: str, end: int) -> bool:
    """With no space after it, a dot is more often part of a name (`qx.Class`) than the end of a sentence."""
    if text[end - 1] == " ":
        stray_dot = _NO_STOP.search(text, max(0, end - 6), end) and text[end : end + 1].islower()
        return not stray_dot and bool(_WORD.search(text, end, end + 12))
    return any(found.start() < end < found.end() for found in _GLUED_END.finditer(text, max(0, end - 20), end + 20))
