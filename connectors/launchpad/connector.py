"""The bot's view of a Launchpad site."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain

from connectors.base import Capabilities, Changes, Dialect, OwnComment, Reaction, Report, ReportId
from connectors.errors import AccessError, GoneError, RefusedError, UnavailableError
from connectors.history import Memory
from connectors.launchpad import credentials
from connectors.launchpad.api import Api
from connectors.launchpad.events import History, fetch_history
from connectors.launchpad.polling import Poll, search
from connectors.launchpad.replies import Bug, Message, Page, Person, Revision, Target, Task, messages, pages, person_at
from connectors.launchpad.settings import LaunchpadSettings, target_of
from connectors.launchpad.threads import as_report
from connectors.watermark import Watermark

# A bug's page cuts a comment off at 3,200 characters.
DIALECT = Dialect(markup="plain", max_chars=3_199, cite="url", shows_numbers=True, harvests_references=True)


class LaunchpadConnector:
    """Implements `Connector`. A comment's id is its number, since a deleted one keeps its place."""

    capabilities = Capabilities(DIALECT, can_edit=True, can_react=False, can_purge=True)

    def __init__(self, settings: LaunchpadSettings) -> None:
        self._settings = settings
        self._api = Api(settings.url, credentials.load(settings.credentials_file), settings.timeout)
        self._histories: Memory[History] = Memory()
        self.login = self.handle = self._account() if settings.credentials_file else ""

    def _account(self) -> str:
        me = f"{self._api.root}people/+me"
        # The redirect names the account, which spares each new process a request.
        name = person_at(self._api.redirect(me)) or self._api.get(Person, me).name
        if (self._settings.login or name).lstrip("~").lower() != name:
            raise AccessError(
                f"{self._settings.credentials_file} signs in as {name}, not as the account in `login`. "
                "Correct `login`, or run `bugbrief login launchpad` as that account."
            )
        return name

    def changes(self, project: str, cursor: str | None, since: datetime, min_replies: int) -> Changes:
        poll = Poll(self._api, self.login, project, Watermark.resume(cursor, since))
        try:
            if cursor is None:
                self._check_target(project)
            return poll.changes(min_replies, sole_project=len(self._settings.projects) == 1)
        except GoneError:
            raise AccessError(f'Launchpad shows this account no bug target "{project}". Check `projects`.') from None

    def _check_target(self, project: str) -> None:
        """Searches work in a group or under an old name, but find bugs whose tasks name something else."""
        target = self._api.get(Target, self._api.root + project)
        if target.resource_type_link.endswith("#project_group"):
            raise AccessError(f'"{project}" is a group of projects. List its members in `projects`.')
        if (name := target_of(target.self_link.removeprefix(self._api.root))) != project:
            raise AccessError(f'"{project}" is now called "{name}". Write that in `projects`.')

    def find_summaries(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        for project in projects:
            # Launchpad does not search the text of comments.
            tasks = chain.from_iterable(search(self._api, project, bug_commenter=f"{self._api.root}~{self.login}"))
            yield project, [ReportId(project, str(bug)) for bug in dict.fromkeys(task.bug for task in tasks)]

    def read(self, report: ReportId) -> Report:
        url = self._url(report)
        thread = list(chain.from_iterable(pages(self._api, Page[Message], f"{url}/messages")))
        tasks = list(chain.from_iterable(pages(self._api, Page[Task], f"{url}/bug_tasks")))
        # The bug comes last, so that no text is newer than our knowledge of who may see it.
        bug = self._api.get(Bug, url)

        def history(ours: Sequence[Task]) -> History:
            return self._histories.recall(
                report, bug.date_last_updated, self._api.now, lambda: fetch_history(self._api, bug, ours)
            )

        return as_report(report, bug, tasks, thread, history, self._settings, self.login, self._api.now)

    def revisions(self, report: ReportId, comment: OwnComment) -> Sequence[OwnComment]:
        with suppress(AccessError, GoneError):
            kept = self._kept(comment.locator)
            return [replace(comment, body=each.content or "", edited=each.date_created) for each in kept]
        return ()

    def _kept(self, message: str) -> list[Revision]:
        listing = chain.from_iterable(pages(self._api, Page[Revision], f"{message}/revisions"))
        return [each for each in listing if each.date_deleted is None]

    def is_maintainer(self, project: str, account: str) -> bool:
        return False

    def post(self, report: ReportId, body: str) -> str:
        number = self._api.post(self._url(report), "newMessage", content=body).rpartition("/")[2]
        if not number.isdecimal():
            raise UnavailableError(f"Launchpad did not say whether it stored the comment on bug {report.number}.")
        return number

    def edit(self, report: ReportId, comment: str, body: str) -> None:
        self._api.post(self._own(report, comment).self_link, "editContent", new_content=body)

    def withdraw(self, report: ReportId, comment: str) -> None:
        with suppress(GoneError):
            self._api.post(self._own(report, comment).self_link, "deleteContent")

    def purge(self, report: ReportId, comment: str) -> None:
        for revision in self._kept(self._own(report, comment).self_link):
            self._api.post(revision.self_link, "deleteContent")

    def _own(self, report: ReportId, comment: str) -> Message:
        """The comment, whose address goes through one of the bug's targets and so cannot be guessed."""
        found = messages(self._api, report.number, int(comment), 1)
        if not found or not found[0].shown:
            raise GoneError(f"Comment {comment} on bug {report.number} has been deleted or hidden.")
        if found[0].owner != self.login:
            raise RefusedError(f"Comment {comment} on bug {report.number} is not this account's.")
        return found[0]

    def acknowledge(self, report: ReportId, comment: str, reaction: Reaction = "eyes") -> None:
        raise RefusedError("Launchpad has no reactions.")

    def pin(self, report: ReportId, comment: str) -> None:
        raise RefusedError("Launchpad has no pinned comments.")

    def check_rights(self, project: str) -> str | None:
        return "Launchpad does not tell what a token may do. One from `bugbrief login launchpad` may write."

    def quota(self, project: str) -> None:
        return None

    def _url(self, report: ReportId) -> str:
        return f"{self._api.root}bugs/{report.number}"


connect = LaunchpadConnector
