"""Who maintains a repository. A comment's badge tells, but an App sees none on an organization's private members."""

from datetime import datetime, timedelta
from typing import TypeVar
from urllib.parse import quote

from pydantic import BaseModel

from connectors.errors import AccessError, GoneError
from connectors.github.account import Account
from summarizer.thread import Comment, Event, Thread

_LIFE = timedelta(hours=1)

_Deed = TypeVar("_Deed", Comment, Event)


class _Permission(BaseModel):
    permission: str
    role_name: str | None = None


class Roles:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._badged: set[tuple[str, str]] = set()
        """The projects and logins whose comments show an Owner, Member or Collaborator badge."""
        self._asked: dict[tuple[str, str], bool] = {}
        self._asked_since: datetime | None = None

    def is_maintainer(self, project: str, login: str) -> bool:
        """Asked afresh, since a command depends on it."""
        api = self._account.api(project)
        try:
            found = api.parse(api.get(f"/repos/{project}/collaborators/{quote(login, '')}/permission"), _Permission)
        except (AccessError, GoneError):
            # Only an account with push access may ask. Badges miss private members, but are all that is left.
            return (project, login.lower()) in self._badged
        return found.permission in ("admin", "write") or found.role_name == "triage"

    def corrected(self, project: str, thread: Thread, now: datetime) -> Thread:
        """The thread, with the role of maintainer for those contributors and authors of fixes who have it."""
        self._badged -= {(project, comment.author.lower()) for comment in thread.comments}
        self._badged |= {(project, each.author.lower()) for each in thread.comments if each.role == "maintainer"}
        if not self._account.is_installation:
            return thread
        if self._asked_since is None or abs(now - self._asked_since) >= _LIFE:
            self._asked, self._asked_since = {}, now
        comments = (
            self._raised(each, project, each.author) if each.role == "contributor" and not each.bot else each
            for each in thread.comments
        )
        events = (
            self._raised(each, project, each.actor)
            if each.kind == "fix_linked" and each.actor and not each.role
            else each
            for each in thread.events
        )
        return thread.model_copy(update={"comments": tuple(comments), "events": tuple(events)})

    def _raised(self, deed: _Deed, project: str, login: str) -> _Deed:
        if (key := (project, login.lower())) not in self._asked:
            self._asked[key] = self.is_maintainer(project, login)
        return deed.model_copy(update={"role": "maintainer"}) if self._asked[key] else deed
