"""One endpoint: sends prompts within the caps, and turns each failure into a message that names the fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore, Lock
from time import monotonic
from typing import Any

import openai
from pydantic import BaseModel, Field

from summarizer.credentials import secret_from
from summarizer.errors import InputError
from summarizer.readers.llm.errors import EndpointError, TooLongError
from summarizer.readers.llm.ledger import Ledger
from summarizer.readers.llm.prompt import Prompt, tokens_in
from summarizer.readers.llm.settings import Llm

ANSWER_TOKENS = 1024
"""The room that is left for an answer, which takes about a quarter of it."""
URGENT_SECONDS = 15.0

_CONNECT_SECONDS = 10.0
_REST_SECONDS = 60.0
_RATE_LIMIT_RETRIES = 4
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
_TOO_LONG = re.compile(
    r"context.{0,3}(?:length|size|window)|(?:prompt|input).{0,20}too long|maximum.{0,30}tokens", re.I
)
_ADVICE = {
    401: "Put a valid key in the variable that `token_env` names.",
    403: "Put a key that may use this model in the variable that `token_env` names.",
    404: "Check `model`, and `url`, which usually ends in /v1.",
    429: "The key's rate limit or credit is used up. A lower `parallel` may help.",
}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0, lt=10**9)
    completion_tokens: int | None = Field(default=None, ge=0, lt=10**9)


class Completion(BaseModel):
    """What is used of a reply. The library builds its own object from any JSON at all, unchecked."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def prompt_tokens(self) -> int:
        """0 if the server does not say."""
        return (self.usage and self.usage.prompt_tokens) or 0

    @property
    def answer_tokens(self) -> int:
        return (self.usage and self.usage.completion_tokens) or tokens_in(self.choices[0].message.content or "")


class Client:
    """Safe to share between threads."""

    def __init__(self, settings: Llm, ledger: Ledger) -> None:
        self._settings, self._ledger = settings, ledger
        self._key = secret_from(settings.token_env) if settings.token_env else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"The environment variable {settings.token_env} holds characters that no API key has.")
        # A redirect would take the thread elsewhere, and a proxy could read a plain request and its key.
        http = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=settings.url.startswith("https:"), event_hooks={"request": [self._sign]}
        )
        self._chat = openai.OpenAI(base_url=settings.url, api_key="unused", max_retries=0, http_client=http)
        self._turned_down: set[str] = set()
        self._turns, self._lock = BoundedSemaphore(settings.parallel), Lock()
        self._promised = 0
        """The tokens of the requests that are under way."""
        self._answered_at = self._resting_until = -_REST_SECONDS

    def complete(self, prompt: Prompt, schema: dict[str, Any], *, urgent: bool, **wishes: object) -> Completion:
        """`wishes` are fields of the request that the model may turn down. Raises `EndpointError`."""
        seconds = min(self._settings.timeout, URGENT_SECONDS) if urgent else self._settings.timeout
        with self._turn(seconds if urgent else None), self._within_cap(prompt.tokens + ANSWER_TOKENS):
            if (started := monotonic()) < self._resting_until:
                raise self._silence(self._settings.timeout)
            try:
                reply = Completion.model_validate(
                    self._send(prompt, schema, seconds, {"temperature": 0} | wishes), from_attributes=True
                )
            except openai.APITimeoutError:
                # It may be billed all the same. If nothing else was answered either, the queue behind need not wait.
                self._ledger.spend(prompt.tokens, 0)
                if not urgent and self._answered_at < started:
                    self._resting_until = monotonic() + _REST_SECONDS
                failure = self._silence(seconds)
            except (openai.OpenAIError, ValueError) as error:
                failure = self._failure(error)
            else:
                self._answered_at = monotonic()
                self._ledger.spend(reply.prompt_tokens or prompt.tokens, reply.answer_tokens)
                return reply
        raise failure  # Out here it is chained to no error of the library's, which holds the request and its key.

    def _sign(self, request: Any) -> None:
        """The library adds headers from OPENAI_* variables, which were meant for another endpoint."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _send(
        self, prompt: Prompt, schema: dict[str, Any], seconds: float, wishes: dict[str, object], retries: int = 0
    ) -> object:
        wishes = {name: value for name, value in wishes.items() if name not in self._turned_down}
        try:
            return self._chat.with_options(max_retries=retries).chat.completions.create(
                model=self._settings.model,
                messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "strict": True, "schema": schema},
                },
                extra_body=wishes | self._settings.options,
                timeout=openai.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
            )
        except openai.RateLimitError:
            # The library's retries would also repeat a request that timed out, so they start only here.
            if retries or seconds < self._settings.timeout:
                raise
            retries = _RATE_LIMIT_RETRIES
        except openai.BadRequestError as error:
            # Reasoning models take neither temperature nor max_tokens.
            if error.param not in wishes:
                raise
            self._turned_down.add(error.param)
        return self._send(prompt, schema, seconds, wishes, retries)

    @contextmanager
    def _turn(self, seconds: float | None) -> Iterator[None]:
        if not self._turns.acquire(timeout=seconds):
            raise self._silence(seconds or 0)
        try:
            yield
        finally:
            self._turns.release()

    @contextmanager
    def _within_cap(self, tokens: int) -> Iterator[None]:
        with self._lock:
            if self._ledger.spent_today().tokens + self._promised + tokens > self._settings.daily_tokens:
                raise EndpointError(
                    f"This thread would pass the day's cap of {self._settings.daily_tokens:,} tokens. "
                    "Wait for midnight UTC, or raise `daily_tokens` in [llm]."
                )
            self._promised += tokens
        try:
            yield
        finally:
            with self._lock:
                self._promised -= tokens

    def _silence(self, seconds: float) -> EndpointError:
        return EndpointError(
            f"{self._settings.url} gave no answer within {seconds:g} s. "
            "For a slow server, lower `parallel` or raise `timeout` in [llm]."
        )

    def _failure(self, error: Exception) -> EndpointError:
        url, detail = self._settings.url, str(error.__cause__ or error)
        detail = " ".join((detail.replace(self._key, "[secret]") if self._key else detail).split())[:300]
        if isinstance(error, openai.APIConnectionError):
            return EndpointError(f"Cannot reach {url}. Check `url`, and that the server is running.", detail)
        if not isinstance(error, openai.APIStatusError):
            return EndpointError(f"The reply of {url} is no chat completion. Check `url`, which usually ends in /v1.")
        status = error.status_code
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(detail)):
            return TooLongError(None)
        if status < 400:
            advice = "Redirects are not followed: set `url` to the final address."
        elif status < 500:
            advice = _ADVICE.get(status, "The server must take a JSON schema. `bugbrief check` shows its own message.")
        else:
            advice = "The server's log should say why."
        return EndpointError(f"{url} answered with HTTP {status}. {advice}", detail)
