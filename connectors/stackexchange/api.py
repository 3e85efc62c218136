"""Reads one discussion through the Stack Exchange API: https://api.stackexchange.com/docs"""

import os
import time
from collections.abc import Iterator
from itertools import count
from typing import Any

import requests
from pydantic import BaseModel, ValidationError

from connectors.errors import GoneError, TrackerError, UnavailableError
from connectors.stackexchange.threads import Discussions
from connectors.stackexchange.urls import PostId
from summarizer.entities import unescape
from summarizer.errors import InputError
from summarizer.limits import MAX_COMMENTS
from summarizer.thread import Thread

ROOT = "https://api.stackexchange.com/2.3"
KEY_ENV = "STACKEXCHANGE_KEY"

_PAGE = 100  # The most items in a page, and the most ids in a path.
_TIMEOUT = 30
_LONGEST_BACKOFF = 120


class _Item(BaseModel, extra="allow"):
    question_id: int | None = None
    answer_id: int | None = None


class _Reply(BaseModel):
    items: list[_Item] = []
    has_more: bool = False
    backoff: int = 0
    error_name: str = ""
    error_message: str = ""


class StackExchange:
    """A client that keeps the pauses which the API asks for, also from one discussion to the next."""

    def __init__(self) -> None:
        self._session = requests.Session()
        self._key = os.environ.get(KEY_ENV, "").strip()
        self._not_before = 0.0

    def read(self, post: PostId) -> Thread:
        """The whole discussion that a question or an answer belongs to. Raises `TrackerError` or `InputError`."""
        number = self._one(post.site, f"answers/{post.number}").question_id if post.is_answer else post.number
        question = self._one(post.site, f"questions/{number}")
        answers = list(self._items(post.site, f"questions/{number}/answers"))
        # The count is cached, and may still include an answer that was just deleted.
        items = [question.model_copy(update={"answer_count": len(answers)}), *answers]
        posts = [number, *(answer.answer_id for answer in answers)]
        for start in range(0, len(posts), _PAGE):
            items += self._items(post.site, f"posts/{';'.join(map(str, posts[start : start + _PAGE]))}/comments")
        discussions, where = Discussions(), "What the API sent"
        discussions.add({"items": [item.model_dump(exclude_none=True) for item in items]}, where)
        return next(discussions.threads(where))

    def _one(self, site: str, path: str) -> _Item:
        for item in self._items(site, path):
            return item
        raise GoneError(f"{site} has no such post. It may have been deleted.")

    def _items(self, site: str, path: str) -> Iterator[_Item]:
        # In the default order, by activity, a new edit would move an item from one page to another.
        query = {"site": site, "filter": "withbody", "sort": "creation", "order": "asc", "pagesize": _PAGE}
        for page in count(1):
            reply = self._get(path, query | {"page": page})
            yield from reply.items
            if not reply.has_more:
                return
            if page * _PAGE >= MAX_COMMENTS:
                raise InputError(f"The discussion has more than the limit of {MAX_COMMENTS:,} comments.")

    def _get(self, path: str, query: dict[str, Any]) -> _Reply:
        self._pause()
        try:
            response = self._session.get(
                f"{ROOT}/{path}", params=query | {"key": self._key or None}, timeout=_TIMEOUT, allow_redirects=False
            )
        except requests.RequestException as error:
            # Its text holds the URL, and so the key.
            raise UnavailableError(f"Cannot reach the Stack Exchange API ({type(error).__name__}).") from None
        try:
            reply = _Reply.model_validate_json(response.content)
        except ValidationError:
            raise UnavailableError(
                f"The Stack Exchange API sent no usable reply (HTTP {response.status_code})."
            ) from None
        if reply.error_name or response.status_code != 200:
            raise TrackerError(self._explain(reply, response.status_code))
        self._not_before = time.monotonic() + reply.backoff
        return reply

    def _pause(self) -> None:
        wait = self._not_before - time.monotonic()
        if wait > _LONGEST_BACKOFF:
            raise UnavailableError(f"The Stack Exchange API asks for a pause. Try again in {wait:.0f} seconds.")
        if wait > 0:
            time.sleep(wait)

    def _explain(self, reply: _Reply, status: int) -> str:
        cause = unescape(reply.error_message) or f"HTTP {status}"
        if self._key:
            cause = cause.replace(self._key, KEY_ENV)
        fix = f" A key in {KEY_ENV} raises the daily quota." * (
            reply.error_name == "throttle_violation" and not self._key
        )
        return f"The Stack Exchange API refused: {cause!r}.{fix}"
