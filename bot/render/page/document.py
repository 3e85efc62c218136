"""Writes the page. Jinja escapes every value, and the page's policy lets nothing but our own style and script run."""

from base64 import b64encode
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.render import lines, reasons
from bot.render.page.events import told
from bot.render.page.inert import address, shown, site, title_of
from bot.render.page.view import View
from bot.render.wording import counted, day
from summarizer.summary import Summary
from summarizer.thread import Thread

_PACKAGE = "bot.render.page"
_HUES = 8


def render_page(
    reports: Iterable[tuple[Thread, Summary]], *, explain: bool = False, since: datetime | None = None
) -> str:
    """One HTML document. Each summary must have its explanation, which `explain` shows from the start.

    What came after `since` is marked as new, until the reader picks another date.
    """
    views = [View(thread, summary) for thread, summary in reports]
    return templates().get_template("page.html").render(views=views, explain=explain, since=since)


@cache
def templates() -> Environment:
    """The page's templates, with their filters."""
    environment = Environment(
        loader=PackageLoader(_PACKAGE, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "address": address,
        "shown": shown,
        "site": site,
        "title_of": title_of,
        "told": told,
        "hue": lambda name: crc32(name.encode()) % _HUES,
        "day": day,
        "counted": counted,
    }
    style, script = _read("page.css"), '"use strict";\n' + _read("folding.js", "news.js", "place.js", "page.js")
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    environment.globals |= {"lines": lines, "reasons": reasons, "style": style, "script": script, "policy": policy}
    return environment


def _read(*names: str) -> str:
    return "\n".join(files(_PACKAGE).joinpath(name).read_text("utf-8") for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
