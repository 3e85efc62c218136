"""Requests through python-bugzilla, with a time-out, and with the API key kept out of errors and logs."""

import logging
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

import requests
from bugzilla import Bugzilla, BugzillaError
from pydantic import BaseModel

from connectors.bugzilla.failures import failure
from connectors.errors import TrackerError, UnavailableError
from connectors.headers import server_time
from summarizer.errors import InputError

_Result = TypeVar("_Result")
_Shape = TypeVar("_Shape", bound=BaseModel)

_QUERY = re.compile(r"(?<=/rest/)([^\s?]*)\?\S*")


def _without_query(record: logging.LogRecord) -> bool:
    record.msg, record.args = _QUERY.sub(r"\1", record.getMessage()), None
    return True


def _quiet_logs() -> None:
    """urllib3 logs whole URLs, which hold the key, and the SDK logs logins and replies."""
    for name in ("urllib3.connection", "urllib3.connectionpool"):
        logging.getLogger(name).addFilter(_without_query)
    logging.getLogger("bugzilla._backendrest").disabled = True


class _Session(requests.Session):
    """Keeps the last reply, whose status and headers the SDK drops."""

    def __init__(self, timeout: float, *, anonymous: bool) -> None:
        super().__init__()
        self.reply: requests.Response | None = None
        # A redirect would carry the key to another host, or turn a POST into a GET that looks like success.
        self._options: dict[str, Any] = {"timeout": timeout, "allow_redirects": anonymous}

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        self.reply = super().request(*args, **kwargs | self._options)
        if 300 <= self.reply.status_code < 400:
            raise requests.TooManyRedirects
        return self.reply


class Api:
    """One site's REST API. Paths start below `/rest/`."""

    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        if key is not None and not (key.isascii() and key.isprintable()):
            raise InputError("The Bugzilla API key holds characters that no key has. Copy it again.")
        _quiet_logs()
        self._url = url
        self._key = key
        self._session = _Session(timeout, anonymous=key is None)
        self.now = datetime.now(UTC)
        """The server's time at its last reply."""
        self._sdk = Bugzilla(None, force_rest=True, use_creds=False, requests_session=self._session)
        self._send("version", lambda: self._sdk.connect(f"{url}/rest/"))
        self.mozilla: bool = self._sdk.bz_ver_major > 2000
        """Whether it is Mozilla's fork, whose versions are dates."""
        if key and self.mozilla:
            self._session.headers["X-BUGZILLA-API-KEY"] = key
        elif key:
            # Stock Bugzilla takes the key only in the URL.
            self._sdk.api_key = key
            self._send("version", self._sdk.connect)

    def get(self, shape: type[_Shape], path: str, **query: object) -> _Shape:
        return self._send(path, lambda: shape.model_validate(self._sdk._backend._get(path, query)))

    def post(self, shape: type[_Shape], path: str, body: Mapping[str, object]) -> _Shape:
        # The SDK's own way to comment does not return the comment's id.
        return self._send(path, lambda: shape.model_validate(self._sdk._backend._post(path, body)), writing=True)

    def put(self, path: str, body: Mapping[str, object]) -> None:
        def call() -> None:
            try:
                self._sdk._backend._put(path, body)
            except ValueError:
                # The SDK takes every reply for an object, but tags come back as a list.
                if self._session.reply is None or not isinstance(self._session.reply.json(), list):
                    raise

        self._send(path, call, writing=True)

    def _send(self, path: str, call: Callable[[], _Result], *, writing: bool = False) -> _Result:
        self._session.reply = None
        try:
            result = call()
        except (OSError, BugzillaError, ValueError, TypeError, KeyError, AttributeError) as error:
            cause = type(error).__name__
        else:
            if self._session.reply is not None:
                self.now = server_time(self._session.reply.headers)
            return result
        # Raised out here so that the SDK's exception, which holds the key, is not chained to ours.
        raise self._failure(f"{self._url}/rest/{path}", cause, writing=writing)

    def _failure(self, what: str, cause: str, *, writing: bool) -> TrackerError:
        if (reply := self._session.reply) is None:
            return UnavailableError(f"{what}: no reply from Bugzilla ({cause}).")
        text = reply.text.replace(self._key, "(the key)") if self._key else reply.text
        return failure(reply.status_code, reply.headers, text, what, writing=writing)
