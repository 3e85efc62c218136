"""Every kind of tracker, by its name in `bot.toml`, and the way to open one."""

from importlib import import_module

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


def connect(settings: TrackerSettings) -> Connector:
    """Load the kind's SDK and sign in. Raises `InputError` for missing credentials, `AccessError` for rejected ones."""
    connector: Connector = import_module(f"connectors.{settings.kind}.connector").connect(settings)
    return connector
