"""What a comment said before its edits, which only GraphQL tells."""

from contextlib import suppress
from dataclasses import replace

from pydantic import AliasPath, BaseModel, Field

from connectors.base import OwnComment
from connectors.errors import AccessError, GoneError, RefusedError
from connectors.github.api import Api
from summarizer.thread import Moment

QUERY = """
query($ids: [ID!]!) {
  nodes(ids: $ids) { ... on IssueComment { userContentEdits(first: 100) { nodes { editedAt diff } } } }
}
"""


class _Edit(BaseModel):
    at: Moment = Field(validation_alias="editedAt")
    diff: str | None = None
    """In spite of its name, the whole text."""


class _Answer(BaseModel):
    edits: list[_Edit | None] | None = Field(
        default=None, validation_alias=AliasPath("data", "nodes", 0, "userContentEdits", "nodes")
    )


def fetch_revisions(api: Api, comment: OwnComment) -> list[OwnComment]:
    """Empty if the server has no GraphQL or refuses. A passing fault is raised."""
    with suppress(AccessError, GoneError, RefusedError):
        edits = api.parse(api.query(QUERY, ids=[comment.locator]), _Answer).edits or ()
        return [replace(comment, body=each.diff, edited=each.at) for each in edits if each and each.diff]
    return []
