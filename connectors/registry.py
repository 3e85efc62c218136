"""Every kind of tracker, by its name in `bot.toml`, and the way to open one."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

from connectors.base import Connector
from connectors.bugzilla.settings import BugzillaSettings
from connectors.folder.settings import FolderSettings
from connectors.github.settings import GitHubSettings
from connectors.launchpad.settings import LaunchpadSettings
from connectors.settings import TrackerSettings

KINDS: dict[str, type[TrackerSettings]] = {
    "github": GitHubSettings,
    "bugzilla": BugzillaSettings,
    "launchpad": LaunchpadSettings,
    "folder": FolderSettings,
}


class TakesPatterns(Protocol):
    """What a connector adds if its `projects` may hold patterns."""

    def projects(self, pattern: str) -> Sequence[str]:
        """The projects that fit it now. Ask before each round of polls, which it makes cheaper."""


def connect(settings: TrackerSettings) -> Connector:
    """Load the kind's SDK and sign in. Raises `InputError` for missing credentials, `AccessError` for rejected ones."""
    connector: Connector = import_module(f"connectors.{settings.kind}.connector").connect(settings)
    return connector


def projects_in(entry: str, settings: TrackerSettings, connector: Connector) -> Sequence[str]:
    """The projects that an entry of `projects` stands for now. Only a pattern costs requests."""
    return [entry] if entry in settings.named else cast(TakesPatterns, connector).projects(entry)
