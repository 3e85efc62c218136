"""The `[[tracker]]` table for a folder of thread files."""

from typing import Literal

from pydantic import Field

from connectors.settings import ConfigPath, TrackerSettings


class FolderSettings(TrackerSettings):
    """Needs only `url`, the folder's path."""

    kind: Literal["folder"] = "folder"
    url: ConfigPath
    projects: tuple[str, ...] = Field(default=("threads",), min_length=1, max_length=1)
    """The folder is one project, and this is only its name in logs."""
    login: str = Field(default="bugbrief", min_length=1)

    @property
    def address(self) -> str:
        return str(self.url.resolve())
