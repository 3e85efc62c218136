"""Writes lines as plain text, for trackers that show a comment as it is typed and wrap it themselves."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from bot.render.blocks import Snippet
from bot.render.commands import may_command
from bot.render.lines import Line
from bot.render.spans import Span

_CVE = re.compile(r"(CVE|CAN)-(?=\d{4}-\d)", re.IGNORECASE)
_MENTION = re.compile(r"(?<![\w/])@(?=\w[\w.-]*+(?!/))")
_SCHEME = re.compile(r"(?<![a-z])[a-z]*+:/+", re.IGNORECASE)
# Wider than the URL shapes of the trackers that Launchpad can watch, since it learns new ones.
_MAY_BE_BUG = re.compile(r"bug|issue|ticket|tracker|work_items|view\.php|savannah|sourceforge|sf\.net|//rt\.", re.I)
_OWN_SITE = re.compile(r"\W*https?://(?:[a-z]+\.)*launchpad\.net/(?!.*:/)", re.IGNORECASE)


def heading(text: str) -> str:
    return f"{text}:"


def phrase(spans: Iterable[Span], *, harvests_references: bool) -> str:
    return _unharvestable(_written(spans)) if harvests_references else _written(spans)


def entry(line: Line, *, harvests_references: bool) -> str:
    """One bullet, with its steps and snippets indented below."""

    def safe(text: str) -> str:
        return _unharvestable(text) if harvests_references else text

    citations = "".join(span.text if span.kind == "own" else safe(_written([span])) for span in line.citations)
    rows = [f"- {safe(_quoted(line.quotation))}{citations}"]
    for block in line.blocks:
        if isinstance(block, Snippet):
            code = [safe(row) for row in block.lines]
            gutter = "    | " if any(map(may_command, code)) else "      "
            rows += [(gutter + row).rstrip() for row in code]
        else:
            rows.append(
                safe(
                    f"  {'   ' * block.nested}{block.marker} {_written(block.spans)}"
                    if block.marker
                    else f"  {_quoted(block.spans)}"
                )
            )
    return "\n".join(rows)


def _quoted(spans: list[Span]) -> str:
    """Quotation marks tell the author's words from our citations, which have no link to set them apart."""
    if len(spans) > 2 and spans[-1].kind == "label":
        return _quoted(spans[:-2]) + _written(spans[-2:])
    text = _written(spans)
    return text if [span.kind for span in spans] in (["label"], ["code"]) else f"“{text}”"


def _written(spans: Iterable[Span]) -> str:
    return re.sub("[“”]", '"', "".join(map(_inert, spans)))


def _inert(span: Span) -> str:
    """Plain text has no markup that silences a mention, so in prose it gets a look-alike sign."""
    if span.kind == "code":
        return f"`{span.text}`"
    return _MENTION.sub("\N{FULLWIDTH COMMERCIAL AT}", span.text) if span.kind == "text" else span.text


def _unharvestable(text: str) -> str:
    """Launchpad links the bug to every CVE id in a post, and starts to watch every remote bug's URL."""

    def without_scheme(found: re.Match[str]) -> str:
        word = found[0]
        remote_bug = "://" in word and _MAY_BE_BUG.search(unquote(word)) and not _OWN_SITE.match(word)
        return _SCHEME.sub("", word) if remote_bug else word

    return _CVE.sub("\\1\N{NON-BREAKING HYPHEN}", re.sub(r"\S+", without_scheme, text))
