"""GitHub behind the `Connector` interface."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from connectors.base import (
    Capabilities,
    Changes,
    Dialect,
    OwnComment,
    Quota,
    Reaction,
    Report,
    ReportId,
    may_hold_command,
)
from connectors.errors import AccessError, GoneError, MovedError, RefusedError
from connectors.github.account import Account, sign_in
from connectors.github.api import PAGE_SIZE, Api
from connectors.github.events import History, as_events, fetch_history
from connectors.github.failures import NOT_PERMITTED
from connectors.github.owners import last_changes, repositories
from connectors.github.polling import LastChange, poll
from connectors.github.replies import BOT_SUFFIX, Issue, IssueComment, Repository, as_thread, description_id, lasting_id
from connectors.github.revisions import fetch_revisions
from connectors.github.roles import Roles
from connectors.github.searching import Search
from connectors.github.settings import GitHubSettings, fits
from connectors.headers import server_time
from connectors.history import Memory

_MOST_COMMENTS = 2500
"""GitHub takes no further comment on an issue with this many."""


class GitHubConnector:
    capabilities = Capabilities(
        Dialect(markup="markdown", max_chars=65_536, cite="link", shows_numbers=False), can_edit=True, can_react=True
    )

    def __init__(self, settings: GitHubSettings, account: Account) -> None:
        self._settings = settings
        self._account = account
        self._last_changes: dict[str, LastChange] = {}
        """What `projects` learned, each good for one poll."""
        self._repositories: dict[str, tuple[str | None, Repository]] = {}
        self._histories: Memory[History] = Memory()
        self._roles = Roles(account)
        self._search = Search(account, self._present_name)
        self.login = account.login.lower()
        self.handle = account.login.removesuffix(BOT_SUFFIX)

    def projects(self, pattern: str) -> Sequence[str]:
        with self._reaching(pattern):
            fitting = (each for each in repositories(self._account, pattern) if fits(each.full_name, pattern))
            found = [each for each in fitting if self._settings.covers(each.full_name)]
        self._last_changes |= last_changes(self._account.api(pattern), found)
        return [each.full_name for each in found]

    def changes(self, project: str, cursor: str | None, since: datetime, min_replies: int) -> Changes:
        last_change = self._last_changes.pop(project, None)
        with self._reaching(project):
            if cursor is None and last_change is None and not self._repository(project).has_issues:
                raise AccessError(f"Issues are turned off in {project}. Turn them on, or take it out of `projects`.")
            return poll(self._account.api(project), self.login, project, cursor, since, last_change)

    def find_summaries(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        return self._search.commented(projects, phrase)

    def read(self, report: ReportId) -> Report:
        api = self._account.api(report.project)
        answer = api.get(f"/repos/{report.project}/issues/{report.number}")
        issue = api.parse(answer, Issue)
        repository = self._repository(report.project)
        # PyGithub follows a transferred issue without a word, perhaps into a repository that is not ours.
        if issue.repository_url.lower() != repository.url.lower() or str(issue.number) != report.number:
            moved = ReportId("/".join(issue.repository_url.split("/")[-2:]), str(issue.number))
            raise MovedError(f"{report} was transferred to {issue.html_url}", moved)
        replies = _replies(api, f"{api.path_of(repository.url)}/issues/{report.number}/comments", issue.comments)
        restricted = repository.private or repository.visibility != "public"
        now = server_time(answer.headers)
        history = self._histories.recall(report, issue.updated_at, now, lambda: fetch_history(api, repository, issue))
        # A minimized command is numbered, and shows its author's role, like any other comment.
        hidden = {str(each.id) for each in replies if each.hidden and may_hold_command(each.body or "")}
        read = [each.model_copy(update={"minimized": None}) if str(each.id) in hidden else each for each in replies]
        thread = as_thread(issue, read, *as_events(history, repository, issue), history.last_edited_at)
        thread = self._roles.corrected(report.project, thread, now).model_copy(update={"restricted": restricted})
        own = tuple(reply.as_own() for reply in replies if reply.author.lower() == self.login)
        return Report(
            id=report,
            thread=thread.model_copy(update={"comments": tuple(c for c in thread.comments if c.id not in hidden)}),
            own=own,
            labels=frozenset(label if isinstance(label, str) else label.name for label in issue.labels),
            accounts={comment.number: comment.author.lower() for comment in thread.comments},
            unwritable=_unwritable(repository, issue, has_own=bool(own)),
            locked=issue.locked and not repository.archived,
            pin_free=issue.pin_free,
            unquotable=tuple(each for each in thread.comments if each.id in hidden),
            own_deleted=history.lost_comment_by(self.login),
            pull_request=issue.pull_request is not None,
            lasting_id=lasting_id(issue),
            now=now,
        )

    def revisions(self, report: ReportId, comment: OwnComment) -> Sequence[OwnComment]:
        return fetch_revisions(self._account.api(report.project), comment)

    def is_maintainer(self, project: str, account: str) -> bool:
        return self._roles.is_maintainer(project, account)

    def post(self, report: ReportId, body: str) -> str:
        api, issues = self._issues(report.project)
        posted = api.parse(api.write("POST", f"{issues}/{report.number}/comments", {"body": body}), IssueComment)
        if posted.author.lower() != self.login:
            # Left standing, it would never be recognized, and each pass would add another.
            self.withdraw(report, str(posted.id))
            raise AccessError(f'The token writes as {posted.author}, not {self.login}. Set login = "{posted.author}".')
        return str(posted.id)

    def edit(self, report: ReportId, comment: str, body: str) -> None:
        api, issues = self._issues(report.project)
        api.parse(api.write("PATCH", f"{issues}/comments/{comment}", {"body": body}), IssueComment)

    def withdraw(self, report: ReportId, comment: str) -> None:
        api, issues = self._issues(report.project)
        with suppress(GoneError):
            api.write("DELETE", f"{issues}/comments/{comment}")

    def purge(self, report: ReportId, comment: str) -> None:
        raise RefusedError("GitHub's API cannot delete a revision.")

    def acknowledge(self, report: ReportId, comment: str, reaction: Reaction = "eyes") -> None:
        api, issues = self._issues(report.project)
        target = report.number if comment == description_id(report.number) else f"comments/{comment}"
        try:
            api.write("POST", f"{issues}/{target}/reactions", {"content": reaction})
        except AccessError as error:
            # On a pull request this takes a permission that the bot needs for nothing else.
            raise RefusedError(str(error)) if NOT_PERMITTED in str(error) else error from None

    def pin(self, report: ReportId, comment: str) -> None:
        api, issues = self._issues(report.project)
        # An issue holds one pin, and the request takes no condition, so look again at the last moment.
        if not api.parse(api.get(f"{issues}/{report.number}"), Issue).pin_free:
            raise RefusedError("Another comment has just been pinned.")
        api.write("PUT", f"{issues}/comments/{comment}/pin")

    def check_rights(self, project: str) -> str | None:
        if self._repository(project).archived:
            raise AccessError(f"{project} is archived. Unarchive it, or take it out of `projects`.")
        return self._account.check_rights(project)

    def quota(self, project: str) -> Quota | None:
        return self._account.api(project).quota

    @contextmanager
    def _reaching(self, project: str) -> Iterator[None]:
        try:
            yield
        except (AccessError, GoneError) as error:
            self._account.forget(project)
            raise AccessError(str(error)) from None

    def _repository(self, project: str) -> Repository:
        """Asked for every time, since it may have gone private. Unchanged, it costs no quota."""
        api = self._account.api(project)
        etag = self._repositories[project][0] if project in self._repositories else None
        reply = api.get(f"/repos/{project}", etag)
        if reply.status != 304:
            self._repositories[project] = reply.headers.get("etag"), api.parse(reply, Repository)
        return self._repositories[project][1]

    def _issues(self, project: str) -> tuple[Api, str]:
        """Where to write: under the repository's present name, since the old one only redirects."""
        api = self._account.api(project)
        repository = self._repositories[project][1] if project in self._repositories else self._repository(project)
        return api, f"{api.path_of(repository.url)}/issues"

    def _present_name(self, project: str) -> str:
        return self._repository(project).full_name if project in self._settings.named else project


def _replies(api: Api, path: str, expected: int) -> list[IssueComment]:
    replies = _all_pages(api, path)
    if expected > PAGE_SIZE and len(replies) < expected:
        # A deletion between two pages slides one comment past us, and it might be our own.
        replies = _all_pages(api, path)
    return replies


def _all_pages(api: Api, path: str) -> list[IssueComment]:
    found: dict[int, IssueComment] = {}
    following: str | None = f"{path}?per_page={PAGE_SIZE}"
    while following:
        page = api.page(api.get(following), IssueComment)
        following = page.next if any(row.id not in found for row in page.rows) else None
        found.update((row.id, row) for row in page.rows)
    return list(found.values())


def _unwritable(repository: Repository, issue: Issue, *, has_own: bool) -> str | None:
    if issue.pull_request is not None:
        return "it is a pull request"
    if repository.archived:
        return "the repository is archived"
    if issue.locked:
        return "the issue is locked"
    if issue.comments >= _MOST_COMMENTS and not has_own:
        return f"the issue has GitHub's maximum of {_MOST_COMMENTS:,} comments"
    return None


def connect(settings: GitHubSettings) -> GitHubConnector:
    return GitHubConnector(settings, sign_in(settings))
