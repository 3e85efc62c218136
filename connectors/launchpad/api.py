"""Requests through launchpadlib: each write sent once, nothing cached, and credentials shown to one host."""

import json
from datetime import UTC, datetime
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.parse import urlencode

import httplib2
from launchpadlib.launchpad import Launchpad
from lazr.restfulclient._browser import RestfulHttp
from pydantic import BaseModel, ValidationError

from connectors.errors import AccessError, GoneError, UnavailableError
from connectors.headers import server_time
from connectors.launchpad.failures import failure

_Shape = TypeVar("_Shape", bound=BaseModel)


class _Http(RestfulHttp):  # type: ignore[misc]
    """Raises our errors from below the SDK, so that it never gets to retry, sleep or start a login."""

    def __init__(self, site: str, credentials: Any, timeout: float) -> None:
        super().__init__(credentials, None, timeout)
        self._site = site
        self.now = datetime.now(UTC)

    def _request(self, connection: Any, host: str, url: str, *rest: Any) -> Any:
        # Links and redirects come through here, and the SDK would sign each in plain text.
        if not url.startswith(f"{self._site}/"):
            raise AccessError(
                f"{self._site} points to {host}, which is not followed. Check that `url` is the API root."
            )
        return super()._request(connection, host, url, *rest)

    def _conn_request(self, connection: Any, target: str, method: str, body: Any, headers: dict[str, str]) -> Any:
        what, writing = self._site + target.partition("?")[0], method != "GET"
        send = _send_once if writing else super()._conn_request
        try:
            reply, content = send(connection, target, method, body, headers)
        except (OSError, HTTPException, httplib2.HttpLib2Error) as error:
            cause = type(error).__name__
        else:
            if reply.status >= (300 if writing else 400):
                raise failure(reply.status, reply, content, what, writing=writing)
            self.now = server_time(reply)
            return reply, content
        connection.close()
        raise UnavailableError(f"{what}: no reply from Launchpad ({cause}).")


def _send_once(connection: Any, target: str, method: str, body: Any, headers: dict[str, str]) -> Any:
    """httplib2 takes a missing reply for a stale connection and sends again, so a write gets a fresh one instead."""
    connection.close()
    connection.request(method, target, body, headers | {"accept-encoding": "identity"})
    reply = connection.getresponse()
    return httplib2.Response(reply), reply.read()


class _Launchpad(Launchpad):  # type: ignore[misc]
    def __init__(self, site: str, http: _Http) -> None:
        self._http = http
        # With None for a cache, the SDK would keep replies, private text included, in a temporary folder.
        super().__init__(http.authorizer, None, None, service_root=site, cache=False, version="devel")

    def httpFactory(self, *_: Any) -> _Http:
        return self._http


class Api:
    """One site's `devel` API, as plain JSON: the SDK's objects fetch once for each row, and again after each write."""

    def __init__(self, site: str, credentials: Any, timeout: float) -> None:
        self.root = f"{site}/devel/"
        self._http = _Http(site, credentials, timeout)
        try:
            self._sdk = _Launchpad(site, self._http)
            self.statuses = self._statuses()
            """Those that a search may name. They grow over the years, and an unknown one fails the search."""
        except (GoneError, SyntaxError, ValueError, LookupError, AttributeError, httplib2.HttpLib2Error):
            raise AccessError(f"{self.root} is not Launchpad's API. Check `url`.") from None

    def _statuses(self) -> list[str]:
        task = self._sdk._wadl.representation_definitions["bug_task-full"].tag
        options = [option.get("value") for option in task.iterfind("{*}param[@name='status']/{*}option")]
        return [status for status in options if status != "Unknown"]

    @property
    def now(self) -> datetime:
        """The server's time at its last reply."""
        return self._http.now

    def get(self, shape: type[_Shape], url: str) -> _Shape:
        try:
            return shape.model_validate_json(self._sdk._browser.get(url))
        except (ValidationError, httplib2.HttpLib2Error):
            pass  # A validation error quotes the reply, so it is not chained.
        raise UnavailableError(f"{url.partition('?')[0]}: the reply is not what Launchpad's API sends.")

    def redirect(self, url: str) -> str | None:
        """Where an address points, without going there."""
        self._http.follow_redirects = False
        try:
            reply, _ = self._http.request(url, headers={"Accept": "application/json"})
        except httplib2.HttpLib2Error:
            return None
        finally:
            self._http.follow_redirects = True
        return str(reply["location"]) if "location" in reply else None

    def post(self, url: str, operation: str, **arguments: object) -> str:
        """Call a named operation. Returns the address of what it made, if anything."""
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        reply, _ = self._sdk._browser._request(url, encode(operation, arguments), "POST", extra_headers=form)
        return str(reply.get("location", ""))


def encode(operation: str, arguments: dict[str, object]) -> str:
    """Launchpad reads each value as JSON if it can, so text must be quoted to stay text."""
    return urlencode({"ws.op": operation} | {name: json.dumps(value) for name, value in arguments.items()})
