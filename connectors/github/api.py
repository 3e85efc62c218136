"""Requests through PyGithub, each sent once, to one host.

We use its requester rather than its objects, which fetch once more for each absent field, never send
`If-None-Match`, and take a redirected write for a success.
"""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar
from urllib.parse import urlsplit

import requests
from github import Auth, Github, GithubException
from pydantic import BaseModel

from connectors.base import Quota
from connectors.errors import AccessError, RateLimitError, TrackerError, UnavailableError
from connectors.github.failures import Reply, failure, query_failure
from connectors.github.settings import GitHubSettings

PAGE_SIZE = 100
"""The most rows that GitHub gives at once."""

Row = TypeVar("Row", bound=BaseModel)


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    next: str | None
    """The path of the next page. GitHub refuses page numbers that we work out ourselves."""


class Api:
    """One server, with one credential."""

    def __init__(self, settings: GitHubSettings, auth: Auth.Auth | None) -> None:
        # At lower levels PyGithub logs whole replies, private text included.
        logging.getLogger("github").setLevel(logging.WARNING)
        self._root = urlsplit(settings.url)
        self._limits_in_a_row = 0
        self.quota: Quota | None = None
        """None on an Enterprise Server that has no rate limit."""
        self.anonymous = auth is None
        client = partial(
            Github,
            base_url=settings.url,
            auth=auth,
            user_agent="bugbrief",
            timeout=settings.timeout,
            retry=None,  # The default sends a failed POST eleven times, and sleeps through rate limits.
            seconds_between_requests=None,
        )
        # PyGithub takes each POST for a write, and would pause before and after a query.
        self._asker = client(seconds_between_writes=None).requester
        self._requester = client(seconds_between_writes=settings.seconds_between_writes).requester

    def get(self, path: str, etag: str | None = None) -> Reply:
        """With an `etag`, the reply may be an empty 304, which costs no quota."""
        return self._send("GET", path, headers={"If-None-Match": etag} if etag else {})

    def pages(self, path: str) -> Iterator[Reply]:
        following: str | None = path
        while following:
            yield (reply := self.get(following))
            following = self.next_page(reply)

    def write(self, verb: str, path: str, content: dict[str, str] | None = None) -> Reply:
        return self._send(verb, path, headers={}, content=content)

    def query(self, graphql: str, **variables: object) -> Reply:
        """The reply may lack whatever the server does not know or will not tell. A passing fault is raised."""
        reply = self._send("POST", self._asker.graphql_url, {}, {"query": graphql, "variables": variables})
        if error := query_failure(reply):
            raise error
        return reply

    def parse(self, reply: Reply, model: type[Row]) -> Row:
        try:
            return model.model_validate(json.loads(reply.text))
        except ValueError:
            pass
        raise self._nonsense()

    def page(self, reply: Reply, model: type[Row]) -> Page[Row]:
        try:
            if isinstance(rows := json.loads(reply.text), list):
                return Page([model.model_validate(row) for row in rows], self.next_page(reply))
        except ValueError:
            pass
        raise self._nonsense()

    def next_page(self, reply: Reply) -> str | None:
        links = requests.utils.parse_header_links(reply.headers.get("link", ""))
        return next((self.path_of(link["url"]) for link in links if link.get("rel") == "next"), None)

    def path_of(self, url: str) -> str:
        """A URL from a reply, less its host: wherever it points, the token goes to the configured server alone."""
        parts = urlsplit(url)
        path = "/" + parts.path.removeprefix(self._root.path).lstrip("/")
        return f"{path}?{parts.query}" if parts.query else path

    def _send(
        self, verb: str, path: str, headers: dict[str, str], content: Mapping[str, object] | None = None
    ) -> Reply:
        what = f"{verb} {urlsplit(path).path}"
        requester = self._asker if path == self._asker.graphql_url else self._requester
        error: TrackerError
        # Raised after the `try`, so that no exception that holds the request's headers stays attached.
        try:
            reply = Reply(*requester.requestJson(verb, path, headers=headers, input=content))
        except GithubException as refusal:
            reply = Reply(refusal.status, refusal.headers or {}, json.dumps(refusal.data))
            error = self._failure(reply, "Renewing the App's token", writing=False)
            if not isinstance(error, UnavailableError | RateLimitError):
                error = AccessError(str(error))
        except requests.RequestException as fault:
            error = UnavailableError(f"{what}: no answer from {self._root.netloc} ({type(fault).__name__}).")
        except RuntimeError:
            error = AccessError(f"{what}: {self._root.netloc} redirects elsewhere. Check that `url` is the API root.")
        else:
            self.quota = reply.quota or self.quota
            if reply.status < 300 or reply.status == 304:
                self._limits_in_a_row = 0
                return reply
            error = self._failure(reply, what, writing=verb != "GET")
        raise error

    def _failure(self, reply: Reply, what: str, *, writing: bool) -> TrackerError:
        error = failure(reply, what, writing=writing, limits_in_a_row=self._limits_in_a_row)
        self._limits_in_a_row += isinstance(error, RateLimitError)
        return error

    def _nonsense(self) -> UnavailableError:
        return UnavailableError(
            f"{self._root.geturl()} did not answer as GitHub's API does. On Enterprise Server, `url` ends in /api/v3."
        )
