"""The digest as one HTML file. Each report's page is packed inside it, and is unpacked only when its row is opened."""

import gzip
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import ChoiceLoader, PackageLoader

from bot.render.digest import wording
from bot.render.page.document import render_page, templates
from summarizer.digest import Group, Row
from summarizer.news import last_change

_PACKAGE = "bot.render.digest"
_OUTSIDE_LINK = ' href="http'


class _Entry(NamedTuple):
    row: Row
    page: str


def render_digest(rows: Iterable[Row], scope: wording.Scope) -> str:
    """Each row's summary must have its explanation. Pages are made as the rows come, while others are being read."""
    shared = templates()
    assets = {tag: str(shared.globals[tag]) for tag in ("style", "script")}
    entries = scope.gathered(_packed(row, scope, assets) for row in rows)
    entries.sort(key=lambda entry: wording.place(entry.row))
    css, script = (files(_PACKAGE).joinpath(name).read_text("utf-8") for name in ("digest.css", "digest.js"))
    style = assets["style"] + css
    # A page that is opened from this one inherits its policy.
    policy = (
        f"default-src 'none'; style-src {_hashes(style, assets['style'])}; "
        f"script-src {_hashes(script, assets['script'])}; base-uri about:; form-action 'none'"
    )
    groups: dict[Group, list[tuple[int, Row]]] = {}
    for number, entry in enumerate(entries, 1):
        groups.setdefault(entry.row.group, []).append((number, entry.row))
    assert shared.loader
    ours = shared.overlay(loader=ChoiceLoader([PackageLoader(_PACKAGE, "."), shared.loader]))
    return ours.get_template("digest.html").render(
        groups=groups,
        pages=[entry.page for entry in entries],
        scope=scope,
        wording=wording,
        last_change=last_change,
        assets=assets,
        style=style,
        script=script,
        policy=policy,
    )


def _packed(row: Row, scope: wording.Scope, assets: dict[str, str]) -> _Entry:
    """Without the style and the script, which are the same in every page."""
    page = render_page([(row.thread, row.summary)], since=scope.since)
    for tag, source in assets.items():
        page = page.replace(f"<{tag}>{source}", f"<{tag}>", 1)
    # Without this, a link within the page would lead into the digest.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    # Trackers refuse to be shown in a frame. Each quotation mark from a thread is escaped, so only links match.
    page = page.replace(_OUTSIDE_LINK, f' target="_blank"{_OUTSIDE_LINK}')
    return _Entry(row, b64encode(gzip.compress(page.encode(errors="replace"), 6, mtime=0)).decode())


def _hashes(*sources: str) -> str:
    return " ".join(f"'sha256-{b64encode(sha256(each.encode()).digest()).decode()}'" for each in sources)
