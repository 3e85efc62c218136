"""The keys that every `[[tracker]]` table shares. Each tracker's package adds its own."""

import os
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

from connectors.base import ReportId
from summarizer.errors import InputError


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


ConfigPath = Annotated[Path, AfterValidator(_from_config_folder)]
"""A path that starts at the config file's folder, which the validation context gives as `folder`."""

_LOOKS_SECRET = re.compile(r"gh[pousr]_.*|github_pat_.*|[A-Za-z0-9]{40,}")


def _not_the_secret(name: str) -> str:
    # Later messages show the variable's name, so a secret pasted here must stop now.
    if not name.isidentifier() or _LOOKS_SECRET.fullmatch(name):
        raise ValueError('must be the name of an environment variable, such as "TRACKER_TOKEN", not the secret')
    return name


VariableName = Annotated[str, AfterValidator(_not_the_secret)]


class TrackerSettings(BaseModel, ABC):
    """How to reach one tracker, as plain data. Importing a subclass loads no SDK."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str
    projects: tuple[str, ...]

    @property
    @abstractmethod
    def address(self) -> str:
        """The server or folder, spelled one way only. It names the tracker in logs and in the database."""

    @classmethod
    def for_url(cls, url: str) -> tuple[Self, ReportId] | None:
        """Settings that read the report at `url` with no config, or None if the URL is not of this kind."""
        return None

    def locate(self, url: str) -> ReportId | None:
        """The report at `url`, if it is on this very server. Its project is empty if the URL names none."""
        return None


def secret_from(variable: str) -> str:
    """Read a token from the environment."""
    if secret := os.environ.get(variable, "").strip():
        return secret
    raise InputError(f"The environment variable {variable} is empty or not set. Put the tracker's token in it.")
