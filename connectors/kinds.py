"""Every kind of tracker, by its name in `bot.toml`."""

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
