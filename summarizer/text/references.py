"""Find where a reply says outright whom it answers: by a quote, a name, a comment number or a link."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from summarizer.text.posts import Post, words_of

How = Literal["quote", "name", "number"]

_NAME = re.compile(r"@([\w.-]*\w)|\b([A-Z][a-z]{2,})\b")
_NUMBER = re.compile(r"\bcomment ?#? ?(\d{1,4})\b|(?<![\w/&])(?<!bug )#c?(\d{1,3})\b", re.I)
_ANCHOR = re.compile(r"\d+(?:#issuecomment-|#c|/comments/)\d+")
_READ = 4000  # Characters read of each quote and unit, and of the body for comment numbers.


@dataclass(frozen=True, slots=True)
class Reference:
    """Post `reply` points at the earlier post `target`. All fields are positions in lists, not comment numbers."""

    reply: int
    target: int
    how: How
    sources: tuple[int, ...]
    """The reply's units that do the answering."""
    quoted: tuple[int, ...] = ()
    """The target's units that are quoted."""


def find_references(posts: Sequence[Post], *, numbered: bool) -> list[Reference]:
    """All explicit references, in the order of the replies. `numbered` says that `#12` means comment 12 here."""
    return sorted([*_quotes(posts), *_names(posts), *_numbers(posts, numbered)], key=lambda found: found.reply)


def _triples(text: str) -> set[tuple[str, ...]]:
    words = words_of(text[:_READ])
    return set(zip(words, words[1:], words[2:], strict=False))


def _quotes(posts: Sequence[Post]) -> Iterator[Reference]:
    last = max((at for at, post in enumerate(posts) if post.quotes), default=-1)
    said: dict[tuple[str, ...], tuple[int, int]] = {}
    sizes: dict[tuple[int, int], int] = {}
    for at, post in enumerate(posts[: last + 1]):
        answers: dict[int | None, list[int]] = {}
        for index, unit in enumerate(post.units):
            answers.setdefault(unit.quote, []).append(index)
        for number, quote in enumerate(post.quotes):
            triples = _triples(quote)
            hits = Counter(said[triple] for triple in triples if triple in said)
            found = sorted(place for place, count in hits.items() if 2 * count >= min(sizes[place], len(triples)))
            if found:
                target = Counter(place[0] for place in found).most_common(1)[0][0]
                # A mail reply stands above the text that it quotes.
                sources = answers.get(number) or answers.get(None, [])
                yield Reference(at, target, "quote", tuple(sources), tuple(u for p, u in found if p == target))
        for index, unit in enumerate(post.units):
            triples = _triples(unit.text)
            sizes[at, index] = len(triples)
            said.update(dict.fromkeys(triples, (at, index)))


def _names(posts: Sequence[Post]) -> Iterator[Reference]:
    latest: dict[str, int] = {}
    for at, post in enumerate(posts):
        named: dict[int, list[int]] = {}
        for index, unit in enumerate(post.units):
            for login, first_name in _NAME.findall(unit.text[:_READ]) if unit.kind == "text" else ():
                target = latest.get((login or first_name).lower())
                if target is not None and posts[target].comment.author != post.comment.author:
                    named.setdefault(target, []).append(index)
        yield from (Reference(at, target, "name", tuple(sources)) for target, sources in named.items())
        if not post.comment.bot:
            aliases = [post.comment.author.lower(), *words_of(post.comment.author)[:1]]
            latest.update(dict.fromkeys(aliases + words_of(post.comment.name or post.comment.known_as or "")[:1], at))


def _numbers(posts: Sequence[Post], numbered: bool) -> Iterator[Reference]:
    earlier: dict[str, int] = {}
    for at, post in enumerate(posts):
        body = post.comment.body[:_READ]
        cited = _ANCHOR.findall(body)
        if numbered:
            cited += [spelled or short for spelled, short in _NUMBER.findall(body)]
        for target in sorted({earlier[name] for name in cited if name in earlier}):
            yield Reference(at, target, "number", tuple(range(len(post.units))))
        earlier.update(dict.fromkeys([str(post.comment.number), *_ANCHOR.findall(post.comment.url)], at))
