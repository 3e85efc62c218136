"""Make a line of exactly the words that a maintainer chose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from summarizer.corrections.matching import blanked, letters, places
from summarizer.summary import CUT, Item, Omitted, Pin, Section, Words
from summarizer.text import cues
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post, parse_thread, words_of
from summarizer.text.quoting import quote
from summarizer.text.thoughts import Thought, Thoughts
from summarizer.thread import Comment, Thread
from summarizer.trust.rules import may_quote
from summarizer.trust.secrets.check import private_keys

_MARKUP = re.compile(r"^[ \t]*(?:```|~~~).*$|[\\`]|\*\*", re.MULTILINE)
_SPACE = re.compile(r"\s")


@dataclass(frozen=True)
class Match:
    """A place at which an author says the quoted words. `units` are positions in the post."""

    post: Post
    words: list[Words]
    units: list[int]


def matches(quotation: str, comments: Sequence[Comment], thread: Thread) -> list[Match]:
    """The places that fit best, oldest first. What a comment only quotes from another does not count."""
    found = [match for comment in comments for match in _matches(quotation, comment, thread)]
    # Links and references tell apart what the letters alone do not.
    wanted = set(words_of(quotation))
    fits = [len(wanted.intersection(words_of(_text(match)))) for match in found]
    return [match for match, fit in zip(found, fits, strict=True) if fit == max(fits)]


def pin_of(match: Match, section: Section, thread: Thread, *, with_snippet: bool = True) -> Pin | None:
    """None if the words are too many for a line, or hold a secret or abuse. The maintainer answers for any advice."""
    comment, units = match.post.comment, list(match.post.units)
    first, last = match.units[0], match.units[-1]
    shown = {*match.units, *(at for at in range(first, last) if not letters(units[at].text))}
    shown |= set(_snippet_after(match.post, last) if with_snippet else ())
    compared = blanked(comment.body)
    for at in match.units:
        units[at] = _cut_to(units[at], match.words, comment.body, compared)
    thought = Thought(range(first, first + 1), tuple(shown - {first}), "", False, _list_goes_on(match), last + 1, None)
    quotation = quote(comment.body, units, thought)
    rows = {at: _rows(units[at], match.words, comment.body) for at in match.units if units[at].kind != "text"}
    if quotation and any(letters(each.text) not in letters(quotation.text) for each in rows.values()):
        # The snippet is too long to show whole, so the line has the chosen rows, and says that there is more.
        more: Omitted = "log" if units[max(rows)].kind == "log" else "snippet"
        units, shown = [rows.get(at, unit) for at, unit in enumerate(units)], set(match.units)
        quotation = quote(comment.body, units, replace(thought, notes=tuple(shown - {first}), announces=more))
    elif quotation and quotation.omitted:
        shown = set(match.units)
    words = tuple(Words(comment.number, units[at].start, units[at].end) for at in sorted(shown))
    if any(each.meets(Words(comment.number, *key)) for key in private_keys(comment.body) for each in words):
        return None
    if quotation and not rows and quotation.omitted and with_snippet and not _leads_on(units[last]):
        return pin_of(match, section, thread, with_snippet=False)
    if quotation is None or not may_quote(quotation.text, comment, thread, vouched=True):
        return None
    return Pin(Item(section=section, **quotation._asdict(), comment=comment.number, pinned="words"), words)


def is_all_in(pin: Pin, quotation: str) -> bool:
    """Whether the line holds nothing but what the quotation does, to the last sign and address."""
    return not pin.item.omitted and all(_bare(piece) in _bare(quotation) for piece in pin.item.text.split(CUT))


def _matches(quotation: str, comment: Comment, thread: Thread) -> Iterator[Match]:
    if found := list(places(quotation, comment)):
        *_, post = parse_thread(thread.model_copy(update={"comments": (*thread.comments[:1], comment)}))
        spans = [Words(comment.number, unit.start, unit.end) for unit in post.units]
        for words in found:
            if units := [at for at, span in enumerate(spans) if any(map(span.meets, words))]:
                yield Match(post, words, units)


def _text(match: Match) -> str:
    return " ".join(match.post.units[at].text for at in match.units)


def _snippet_after(post: Post, last: int) -> Iterator[int]:
    """The code, log or link that stands right below a unit."""
    thoughts = Thoughts(post)
    for at in range(last + 1, len(post.units)):
        unit = post.units[at]
        belongs = unit.kind != "text" or (cues.is_link(unit.text) and _leads_on(post.units[last]))
        if not (unit.cut_above or (belongs and thoughts.adjoins(at))):
            return
        yield at


def _leads_on(unit: Unit) -> bool:
    return unit.kind != "text" or not cues.is_finished(unit.text) or cues.points_on(unit.text)


def _list_goes_on(match: Match) -> bool:
    """Several steps would pass for all of them, unless the line says that there are more."""
    units, following = match.post.units, match.units[-1] + 1
    steps = sum(units[at].bullet is not None for at in match.units)
    return steps > 1 and Thoughts(match.post).adjoins(following) and units[following].bullet is not None


def _rows(unit: Unit, words: Sequence[Words], body: str) -> Unit:
    """The rows of a snippet that hold the chosen words, as a snippet of their own."""
    inside = [each for each in words if each.start < unit.end and unit.start < each.end]
    start = max(unit.start, body.rfind("\n", 0, inside[0].start) + 1)
    text = body[start : inside[-1].end] + body[inside[-1].end : unit.end].partition("\n")[0]
    text = text[: unit.end - start].rstrip()
    return Unit(start, start + len(text), text, "code", unit.block, quoted=unit.quoted)


def _cut_to(unit: Unit, words: Sequence[Words], body: str, compared: str) -> Unit:
    """A sentence less what was not chosen. A word that was chosen in part stays whole, and so does a snippet."""
    if unit.kind != "text":
        return unit
    inside = [each for each in words if each.start < unit.end and unit.start < each.end]
    edges = [unit.start, *(edge for each in inside for edge in (each.start, each.end)), unit.end]
    cuts = []
    for start, end in list(pairwise(edges))[::2]:
        if spaces := [found.start() for found in _SPACE.finditer(body, start, max(start, end))]:
            cut = (start if start == unit.start else spaces[0] + 1, end if end == unit.end else spaces[-1])
            cuts += [cut] * any(map(str.isalnum, compared[slice(*cut)]))
    # A cut inside a code span would leave a stray backtick, so one that is chosen in part stays whole.
    cuts = [(start, end) for start, end in cuts if body.count("`", start, end) % 2 == 0]
    struck = [old for old in unit.cuts if not any(old[0] < end and start < old[1] for start, end in cuts)]
    return replace(unit, cuts=tuple(sorted([*cuts, *struck])))


def _bare(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split()).rstrip(".,:;!?")
