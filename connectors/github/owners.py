"""An owner's repositories, and when each last changed: one query for a hundred, where polling takes two for each."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import AliasPath, BaseModel, Field

from connectors.errors import AccessError, GoneError, RefusedError, UnavailableError
from connectors.github.account import Account
from connectors.github.api import PAGE_SIZE, Api
from connectors.github.polling import LastChange
from connectors.github.replies import Repository, owner_of
from connectors.headers import server_time
from summarizer.thread import Moment

# Asked apart, since a token that may not read a repository's pull requests gets null for the whole node.
QUERY = """
query($ids: [ID!]!) {
  issues: nodes(ids: $ids) {
    ... on Repository { last: issues(first: 1, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { updatedAt } } }
  }
  pulls: nodes(ids: $ids) {
    ... on Repository {
      last: pullRequests(first: 1, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { updatedAt } }
    }
  }
}
"""

_NEVER = datetime.min.replace(tzinfo=UTC)


class _Installed(BaseModel):
    repositories: list[Repository]


class _Row(BaseModel):
    updated_at: Moment = Field(validation_alias="updatedAt")


class _Last(BaseModel):
    rows: list[_Row] = Field(validation_alias=AliasPath("last", "nodes"))


class _Survey(BaseModel):
    issues: list[_Last | None] = Field(validation_alias=AliasPath("data", "issues"))
    pulls: list[_Last | None] = Field(validation_alias=AliasPath("data", "pulls"))


def repositories(account: Account, pattern: str) -> list[Repository]:
    """Those of the pattern's owner that the account sees, and that take comments on issues."""
    api, owner = account.api(pattern), owner_of(pattern)
    if account.is_installation:
        # An organization's own list has every public repository, also those on which the App is not installed.
        pages = api.pages(f"/installation/repositories?per_page={PAGE_SIZE}")
        found = [each for page in pages for each in api.parse(page, _Installed).repositories]
    else:
        try:
            found = _listed(api, f"/orgs/{owner}/repos")
        except GoneError:
            found = _listed(api, f"/users/{owner}/repos")
    if not (owned := {each.node_id: each for each in found if owner_of(each.full_name) == owner}):
        raise AccessError(f"{account.login} sees no repository of {owner}. Check the name, and the token's access.")
    return [each for each in owned.values() if each.has_issues and not (each.archived or each.disabled)]


def last_changes(api: Api, among: Sequence[Repository]) -> dict[str, LastChange]:
    """When an issue or pull request last changed, by repository. One of which GitHub does not tell is left out."""
    found = {}
    with suppress(AccessError, GoneError, RefusedError, UnavailableError):
        for start in range(0, len(among), PAGE_SIZE):
            some = among[start : start + PAGE_SIZE]
            reply = api.query(QUERY, ids=[each.node_id for each in some])
            survey = api.parse(reply, _Survey)
            for repository, issues, pulls in zip(some, survey.issues, survey.pulls, strict=True):
                if issues:
                    rows = [*issues.rows, *(pulls.rows if pulls else ())]
                    at = max((row.updated_at for row in rows), default=_NEVER)
                    found[repository.full_name] = LastChange(at, server_time(reply.headers))
    return found


def _listed(api: Api, path: str) -> list[Repository]:
    pages = api.pages(f"{path}?sort=full_name&per_page={PAGE_SIZE}")
    return [each for page in pages for each in api.page(page, Repository).rows]
