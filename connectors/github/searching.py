"""Finds the issues that an account has commented on, which no list of a repository tells."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import urlencode

from pydantic import BaseModel

from connectors.base import ReportId
from connectors.github.account import Account
from connectors.github.api import PAGE_SIZE, Api
from connectors.github.replies import BOT_SUFFIX

_REPOSITORIES_AT_ONCE = 50
"""Search has a quota of its own, of 30 requests a minute."""


class _Hit(BaseModel):
    number: int
    repository_url: str


class _Hits(BaseModel):
    items: tuple[_Hit, ...]


def commented(account: Account, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
    """A search gives at most 1,000 issues, here those that changed last."""
    login = account.login
    who = f"app/{login.removesuffix(BOT_SUFFIX)}" if login.endswith(BOT_SUFFIX) else login
    for api, group in groupby(sorted(projects), account.api):
        served = list(group)
        for start in range(0, len(served), _REPOSITORIES_AT_ONCE):
            some = served[start : start + _REPOSITORIES_AT_ONCE]
            terms = [f'"{phrase}" in:comments is:issue commenter:{who}', *(f"repo:{each}" for each in some)]
            hits = list(_search(api, " ".join(terms)))
            for project in some:
                here = (hit for hit in hits if hit.repository_url.lower().endswith(f"/{project.lower()}"))
                yield project, [ReportId(project, str(hit.number)) for hit in here]


def _search(api: Api, terms: str) -> Iterator[_Hit]:
    path: str | None = "/search/issues?" + urlencode({"q": terms, "sort": "updated", "per_page": PAGE_SIZE})
    while path:
        reply = api.get(path)
        yield from api.parse(reply, _Hits).items
        path = api.next_page(reply)
