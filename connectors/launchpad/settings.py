"""The `[[tracker]]` table of a Launchpad site."""

import re
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from pydantic import Field, field_validator

from connectors.base import ReportId
from connectors.settings import ConfigPath, TrackerSettings
from summarizer.urls import site_root

PRODUCTION = "https://api.launchpad.net"

_NAME = r"[a-z0-9][a-z0-9+.-]*"
_TARGET = re.compile(rf"({_NAME})(?:/(?:\+source/)?({_NAME}))?")
_HOST = re.compile(r"(?<=://)(?:(?:api|bugs|www)\.)?(?=(?:[\w-]+\.)?launchpad\.\w+(?:[:/]|$))")
_BUG = re.compile(r"(?:/(?P<target>.+)/\+bug|(?P<short>/bugs))/(?P<number>[0-9]{1,10})(?:/.*)?")


def api_root(url: str) -> str:
    """The API's root, from any spelling of a Launchpad site's address."""
    return _HOST.sub("api.", re.sub(r"/(?:devel|1\.0|beta)$", "", site_root(url)), count=1)


def web_root(api: str) -> str:
    """Where people sign in on the site whose API is at `api`."""
    return api.replace("://api.", "://", 1)


def target_of(path: str) -> str:
    """The project or source package that a path such as `ubuntu/noble/+source/vim` belongs to, less its series."""
    pillar, *rest = unquote(path).strip("/").split("/")
    return f"{pillar}/+source/{rest[-1]}" if "+source" in rest else pillar


def covers(project: str, target: str) -> bool:
    """Whether a configured project takes in a target. A distribution takes in its source packages."""
    return project in (target, target.partition("/")[0])


class LaunchpadSettings(TrackerSettings):
    """A site, its bug targets, and the file that `bugbrief login launchpad` wrote."""

    kind: Literal["launchpad"] = "launchpad"
    projects: tuple[str, ...] = Field(min_length=1)
    url: str = PRODUCTION
    login: str | None = None
    """If given, the credentials must be this account's."""
    credentials_file: ConfigPath | None = Field(default=Path("launchpad.credentials"), validate_default=True)
    """None reads anonymously."""
    bots: tuple[str, ...] = ()
    """Names of automatic accounts, which Launchpad does not tell from people."""
    timeout: float = Field(default=30, gt=0)
    """Seconds."""

    @field_validator("url")
    @classmethod
    def _spell_url(cls, url: str) -> str:
        return api_root(url)

    @field_validator("projects")
    @classmethod
    def _spell_targets(cls, projects: tuple[str, ...]) -> tuple[str, ...]:
        targets = []
        for project in projects:
            if not (match := _TARGET.fullmatch(project.strip("/ ").lower())):
                raise ValueError(f'"{project}" is no bug target: write it like "nova" or "ubuntu/+source/vim"')
            targets.append("/+source/".join(filter(None, match.groups())))
        return tuple(dict.fromkeys(targets))

    @property
    def address(self) -> str:
        return self.url

    @classmethod
    def for_url(cls, url: str) -> tuple["LaunchpadSettings", ReportId] | None:
        try:
            page = site_root(url)
        except ValueError:
            return None
        path = urlsplit(page).path
        bug = _BUG.fullmatch(unquote(path))
        # Any site may have a /bugs/12, so that form counts only on a host named Launchpad.
        if bug is None or (bug["short"] and not _HOST.search(page)):
            return None
        target = target_of(bug["target"] or "").lower()
        settings = cls.model_construct(url=api_root(page.removesuffix(path)), projects=(), credentials_file=None)
        return settings, ReportId(target, str(int(bug["number"])))

    def locate(self, url: str) -> ReportId | None:
        found = self.for_url(url)
        if found is None or found[0].url != self.url:
            return None
        target, number = found[1].project, found[1].number
        return ReportId(next((each for each in self.projects if covers(each, target)), target), number)
