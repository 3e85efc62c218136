"""Finds the issues that an account has commented on, which no list of a repository tells."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from urllib.parse import urlencode

from pydantic import BaseModel

from connectors.base import ReportId
from connectors.errors import RateLimitError, UnavailableError
from connectors.github.account import Account
from connectors.github.api import PAGE_SIZE, Api
from connectors.github.replies import BOT_SUFFIX

_REPOSITORIES_AT_ONCE = 50
"""Search has a quota of its own, of 30 requests a minute."""
_MOST_HITS = 1000
"""No search gives more."""
_FIRST_DAY = date(1970, 1, 1)
"""Issues that were imported may be older than GitHub."""
_DAY = timedelta(days=1)


class _Hit(BaseModel):
    number: int
    repository_url: str


class _Page(BaseModel):
    total_count: int
    incomplete_results: bool
    items: tuple[_Hit, ...]


class Search:
    """A search that GitHub cuts short is halved: by repository, and then by the days on which issues were filed."""

    def __init__(self, account: Account, present_name: Callable[[str], str]) -> None:
        self._account = account
        self._present_name = present_name
        self._answered: dict[str, tuple[_Page, str | None]] = {}
        """Kept across a rate limit, or a search that takes more than a minute's quota would never end."""

    def commented(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        login = self._account.login
        who = f"app/{login.removesuffix(BOT_SUFFIX)}" if login.endswith(BOT_SUFFIX) else login
        terms = f'"{phrase}" in:comments is:issue commenter:{who}'
        try:
            for api, group in groupby(sorted(projects), self._account.api):
                served = list(group)
                for start in range(0, len(served), _REPOSITORIES_AT_ONCE):
                    # Search does not follow a rename.
                    named = [(each, self._present_name(each)) for each in served[start : start + _REPOSITORIES_AT_ONCE]]
                    yield from self._in_repositories(api, terms, named)
        except RateLimitError:
            raise
        except Exception:
            self._answered.clear()
            raise
        self._answered.clear()

    def _in_repositories(
        self, api: Api, terms: str, named: Sequence[tuple[str, str]]
    ) -> Iterator[tuple[str, list[ReportId]]]:
        query = " ".join([terms, *(f"repo:{name}" for _, name in named)])
        hits = self._whole(api, query)
        if hits is None and len(named) > 1:
            yield from self._in_repositories(api, terms, named[: len(named) // 2])
            yield from self._in_repositories(api, terms, named[len(named) // 2 :])
            return
        if hits is None:
            hits = self._in_halves(api, query, _FIRST_DAY, datetime.now(UTC).date(), open_ended=True)
        for project, name in named:
            here = (hit for hit in hits if hit.repository_url.lower().endswith(f"/{name.lower()}"))
            yield project, [ReportId(project, str(hit.number)) for hit in here]

    def _in_halves(self, api: Api, query: str, first: date, last: date, *, open_ended: bool) -> list[_Hit]:
        if first == last:
            raise UnavailableError("GitHub cuts its search short, even for the issues of a single day.")
        middle, found = first + (last - first) // 2, []
        for start, end, is_open in ((first, middle, False), (middle + _DAY, last, open_ended)):
            hits = self._whole(api, f"{query} created:{start}..{'*' if is_open else end}")
            found += self._in_halves(api, query, start, end, open_ended=is_open) if hits is None else hits
        return found

    def _whole(self, api: Api, query: str) -> list[_Hit] | None:
        """None if GitHub does not give all the hits."""
        hits: list[_Hit] = []
        path: str | None = "/search/issues?" + urlencode({"q": query, "sort": "created", "per_page": PAGE_SIZE})
        while path:
            if path not in self._answered:
                reply = api.get(path)
                self._answered[path] = api.parse(reply, _Page), api.next_page(reply)
            page, path = self._answered[path]
            if page.incomplete_results or page.total_count > _MOST_HITS:
                return None
            hits += page.items
        return hits
