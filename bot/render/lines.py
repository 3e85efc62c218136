"""What each line of a summary says, whatever the format: the quotation, its source and the replies' verdict."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import quote

from bot.render.blocks import LONGEST_INLINE_CODE, Block, Prose, Snippet, blocks_of
from bot.render.spans import URL, Span, one_line, spans_of
from bot.render.wording import day
from summarizer.summary import CUT, Certainty, Item, Kind, Omitted, Reply, Section, Summary, Topic
from summarizer.text.cues import is_step
from summarizer.text.parsing.structure import structure
from summarizer.thread import Comment, Markup, Thread
from summarizer.trust.secrets.check import is_sensitive

Cite = Literal["link", "phrase", "url"]

HEADINGS: dict[Section, str] = {
    "problem": "Problem",
    "reproduction": "How to reproduce",
    "cause": "Cause",
    "solution": "Fix or workaround",
    "disputed": "Disputed",
    "status": "Status",
}
NEUTRAL_HEADINGS: dict[Section, str] = HEADINGS | {"status": "Discussion"}
_FOR_A_REQUEST: dict[Section, str] = {
    "problem": "What is asked for",
    "reproduction": "Example",
    "cause": "Background",
    "solution": "What can be done",
}
_QUALIFIED: dict[tuple[Section, Certainty | None], str] = {
    ("cause", "suggested"): "Suggested cause, not confirmed",
    ("solution", "suggested"): "Suggested, not confirmed",
    ("solution", "decided"): "What was decided",
}
NOTE = "Maintainer's note"


class Place(NamedTuple):
    """What a heading tells of the lines below it, and of the report."""

    section: Section
    certainty: Certainty | None = None
    topic: Topic | None = None


PLACES = {
    **{heading: Place(section) for section, heading in NEUTRAL_HEADINGS.items()},
    **{text: Place(key, None, "bug" if key in _FOR_A_REQUEST else None) for key, text in HEADINGS.items()},
    **{heading: Place(section, None, "request") for section, heading in _FOR_A_REQUEST.items()},
    **{heading: Place(*key, "request" if "decided" in key else None) for key, heading in _QUALIFIED.items()},
    NOTE: Place("status"),
}
NO_FIX = "No fix is known yet."
NOTHING_TO_QUOTE = "Nothing in this thread stands out enough to quote yet."
CONFIRMED, DISPUTED = "✓", "✗"

LABELS: dict[Kind, str] = {"text": "Snippet", "code": "Snippet", "xml": "XML", "log": "Log"}
LEFT_IN_COMMENT: dict[Omitted, str] = {
    "snippet": "Code in the comment",
    "log": "Log in the comment",
    "table": "Table in the comment",
    "list": "Whole list in the comment",
    "image": "Image in the comment",
    "quotation": "Quotation in the comment",
}
_CHOICE = re.compile(r"^(?:or|either|option|alternatively)\b|\bor\W*$|\binstead\b", re.IGNORECASE)
_LONGEST_NAME = 40
_MOST_REPLIES = 3
# Strict about the host, so that the site which a reader sees is the one that a browser opens.
_WEB_ADDRESS = re.compile(r"https?://[a-z0-9.-]+(?::\d+)?(?:[/?#].*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """One item: a first line that ends in its citations, and the steps or snippets that hang below it."""

    item: Item
    heading: str
    quotation: list[Span]
    citations: list[Span]
    blocks: list[Block]


def lines_of(summary: Summary, thread: Thread, cite: Cite) -> list[Line]:
    """The lines in reading order, without those that have nothing visible to say."""
    comments = {comment.number: comment for comment in thread.comments}
    lines = []
    for item in sorted(summary.items, key=lambda item: list(HEADINGS).index(item.section)):
        if blocks := blocks_of(item, thread.markup, _links(item, comments[item.comment], thread.markup)):
            quotation, below = _split(blocks, item)
            if item.omitted:
                note = Span("label", LEFT_IN_COMMENT[item.omitted])
                quotation = [note] if item.text == CUT else [*quotation, Span("own", " · "), note]
            citations = _citations(
                item, comments, thread.markup, cite, dated=summary.classified and item.section == "status"
            )
            lines.append(Line(item, _heading(item, summary), quotation, citations, below))
    return lines


def borrows_address(item: Item, comment: Comment, markup: Markup) -> bool:
    """Whether the line shows a link whose address is defined elsewhere in its comment."""
    return blocks_of(item, markup, _links(item, comment, markup)) != blocks_of(item, markup, {})


def _links(item: Item, comment: Comment, markup: Markup) -> Mapping[str, str]:
    return structure(comment.body, markup)[1] if "]" in item.text.replace(CUT, "") else {}


def _heading(item: Item, summary: Summary) -> str:
    """Replies that no model has classified are not passed off as the status."""
    usual = (HEADINGS if summary.classified else NEUTRAL_HEADINGS) | (
        _FOR_A_REQUEST if summary.topic == "request" else {}
    )
    return NOTE if item.pinned == "note" else _QUALIFIED.get((item.section, item.certainty), usual[item.section])


def href(url: str) -> str | None:
    """The URL with nothing in it that could end a link, or None if it is not a plain web address."""
    if not _WEB_ADDRESS.fullmatch(url):
        return None
    return quote(url, safe="%/:?#&=+,;@!~*", errors="replace")


def _split(blocks: list[Block], item: Item) -> tuple[list[Span], list[Block]]:
    match blocks:
        case [Prose(spans, marker, _), *rest] if not marker or not any(isinstance(block, Prose) for block in rest):
            return spans, rest
        case [Snippet([code])] if len(code) <= LONGEST_INLINE_CODE:
            return [Span("code", code)], []
        case [Prose(), *_]:
            return [Span("label", "Steps" if _are_steps(blocks, item.section) else "List")], blocks
    return [Span("label", LABELS[item.kind])], blocks


def _are_steps(blocks: list[Block], section: Section) -> bool:
    """Numbered orders, and no choice between them."""
    items = [block for block in blocks if isinstance(block, Prose) and block.marker and not block.nested]
    texts = ["".join(span.text for span in item.spans) for item in items]
    if not all(item.marker != "-" for item in items) or any(_CHOICE.search(text) for text in texts):
        return False
    return 2 * sum(map(is_step, texts)) > len(texts) or (section == "reproduction" and any(map(is_step, texts)))


def _citations(item: Item, comments: Mapping[int, Comment], markup: Markup, cite: Cite, *, dated: bool) -> list[Span]:
    def pointers_to(numbers: Iterable[int]) -> list[Span]:
        pointers = [_pointer(comments[number], cite) for number in list(numbers)[:_MOST_REPLIES]]
        return [span for pointer in pointers for span in (Span("own", ", "), pointer)][1:]

    # Who was wrong is of no use to a reader, so a disputed line names nobody.
    source = comments[item.comment]
    who = "description" if source.number == 0 else "" if item.section == "disputed" else _name(source)
    date = f"{day(source.created)}, " * dated
    spans = [Span("own", f" ({date}"), *_source(source, who, cite), Span("own", ")")]
    marks: list[tuple[Literal["confirmed", "disputed"], str, Reply | None, tuple[int, ...]]] = [
        ("confirmed", CONFIRMED, item.confirmation, item.confirmed_by),
        ("disputed", DISPUTED, item.reply, item.disputed_by),
    ]
    for kind, sign, reply, numbers in marks:
        if reply and (words := spans_of(reply.text, markup)):
            # The reply whose words are shown is cited first.
            cited = dict.fromkeys([reply.comment, *numbers * (kind == "confirmed")])
            spans += [Span(kind, f" {sign} "), Span("own", "“"), *words, Span("own", "” (")]
            spans += [*pointers_to(cited), Span("own", ")")]
        elif numbers:
            spans += [Span(kind, f" {sign} {kind} in "), *pointers_to(numbers)]
    return spans


def _pointer(comment: Comment, cite: Cite) -> Span:
    if cite == "link" and (target := href(comment.url)):
        return Span("link", str(comment.number), target)
    return Span("own", f"comment {comment.number}")


def _source(comment: Comment, who: str, cite: Cite) -> list[Span]:
    pointer, prefix = _pointer(comment, cite), f"{who}, " if who else ""
    if pointer.kind == "link":
        return [Span("link", prefix + pointer.text if comment.number else who, pointer.target)]
    if cite == "url" and (target := href(comment.url)):
        pointer = Span("own", target)
    return [Span("text", prefix), pointer]


def _name(comment: Comment) -> str:
    """What to call the author, or nothing. Where the name is an address, the login is usually half of it."""
    name = one_line(comment.name or comment.author)
    if is_sensitive(name) or "@" in name[1:] or URL.search(name):
        return ""
    # Bugzilla's people add a nickname or an away notice in brackets.
    name = re.sub(r"[^\w .'’-]", "", re.split(r"[(\[]", name)[0]).strip()
    return "" if len(name) > _LONGEST_NAME or re.search(r"(?i)\bGH-\d", name) else name
