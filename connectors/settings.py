"""The keys that every `[[tracker]]` table shares. Each tracker's package adds its own."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

from connectors.base import ReportId


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


ConfigPath = Annotated[Path, AfterValidator(_from_config_folder)]
"""A path that starts at the config file's folder, which the validation context gives as `folder`."""


class TrackerSettings(BaseModel, ABC):
    """How to reach one tracker, as plain data. Importing a subclass loads no SDK."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str
    projects: tuple[str, ...]

    @property
    @abstractmethod
    def address(self) -> str:
        """The server or folder, spelled one way only. It names the tracker in logs and in the database."""

    @property
    def named(self) -> tuple[str, ...]:
        """The entries of `projects` that are one project each. The others are patterns, which stand for many."""
        return self.projects

    def covers(self, project: str) -> bool:
        """Whether the project, in any letter case, is named or fits a pattern."""
        return project.lower() in map(str.lower, self.named)

    @classmethod
    def for_url(cls, url: str) -> tuple[Self, ReportId] | None:
        """Settings that read the report at `url` with no config, or None if the URL is not of this kind."""
        return None

    def locate(self, url: str) -> ReportId | None:
        """The report at `url`, if it is on this very server. Its project is empty if the URL names none."""
        return None
