"""Finds what changed in a repository from two lists: its issues, and the comments on all of them.

Each list is asked for newest first, at a URL that seldom changes, so that an idle poll is two free 304s.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from connectors.base import COMMAND_LIFE, Change, Changes, ReportId, may_hold_command
from connectors.github.api import PAGE_SIZE, Api
from connectors.github.replies import BOT_SUFFIX, Issue, IssueComment, Post
from connectors.headers import server_time
from connectors.watermark import OVERLAP

_URL_LIFE = timedelta(days=30)
"""How far `since` may lag. Moving it changes the URL, which makes the ETag useless once."""
_SECOND = timedelta(seconds=1)

Row = TypeVar("Row", bound=Post)


class _Place(BaseModel):
    """How far one list has been read."""

    since: datetime
    floor: datetime
    """Rows older than this are done with."""
    seen: tuple[str, ...] = ()
    """Digests of the newer rows. Times have whole seconds, so they alone cannot tell what is new."""
    etag: str | None = None


class _Cursor(BaseModel):
    issues: _Place
    comments: _Place | None = None
    whole_until: datetime | None = None
    """No change from before this time is still to be listed."""


class LastChange(NamedTuple):
    """When any issue or pull request of a repository last changed, and when GitHub said so."""

    at: datetime
    as_of: datetime


def poll(api: Api, login: str, project: str, cursor: str | None, since: datetime, last: LastChange | None) -> Changes:
    """The issues that changed after `cursor`, or after `since` if there is none. `last` may spare the asking."""
    first = _Cursor(issues=_Place(since=since, floor=since), whole_until=since)
    start = _Cursor.model_validate_json(cursor) if cursor else first
    if last and start.whole_until and last.at < start.whole_until <= last.as_of:
        return Changes((), start.model_dump_json())
    listing = f"/repos/{project}/issues?state=all&"
    issues, issues_place, now = _news(api, listing, Issue, start.issues)
    since = now - COMMAND_LIFE
    if start.issues.floor > now + OVERLAP:  # It was set by a clock that ran ahead.
        start = _Cursor(issues=_Place(since=since, floor=since))
        issues, issues_place, now = _news(api, listing, Issue, start.issues)
    since = max(start.issues.since, since)
    place = start.comments or _Place(since=since, floor=since)
    comments, comments_place, _ = _news(api, f"/repos/{project}/issues/comments?", IssueComment, place)
    moved = _Cursor(issues=issues_place, comments=comments_place, whole_until=now - OVERLAP)
    wanted = [each for each in comments if not each.on_pull or _addresses(each, login)]
    own = (each for each in comments if each.author.lower() == login)
    posted = tuple((ReportId(project, each.issue_number), each.as_own()) for each in own)
    return Changes(_merge(project, issues, wanted), moved.model_dump_json(), posted=posted)


def _addresses(comment: IssueComment, login: str) -> bool:
    """On a pull request, much is said of summaries that is no command, and each read costs requests."""
    starts = ("/sum", f"@{login.removesuffix(BOT_SUFFIX)}")
    lines = (comment.body or "").lower().splitlines()
    return not comment.by_bot and any(line.lstrip().startswith(starts) and may_hold_command(line) for line in lines)


def _news(api: Api, path: str, model: type[Row], place: _Place) -> tuple[list[Row], _Place, datetime]:
    """The rows not seen before, the place after them, and the server's time."""
    reply = api.get(_listing(path, place.since, "desc"), place.etag)
    now = server_time(reply.headers)
    if reply.status == 304:
        return [], place, now
    head = api.page(reply, model)
    times = [row.updated_at for row in head.rows] or [place.floor]
    rows = head.rows
    if head.next and min(times) >= place.floor:
        rows = [*_backlog(api, path, model, place.floor, min(times)), *rows]
    recent = {_digest(row): row for row in rows if row.updated_at >= place.floor}
    floor = max(place.floor, min(max(times), now) - OVERLAP)
    seen = tuple(digest for digest, row in recent.items() if row.updated_at >= floor)
    if floor - place.since > _URL_LIFE:
        moved = _Place(since=floor, floor=floor, seen=seen)
    else:
        moved = _Place(since=place.since, floor=floor, seen=seen, etag=reply.headers.get("etag"))
    known = set(place.seen)
    return [row for digest, row in recent.items() if digest not in known], moved, now


def _backlog(api: Api, path: str, model: type[Row], since: datetime, until: datetime) -> Iterator[Row]:
    """Walk forward by time. Deep pages are refused with 422, and rows that change meanwhile would shift them."""
    url = _listing(path, since, "asc")
    while True:
        page = api.page(api.get(url), model)
        yield from page.rows
        if not page.rows or not page.next or page.rows[-1].updated_at > until:
            return
        if page.rows[-1].updated_at > since:
            since = page.rows[-1].updated_at
            url = _listing(path, since, "asc")
        else:
            url = page.next


def _listing(path: str, since: datetime, direction: str) -> str:
    # GitHub's docs say both "after" and "at or after" of `since`, so ask for a second more.
    moment = (since - _SECOND).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return f"{path}sort=updated&direction={direction}&per_page={PAGE_SIZE}&since={moment}"


def _digest(row: Post) -> str:
    return blake2b(ascii(row.model_dump()).encode(), digest_size=6).hexdigest()


def _merge(project: str, issues: list[Issue], comments: list[IssueComment]) -> tuple[Change, ...]:
    """One `Change` for each issue. An edited comment counts even if its issue is not listed as changed."""
    listed = {str(issue.number): issue for issue in issues if issue.pull_request is None}
    posts: dict[str, list[Post]] = {number: [issue] for number, issue in listed.items()}
    for comment in comments:
        posts.setdefault(comment.issue_number, []).append(comment)
    pulls = {comment.issue_number for comment in comments if comment.on_pull}
    changes = (
        Change(
            ReportId(project, number),
            updated=max(post.updated_at for post in changed),
            open=listed[number].state == "open" if number in listed else number not in pulls,
            replies=listed[number].comments if number in listed else None,
            commanded=any(may_hold_command(post.body or "") for post in changed),
        )
        for number, changed in posts.items()
    )
    return tuple(sorted(changes, key=lambda change: change.updated))
