"""The options that `summarize` and `digest` share: who reads the threads, where, and from what date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from summarizer.errors import InputError
from summarizer.summary import Device, ReaderName

if TYPE_CHECKING:
    from bot.config.settings import SummarySettings
    from summarizer.readers.llm.settings import Llm

ReaderOption = Annotated[
    ReaderName | None, typer.Option(help="Who reads the thread.", show_default="llm if one is given, else builtin")
]
DeviceOption = Annotated[Device | None, typer.Option(help="Where the model runs.", show_default="auto")]
WorkersOption = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="The most processes for a large job.", show_default="one a core, up to 8"),
]
EncoderOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="A copy of the text encoder, to use instead of the hub's.")
]


@dataclass(frozen=True)
class ReaderFlags:
    reader: ReaderName | None
    llm_url: str | None
    llm_model: str | None
    llm_token_env: str | None
    device: Device | None
    encoder: Path | None

    @property
    def chosen(self) -> ReaderName | None:
        return self.reader or ("llm" if self.llm_url or self.llm_model else None)

    def over(
        self, settings: "SummarySettings", llm: "Llm | None", **more: object
    ) -> tuple["SummarySettings", "Llm | None"]:
        """The config's settings with these and `more` laid over them, and the language model if it is the reader."""
        from bot.cli.llm_flags import llm_from

        given = {"reader": self.chosen, "device": self.device, "encoder": self.encoder, **more}
        settings = settings.model_copy(update={key: value for key, value in given.items() if value is not None})
        return settings, settings.language_model(llm_from(llm, self.llm_url, self.llm_model, self.llm_token_env))


def moment(since: str) -> datetime:
    """The value of `--since`: a date, which is in UTC unless it names a zone, or a time ago."""
    from pydantic import TypeAdapter, ValidationError

    from bot.config.settings import Period
    from summarizer.thread import Moment

    now = datetime.now(UTC)
    if re.fullmatch(r"\s*\d+ ?m\s*", since, re.I):
        raise InputError(f"--since: {since!r} could mean minutes or months. Write it like 90min or 30d.")
    with suppress(ValidationError):
        ago: datetime = now - TypeAdapter(Period).validate_python(since.removesuffix(" ago"))
        return ago
    try:
        # A bare number would be taken for seconds since 1970.
        date: datetime = TypeAdapter(Moment).validate_python(None if _is_number(since) else since)
    except ValidationError:
        raise InputError(
            f"--since: {since!r} is no clear date. Write 2024-03-01, 2024-03-01T09:30+01:00, or a time ago such as 7d."
        ) from None
    if date > now:
        raise InputError(f"--since: {since} is in the future. A date with no zone is in UTC.")
    return date


def _is_number(text: str) -> bool:
    return text.strip().lstrip("-").replace(".", "", 1).isdecimal()
