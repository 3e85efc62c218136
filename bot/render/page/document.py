"""Writes the page. Jinja escapes every value, and the page's policy lets nothing but our own style and script run."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.render import lines, reasons
from bot.render.page.view import View, address, shown
from bot.render.wording import counted, day
from summarizer.summary import Summary
from summarizer.thread import Thread

_PACKAGE = "bot.render.page"
_HUES = 8


def render_page(reports: Iterable[tuple[Thread, Summary]], *, explain: bool = False) -> str:
    """One HTML document. Each summary must have its explanation, which `explain` shows from the start."""
    templates = Environment(
        loader=PackageLoader(_PACKAGE, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"lines": lines, "reasons": reasons}
    templates.filters |= {
        "address": address,
        "shown": shown,
        "hue": lambda name: crc32(name.encode()) % _HUES,
        "day": day,
        "counted": counted,
    }
    style, script = (files(_PACKAGE).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    views = [View(thread, summary) for thread, summary in reports]
    page = templates.get_template("page.html")
    return page.render(views=views, explain=explain, style=style, script=script, policy=policy)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
