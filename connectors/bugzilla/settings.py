"""The `[[tracker]]` table of a Bugzilla site."""

import re
from typing import Literal, Self
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, field_validator

from connectors.base import Connector, ReportId
from connectors.settings import TrackerSettings, secret_from
from connectors.urls import site_root

_PAGE = re.compile(r"/(?:rest|\w+\.cgi)$")


class BugzillaSettings(TrackerSettings):
    """A site, its products, and the bot's account there."""

    kind: Literal["bugzilla"] = "bugzilla"
    projects: tuple[str, ...] = Field(min_length=1)
    url: str
    login: str | None = Field(default=None, repr=False)
    """Stock Bugzilla cannot say whom a key belongs to, so it needs this."""
    token_env: str | None = "BUGZILLA_API_KEY"
    """None reads anonymously."""
    timeout: float = Field(default=30, gt=0)

    @field_validator("url")
    @classmethod
    def _site(cls, url: str) -> str:
        return _PAGE.sub("", site_root(url))

    @property
    def address(self) -> str:
        return self.url

    def connect(self) -> Connector:
        from connectors.bugzilla.connector import BugzillaConnector

        return BugzillaConnector(self, secret_from(self.token_env) if self.token_env else None)

    @classmethod
    def for_url(cls, url: str) -> tuple[Self, ReportId] | None:
        try:
            page = site_root(url)
        except ValueError:
            return None
        number = parse_qs(urlsplit(url.strip()).query).get("id", [""])[0].rstrip("/")
        if not page.endswith("/show_bug.cgi") or not re.fullmatch(r"[0-9]+", number):
            return None
        # A bug's URL does not name its product.
        return cls(url=page, projects=("",), token_env=None), ReportId("", str(int(number)))

    def locate(self, url: str) -> ReportId | None:
        found = self.for_url(url)
        if found is None or found[0].url != self.url:
            return None
        return ReportId(self.projects[0] if len(self.projects) == 1 else "", found[1].number)
