"""The bot's view of a Bugzilla site."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from connectors.base import Capabilities, Changes, Dialect, OwnComment, Reaction, Report, ReportId
from connectors.bugzilla.api import Api
from connectors.bugzilla.events import History
from connectors.bugzilla.history import fetch_history
from connectors.bugzilla.polling import holding, poll
from connectors.bugzilla.replies import Account, Bugs, Created, Extensions, Note, Notes, Products, Verdict
from connectors.bugzilla.settings import WITHDRAWN, BugzillaSettings
from connectors.bugzilla.threads import as_report, short_name
from connectors.errors import AccessError, GoneError, MovedError, RefusedError, UnavailableError
from connectors.history import Memory
from connectors.watermark import Watermark
from summarizer.credentials import secret_from
from summarizer.errors import InputError

DIALECT = Dialect(markup="plain", max_chars=65_535, cite="phrase", shows_numbers=True)


class BugzillaConnector:
    """Implements `Connector`. Without a key it can only read."""

    def __init__(self, settings: BugzillaSettings, key: str | None) -> None:
        self._settings = settings
        self._api = Api(settings.url, key, settings.timeout)
        self._histories: Memory[History] = Memory()
        account = self._account() if key else Account(name="")
        self.login = account.name.lower()
        self.handle = short_name(account.nick or account.name)
        self.capabilities = Capabilities(DIALECT, can_edit=self._may_edit(account), can_react=False)

    def _account(self) -> Account:
        login = (self._settings.login or "").strip()
        if self._api.mozilla:
            account = self._api.get(Account, "whoami")
            if login.lower() in ("", account.name.lower()):
                return account
        elif not login:
            raise InputError(f"Set `login` for {self._settings.url} to the e-mail address of the bot's account.")
        elif self._api.get(Verdict, "valid_login", login=login).result:
            return Account(name=login)
        raise AccessError(
            f"The API key for {self._settings.url} is not that of the account in `login`. "
            "Write the account's full e-mail address there, in the letter case that Bugzilla shows."
        )

    def _may_edit(self, account: Account) -> bool:
        if self._settings.edit_group not in account.groups:
            return False
        return "EditComments" in self._api.get(Extensions, "extensions").extensions

    def changes(self, project: str, cursor: str | None, since: datetime, min_replies: int) -> Changes:
        changes = poll(self._api, self._settings, self.login, project, Watermark.resume(cursor, since), min_replies)
        # A search in a product that does not exist finds nothing, without complaint.
        if cursor is None and not changes.reports and not self._has_product(project):
            raise AccessError(f'{self._settings.url} shows this account no product "{project}". Check `projects`.')
        return changes

    def _has_product(self, name: str) -> bool:
        return bool(self._api.get(Products, "product", names=name, include_fields="name").products)

    def find_summaries(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        for project in projects:
            yield project, [ReportId(project, str(row.id)) for row in holding(self._api, project, self.login, phrase)]

    def read(self, report: ReportId) -> Report:
        # Mozilla's fork leaves folded comments out unless asked, and the account's own must all be known.
        fields = {"include_fields": "_default,_collapsed_comments"} if self._api.mozilla else {}
        notes = self._api.get(Notes, f"bug/{report.number}/comment", **fields)
        # The bug comes second, so that no text is newer than our knowledge of who may see it.
        (bug,) = self._api.get(Bugs, f"bug/{report.number}").bugs
        if report.project and bug.product.casefold() != report.project.casefold():
            ours = (each for each in self._settings.projects if each.casefold() == bug.product.casefold())
            to = ReportId(next(ours, bug.product), report.number)
            raise MovedError(f"Bug {bug.id} has moved out of {report.project}.", to)
        if bug.id not in notes.bugs:
            raise UnavailableError(f"Bugzilla sent no comments for bug {bug.id}.")
        comments = notes.bugs[bug.id].comments
        history = self._histories.recall(
            report, bug.last_change_time, self._api.now, lambda: fetch_history(self._api, bug, comments)
        )
        return as_report(report, bug, comments, history, self._settings, self.login, self._api.now)

    def revisions(self, report: ReportId, comment: OwnComment) -> Sequence[OwnComment]:
        return ()

    def is_maintainer(self, project: str, account: str) -> bool:
        return False

    def post(self, report: ReportId, body: str) -> str:
        plain = {"is_markdown": False} if self._api.mozilla else {}
        return str(self._api.post(Created, f"bug/{report.number}/comment", {"comment": body, **plain}).id)

    def edit(self, report: ReportId, comment: str, body: str) -> None:
        if not self.capabilities.can_edit:
            raise RefusedError(f"This account cannot edit comments on {self._settings.url}.")
        # Bugzilla refuses an edit that changes nothing, after it has tidied the text in this way.
        if self._own(comment).text != body.replace("\r\n", "\n").rstrip():
            self._api.put(f"editcomments/comment/{comment}", {"new_comment": body})

    def withdraw(self, report: ReportId, comment: str) -> None:
        with suppress(GoneError):
            if not self._own(comment).tagged(WITHDRAWN):
                self._api.put(f"bug/comment/{comment}/tags", {"add": [WITHDRAWN]})

    def _own(self, comment: str) -> Note:
        """The comment, if it is the account's: Bugzilla would let us tag, and an insider edit, anyone's."""
        note = self._api.get(Notes, f"bug/comment/{comment}").comments.get(int(comment))
        if note is None:
            raise GoneError(f"Bugzilla has no comment with the id {comment}.")
        if note.creator.lower() != self.login:
            raise RefusedError(f"The comment with the id {comment} is not this account's.")
        return note

    def purge(self, report: ReportId, comment: str) -> None:
        raise RefusedError("The bot cannot delete a revision on Bugzilla.")

    def acknowledge(self, report: ReportId, comment: str, reaction: Reaction = "eyes") -> None:
        raise RefusedError("The bot does not react to comments on Bugzilla.")

    def pin(self, report: ReportId, comment: str) -> None:
        raise RefusedError("Bugzilla has no pinned comments.")

    def check_rights(self, project: str) -> str | None:
        if self.capabilities.can_edit:
            return None
        return (
            "Comments cannot be edited here, so an update is a new comment. "
            "To fold the old one, keep the account in the group that may tag comments, by default editbugs."
        )

    def quota(self, project: str) -> None:
        return None


def connect(settings: BugzillaSettings) -> BugzillaConnector:
    return BugzillaConnector(settings, secret_from(settings.token_env) if settings.token_env else None)
