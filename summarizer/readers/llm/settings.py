"""The `[llm]` table. docs/llm.md describes each key."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictBool, StrictInt, StringConstraints, field_validator

from summarizer.credentials import VariableName
from summarizer.urls import site_root

_OURS = {"model", "messages", "response_format", "stream", "n"}


class Llm(BaseModel):
    """Which language model reads the threads, and what it may cost."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: str
    model: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    token_env: VariableName | None = None
    context: Annotated[StrictInt, Field(ge=4096)] = 32_768
    """Tokens, for a prompt and its answer together."""
    parallel: Annotated[StrictInt, Field(ge=1, le=256)] = 8
    timeout: float = Field(default=300, gt=0, le=86_400)
    """Seconds."""
    daily_tokens: Annotated[StrictInt, Field(ge=0)] = 5_000_000
    send_restricted: StrictBool = False
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields of each request, such as `reasoning_effort`."""

    @field_validator("url")
    @classmethod
    def _spell_url(cls, url: str) -> str:
        if "?" in url:
            raise ValueError("leave the query out of the address; a key goes in the variable that token_env names")
        if "://" not in url:
            raise ValueError('write a full address, such as "http://localhost:11434/v1"')
        return site_root(url).removesuffix("/chat/completions")

    @field_validator("options")
    @classmethod
    def _leave_ours(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := _OURS & options.keys():
            raise ValueError(f"bugbrief sets `{min(taken)}` itself; remove it")
        return options

    def __hash__(self) -> int:
        return hash(self.model_dump_json())
