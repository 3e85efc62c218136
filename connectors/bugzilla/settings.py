"""The `[[tracker]]` table of a Bugzilla site."""

import re
from typing import Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, field_validator

from connectors.base import ReportId
from connectors.settings import TrackerSettings
from summarizer.credentials import VariableName
from summarizer.urls import site_root

WITHDRAWN = "obsolete"
"""The tag that folds a comment which has been superseded."""
FOLDING = (WITHDRAWN, "spam")
"""The tags that fold a comment on a new site."""

_PAGE = re.compile(r"/(?:rest|\w+\.cgi)$")


class BugzillaSettings(TrackerSettings):
    """A site, its products, and the bot's account there."""

    kind: Literal["bugzilla"] = "bugzilla"
    projects: tuple[str, ...] = Field(min_length=1)
    url: str
    login: str | None = Field(default=None, repr=False)
    """Stock Bugzilla cannot say whom a key belongs to, so it needs this."""
    token_env: VariableName | None = "BUGZILLA_API_KEY"
    """None reads anonymously."""
    bots: tuple[str, ...] = Field(default=(), repr=False)
    """Logins of automatic accounts, which Bugzilla does not tell from people."""
    harmless_tags: frozenset[str] = frozenset()
    """Comment tags that fold nothing on this site. A comment with any other tag is not quoted."""
    edit_group: str = "editbugs"
    """The site's `edit_comments_group`, on Mozilla's fork."""
    timeout: float = Field(default=30, gt=0)
    """Seconds."""

    @field_validator("url")
    @classmethod
    def _spell_url(cls, url: str) -> str:
        return _PAGE.sub("", site_root(url))

    @field_validator("projects")
    @classmethod
    def _check_products(cls, products: tuple[str, ...]) -> tuple[str, ...]:
        names = {product.strip().casefold() for product in products}
        # Bugzilla reads an empty product as every product.
        if "" in names or len(names) < len(products):
            raise ValueError('name each product once, as in ["Firefox", "Core"]')
        return tuple(product.strip() for product in products)

    @field_validator("harmless_tags")
    @classmethod
    def _check_tags(cls, tags: frozenset[str]) -> frozenset[str]:
        tags = frozenset(tag.strip().lower() for tag in tags)
        if folding := tags.intersection(FOLDING):
            raise ValueError(f'leave out "{min(folding)}", which always keeps a comment from being quoted')
        return tags

    @property
    def address(self) -> str:
        return self.url

    @classmethod
    def for_url(cls, url: str) -> tuple["BugzillaSettings", ReportId] | None:
        try:
            page = site_root(url)
        except ValueError:
            return None
        number = parse_qs(urlsplit(url.strip()).query).get("id", [""])[0].rstrip("/")
        if not page.endswith("/show_bug.cgi") or not re.fullmatch(r"[0-9]{1,10}", number):
            return None
        # A bug's URL does not name its product.
        settings = cls.model_construct(url=_PAGE.sub("", page), projects=(), token_env=None)
        return settings, ReportId("", str(int(number)))

    def locate(self, url: str) -> ReportId | None:
        found = self.for_url(url)
        return found[1] if found and found[0].url == self.url else None
