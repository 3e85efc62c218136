"""What the page may show of a title, a name, a link or a quotation."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from bot.render.lines import href
from bot.render.spans import Span, one_line
from summarizer.thread import Thread
from summarizer.trust.secrets.check import is_sensitive, secret_spans

MASK = "•••"


def shown(text: str) -> str:
    """The text on one line, with each secret or address masked."""
    line = one_line(text)
    for start, end in reversed(secret_spans(line)):
        line = line[:start] + MASK + line[end:]
    return line


def title_of(thread: Thread) -> str:
    return shown(thread.title) or shown(thread.id) or "Untitled report"


def address(url: str) -> str | None:
    """Where a link may lead."""
    return None if is_sensitive(url) else href(url)


def site(link: str) -> str:
    """Shown beside a label, so that no text can pass one site off as another."""
    return urlsplit(link).netloc


def gives_away(spans: Iterable[Span]) -> bool:
    """Whether these spans read as a secret, with or without the backticks that set code apart."""
    pieces = [span.text for span in spans]
    return any(map(is_sensitive, {"".join(pieces), " ".join(pieces)}))
