"""What of a thread may leave the machine, as numbered passages. Secrets and unwilling authors' words stay behind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from summarizer.summary import CUT, Request
from summarizer.text.discussion import Discussion
from summarizer.text.parsing.html import readable
from summarizer.text.parsing.units import Unit
from summarizer.text.passages import Passage, Passages
from summarizer.text.posts import Post, read_posts, words_of
from summarizer.text.quoting import gives_away, masked, prose
from summarizer.thread import Comment, Thread
from summarizer.trust.secrets.check import is_sensitive, private_keys

WITHHELD = "[withheld]"

_CHARS = {"text": 600, "code": 400, "xml": 120, "log": 200}
_COMMENT_CHARS = 5000
_BOT_CHARS = 300
_QUOTE_CHARS = 70
_READ = 2000  # Of a longer text only this much is looked at, and far less is sent.
_URL = re.compile(r"https?://(?:www\.)?([^\s<>()\[\]]+)")
_LINE_END = re.compile(r"[\r\n]+")
_RULE = re.compile(r"([^\w\s])\1{3,}")


@dataclass(frozen=True)
class Entry:
    """One unit as the model sees it: `text` under the `header` of its comment, with any heading or quote above it."""

    id: str
    unit: int
    header: str
    text: str


@dataclass(frozen=True)
class Excerpt:
    discussion: Discussion
    title: str
    entries: list[Entry]
    """One for each unit of `discussion`."""


def excerpt_of(request: Request) -> Excerpt:
    """An id is a comment's number and the unit's place in it, so a new comment changes nothing above it."""
    thread, posts, entries = request.thread, list[Post](), list[Entry]()
    reporter = next((comment.author for comment in thread.comments[:1] if comment.number == 0), None)
    unsendable = [comment.body for comment in thread.comments if comment.number in request.dropped]
    unsent = {pair for body in unsendable for pair in _pairs(body)}
    for post in read_posts(thread):
        if post.comment.number not in request.dropped:
            header, kept = _header(post.comment, reporter), list(_passages(post, thread, unsent))
            entries += [Entry(name, len(entries) + at, header, text) for at, (name, _, text) in enumerate(kept)]
            posts.append(replace(post, units=tuple(unit for _, unit, _ in kept)))
    titled = not any(comment.opted_out for comment in thread.comments[:1] if comment.number == 0)
    discussion = Discussion(thread, posts)
    return Excerpt(discussion, _shown(thread.title, 300) if titled else WITHHELD, list(_flagged(entries, discussion)))


def _flagged(entries: list[Entry], discussion: Discussion) -> Iterator[Entry]:
    """Each with what would become of it as a line, so that the model can pick another."""
    passages, flags = Passages(discussion), dict[range, str]()
    for entry in entries:
        if entry.text.endswith(WITHHELD):
            yield entry
        elif passage := passages.of(range(entry.unit, entry.unit + 1)):
            if passage.units not in flags:
                flags[passage.units] = _flag(passage, discussion.thread)
            yield replace(entry, text=entry.text + flags[passage.units])
        else:
            yield replace(entry, text=f"{entry.text} [unfit]")


def _flag(passage: Passage, thread: Thread) -> str:
    if not passage.may_stand("status" if passage.source.comment.number else "problem", thread, vouched=False):
        return " [barred]"
    return " [partial]" if passage.quotation.omitted or passage.thought.goes_on else " [leans]" * passage.dangles


def _header(comment: Comment, reporter: str | None) -> str:
    roles = ["bot"] * comment.bot + ["reporter"] * (comment.author == reporter) + [comment.role] * bool(comment.role)
    # A login may be an e-mail address, of which the first half is enough to follow who answers whom.
    name = _shown(comment.author.partition("@")[0], 40)
    return f"#{comment.number} {name}{''.join(f' ({role})' for role in roles)} {comment.created:%Y-%m-%d}"


def _passages(post: Post, thread: Thread, unsent: set[tuple[str, str]]) -> Iterator[tuple[str, Unit, str]]:
    comment, heading, quote = post.comment, "", None
    keys = private_keys(comment.body)
    for at, unit in _shortened(post):
        rows = []
        if unit.quote is not None and unit.quote != quote and not _repeats(post.quotes[unit.quote], unsent):
            rows.append(f"> {_shown(post.quotes[unit.quote], _QUOTE_CHARS)}")
        if unit.heading != heading:
            rows.append(f"Heading: {_shown(unit.heading.strip('#*= '), 60)}")
        heading, quote = unit.heading, unit.quote
        in_key = any(start < unit.end and unit.start < end for start, end in keys)
        secret = in_key or gives_away(comment.body, unit.start, min(unit.end, unit.start + _READ))
        text = prose(comment.body, unit, unit.start) if unit.kind == "text" else _LINE_END.sub(" ⏎ ", unit.text[:_READ])
        text = WITHHELD if secret else _shown(readable(text) if thread.markup == "html" else text, _CHARS[unit.kind])
        if unit.kind != "text":
            text = (
                f"[{unit.kind}] {CUT * unit.cut_above}{text.removesuffix(CUT * unit.cut_below)}{CUT * unit.cut_below}"
            )
        elif unit.bullet is not None:
            text = f"{unit.step}) {text}" if unit.step else f"- {text}"
        name = f"{comment.number}.{at + 1}"
        yield name, unit, "\n".join([*rows, f"{name} {text}"])


def _shortened(post: Post) -> list[tuple[int, Unit]]:
    """The start of each snippet, the end of each log, and both ends of a long comment."""
    units: list[tuple[int, Unit]] = []
    for _, members in groupby(enumerate(post.units), key=lambda member: member[1].block):
        block = list(members)
        kind = block[0][1].kind
        units += block if kind == "text" else block[:1] + block[1:][-1:] * (kind == "log")
    room = _BOT_CHARS if post.comment.bot and post.comment.number else _COMMENT_CHARS
    head = _within(units, 2 * room // 3)
    return head + _within(units[len(head) :][::-1], room // 3)[::-1]


def _within(units: list[tuple[int, Unit]], room: int) -> list[tuple[int, Unit]]:
    for count, (_, unit) in enumerate(units):
        if room <= 0:
            return units[:count]
        room -= 10 + min(len(unit.text), _CHARS[unit.kind])
    return units


def _shown(text: str, chars: int) -> str:
    """On one line, so that no text can pass for a passage or a comment of its own."""
    text = text[:_READ]
    if is_sensitive(text):
        return WITHHELD
    text = _RULE.sub(r"\1\1\1", _URL.sub(_short_url, " ".join(masked(text).split())))
    return text if len(text) <= chars else text[:chars] + CUT


def _short_url(url: re.Match[str]) -> str:
    return url[1] if len(url[1]) <= 60 else f"{url[1][:35]}…{url[1][-20:]}"


def _pairs(text: str) -> set[tuple[str, str]]:
    words = words_of(text)
    return set(pairwise(words))


def _repeats(quote: str, unsent: set[tuple[str, str]]) -> bool:
    """Whether the part of a quote that would be sent may hold words that must not be."""
    pairs = _pairs(quote[: 2 * _QUOTE_CHARS])
    return bool(unsent) and 4 * len(pairs & unsent) >= len(pairs)
