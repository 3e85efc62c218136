"""The `[[tracker]]` table for GitHub, and the addresses of its issues."""

import os
import re
from fnmatch import fnmatchcase
from itertools import permutations
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from connectors.base import ReportId
from connectors.settings import ConfigPath, TrackerSettings
from summarizer.credentials import VariableName
from summarizer.errors import InputError
from summarizer.urls import site_root

PUBLIC_API = "https://api.github.com"

_REPOSITORY = r"[\w-]+/(?!\.\.?(?:/|$))[\w.-]+"
_PATTERN = r"[\w-]+/[\w.-]*\*[\w.*-]*"
_ISSUE_URL = re.compile(
    rf"(?P<server>https?://[\w.-]+(?::\d+)?)(?:(?:/api/v3)?/repos)?/(?P<project>{_REPOSITORY})"
    r"/(?P<kind>issues|pull)/0*(?P<number>\d+)/?(?:[?#].*)?",
    re.ASCII | re.IGNORECASE,
)


def _api_root(url: str) -> str:
    """The one spelling of a server's API root, from that root or from the address that people browse."""
    root = site_root(url)
    host = urlsplit(root).netloc
    if host in ("github.com", "www.github.com", "api.github.com", "redirect.github.com"):
        return PUBLIC_API
    return f"https://api.{host.removeprefix('api.')}" if host.endswith(".ghe.com") else root


def fits(project: str, pattern: str) -> bool:
    return fnmatchcase(project.lower(), pattern.lower())


def _issue_at(url: str) -> tuple[str, ReportId] | None:
    """The API root and the report that an issue's address names."""
    if not (found := _ISSUE_URL.fullmatch(url.strip())):
        return None
    if found["kind"].lower() == "pull":
        raise InputError(f"{url} is a pull request. Only issues are summarized.")
    try:
        root = _api_root(found["server"])
    except ValueError:
        return None
    if not urlsplit(root).netloc.startswith("api."):
        root += "/api/v3"
    return root, ReportId(found["project"], found["number"])


class GitHubSettings(TrackerSettings):
    """Signs in as a GitHub App if `app_id` is set, and otherwise with the token in `token_env`."""

    kind: Literal["github"] = "github"
    url: str = PUBLIC_API
    exclude_projects: tuple[str, ...] = ()
    login: str | None = None
    token_env: VariableName | None = "GITHUB_TOKEN"
    """None reads without an account."""
    app_id: int | str | None = None
    private_key_file: ConfigPath | None = None
    private_key_env: VariableName | None = None
    timeout: int = Field(default=30, gt=0)
    """Seconds."""
    seconds_between_writes: float = Field(default=1, ge=0)
    """GitHub asks for one second, and counts faster writers as abusive."""

    @field_validator("url")
    @classmethod
    def _spell_url(cls, url: str) -> str:
        return _api_root(url)

    @field_validator("projects", "exclude_projects")
    @classmethod
    def _check_names(cls, projects: tuple[str, ...]) -> tuple[str, ...]:
        for project in projects:
            if not re.fullmatch(f"{_REPOSITORY}|{_PATTERN}", project, re.ASCII):
                raise ValueError(f'"{project}" is not a repository: write "owner/repo", or "owner/*" for them all')
        return projects

    @field_validator("projects")
    @classmethod
    def _check_projects(cls, projects: tuple[str, ...]) -> tuple[str, ...]:
        if not projects:
            raise ValueError('name at least one repository, as in ["owner/repo"]')
        if len({project.lower() for project in projects}) < len(projects):
            raise ValueError("a repository is named twice: remove one")
        for pattern, project in permutations(projects, 2):
            if "*" in pattern and fits(project, pattern):
                raise ValueError(f'"{pattern}" already covers "{project}": remove one')
        return projects

    @model_validator(mode="after")
    def _check_app(self) -> Self:
        keys = [key for key in (self.private_key_file, self.private_key_env) if key]
        if len(keys) != bool(self.app_id):
            raise ValueError("a GitHub App needs app_id and exactly one of private_key_file and private_key_env")
        return self

    @model_validator(mode="after")
    def _check_exclusions(self) -> Self:
        if excluded := [each for each in self.projects if self._excludes(each)]:
            raise ValueError(f'exclude_projects leaves nothing of "{excluded[0]}" in projects: remove one')
        return self

    @property
    def named(self) -> tuple[str, ...]:
        return tuple(each for each in self.projects if "*" not in each)

    def covers(self, project: str) -> bool:
        return any(fits(project, each) for each in self.projects) and not self._excludes(project)

    def _excludes(self, project: str) -> bool:
        return any(fits(project, each) for each in self.exclude_projects)

    @property
    def address(self) -> str:
        return self.url

    @classmethod
    def for_url(cls, url: str) -> tuple[Self, ReportId] | None:
        if not (found := _issue_at(url)):
            return None
        root, report = found
        # Anyone can send a link to a server of their own, so the token is for github.com alone.
        has_token = root == PUBLIC_API and os.environ.get("GITHUB_TOKEN", "").strip()
        return cls(url=root, projects=(report.project,), token_env="GITHUB_TOKEN" if has_token else None), report

    def locate(self, url: str) -> ReportId | None:
        if not (found := _issue_at(url)):
            return None
        root, report = found
        if root.removesuffix("/api/v3") != self.url.removesuffix("/api/v3"):
            return None
        spellings = {project.lower(): project for project in self.projects}
        return ReportId(spellings.get(report.project.lower(), report.project), report.number)
