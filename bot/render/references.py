"""Finds what GitHub would act on in quoted prose, and gives it a form that pings nobody and leaves no backlink."""

import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from bot.render.lines import href
from bot.render.spans import Span
from summarizer.entities import unescape
from summarizer.thread import Thread

# https://docs.github.com/en/get-started/writing-on-github/working-with-advanced-formatting/autolinked-references-and-urls
_QUIET_HOST = "https://redirect.github.com"
_GITHUB = re.compile(r"https?://(?:www\.|redirect\.)?github\.com\.?(?::\d+)?(?=[/?#]|$)", re.IGNORECASE)
_REPOSITORY = r"\w[\w-]{0,38}/\.?\w[\w.-]{0,99}"
_PAGE = re.compile(
    rf"/(?P<repository>{_REPOSITORY})/(?:(?:issues|pull|discussions)/(?P<number>\d+)|commit/(?P<commit>[0-9a-f]{{7,40}}))"
    r"(?:/files|/commits)?/?(?:#[\w-]*)?",
    re.ASCII,
)
_LIVE = re.compile(
    rf"""
    (?<![\w/.-]) (?P<repository>{_REPOSITORY})? (?:\#|\bGH-) (?P<number>[0-9]+) \b
    | (?:(?<![\w/.-])[\w/.-]+)? (?:\#[0-9]\w*|@[\w-]+(?:[./][\w-]+)*) | GH-[0-9]+
    | (?<![0-9a-z]) [0-9a-f]{{8}} (?:-[0-9a-f]{{4}}){{3}} -[0-9a-f]{{12}} (?![0-9a-z])
    | (?:(?<![\w.+-]) [\w.+-]{{0,60}}? [_.+-])?    # A name that holds a hash is kept in one piece.
      (?<![0-9a-z]) (?=[a-f]{{0,39}}[0-9]) [0-9a-f]{{7,40}} (?![0-9a-z]) (?:[_.+-][0-9a-z]+){{0,20}}
    | :(?:x|\w{{0,30}}(?:check|multiplication|cross_mark)\w{{0,30}}):    # emoji that would pass for our marks
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TRACKED_PATH = re.compile(r"/(?:issues|pull|discussions|commits?)/", re.IGNORECASE)


def defused(span: Span, thread: Thread) -> Iterator[Span]:
    """The span with each mention as code, and each reference as code or as a link that leaves no trace."""
    if span.kind == "url":
        yield _link(span.text, thread)
    elif span.kind == "text":
        position = 0
        for found in _LIVE.finditer(span.text):
            yield Span("text", span.text[position : found.start()])
            yield _reference(found, _home(thread))
            position = found.end()
        yield Span("text", span.text[position:])
    else:
        yield span


def is_on_github(url: str) -> bool:
    return bool(_GITHUB.match(url))


def _home(thread: Thread) -> str | None:
    """The thread's repository, if it is on github.com. No other server has a host that avoids backlinks."""
    host = _GITHUB.match(thread.url)
    page = host and _PAGE.match(thread.url, host.end())
    return page["repository"] if page else None


def _reference(found: re.Match[str], home: str | None) -> Span:
    if found["number"] and home and found[0].isascii():
        return Span("link", found[0], f"{_QUIET_HOST}/{found['repository'] or home}/issues/{found['number']}")
    return Span("code", found[0])


def _link(url: str, thread: Thread) -> Span:
    target = href(url if "://" in url else f"https://{url}")
    if target is None:
        return Span("code", url)
    if host := _GITHUB.match(target):
        return _github_link(target[host.end() :], _home(thread))
    at_home = thread.tracker == "github" and urlsplit(target).hostname == urlsplit(href(thread.url) or "").hostname
    if at_home and _TRACKED_PATH.search(unquote(unescape(target))):
        return Span("code", url)
    return Span("url", target)


def _github_link(path: str, home: str | None) -> Span:
    page = _PAGE.fullmatch(path)
    if not page:
        return Span("url", _QUIET_HOST + path)
    repository = "" if page["repository"] == home else page["repository"]
    if page["number"]:
        return Span("link", f"{repository}#{page['number']}", _QUIET_HOST + path)
    return Span("link", f"{repository}@{page['commit'][:7]}".removeprefix("@"), _QUIET_HOST + path)
