"""A local Launchpad. Every field that it sends and every argument that it takes is one that its WADL declares."""

import json
import re
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from urllib.parse import quote, urlencode

from tests.servers import launchpad_history as history
from tests.servers import launchpad_wadl as wadl
from tests.servers.base import Post
from tests.servers.loopback import HttpTracker, Reply

TOKEN, SECRET = "t0kenOfTheSummaryBot", "s3cretOfTheSummaryBot0123456789"
CREDENTIALS = f"[1]\nconsumer_key = bugbrief\nconsumer_secret =\naccess_token = {TOKEN}\naccess_secret = {SECRET}\n"

_COMPLETE = {"Fix Released", "Invalid", "Won't Fix", "Expired", "Opinion", "Does Not Exist"}
_ORDERS = {
    "id": lambda task: int(task[0].id.number),
    "date_last_updated": lambda task: _updated(task[0]),
    "message_count": lambda task: task[0].posts[-1].number,
}


class Refusal(Exception):
    def __init__(self, status, text):
        self.reply = Reply(status, text.encode(), {"Content-Type": "text/plain"})


class LaunchpadServer(HttpTracker):
    """`Bug.extra` takes "status", "tasks" (more statuses, by target), "description", "information_type",
    "duplicate_of", "activity", "milestones" (by target) and "denied" (private from the bot too). Posts fill in "cves",
    "watches" and "answered".
    """

    silent = frozenset({"edit", "delete", "hide", "fix"})
    words = MappingProxyType(
        {"fixed": "Fix Released", "not_planned": "Won't Fix", "invalid": "Invalid", "duplicate": "Duplicate"}
    )
    tells_closer = False

    def __init__(self):
        super().__init__()
        self.api = f"{self.url}/devel/"
        self.token = TOKEN
        self.decision = "allow"
        """What the person says to a login: "allow", "deny", or None for nothing yet."""
        self.aliases = {}
        self.project_groups = set()
        self._folder = TemporaryDirectory()
        self.credentials_file = Path(self._folder.name, "launchpad.credentials")
        self.credentials_file.write_text(CREDENTIALS)
        self._changes = count(1)
        self._routes = [
            ("GET", r"", self._root),
            ("GET", r"people/\+me", self._me),
            ("GET", r"~(.+)", self._person),
            ("GET", r"bugs/(\d+)", lambda request, number: self._bug_json(self._find(request, number))),
            ("GET", r"bugs/(\d+)/messages", self._messages),
            ("GET", r"bugs/(\d+)/bug_tasks", self._tasks),
            ("GET", r"bugs/(\d+)/activity", self._activity),
            ("GET", r"bugs/(\d+)/linked_merge_proposals", self._proposals),
            ("GET", r"\+git", self._default_repository),
            ("GET", r".+/\+bug/(\d+)/comments/(\d+)", lambda *args: self._message_json(*self._find_message(*args))),
            ("GET", r".+/\+bug/(\d+)/comments/(\d+)/revisions", self._revisions),
            ("GET", r"(.+)", self._target),
            ("POST", r"bugs/(\d+)", self._new_message),
            ("POST", r".+/\+bug/(\d+)/comments/(\d+)", self._change_message),
            ("POST", r".+/\+bug/(\d+)/comments/(\d+)/revisions/(\d+)", self._delete_revision),
        ]

    def __exit__(self, *_):
        # The credentials outlive `stop`, for tests of a site that is down.
        self.stop()
        self._folder.cleanup()

    def table(self):
        return {
            "kind": "launchpad",
            "url": self.url,
            "projects": list(self.projects),
            "login": self.bot,
            "credentials_file": str(self.credentials_file),
            "bots": sorted({post.author for bug in self.bugs.values() for post in bug.posts if post.bot}),
        }

    @property
    def secrets(self):
        return [TOKEN, SECRET]

    def link(self, report, comment=None):
        return f"{self.url}/{report.project}/+bug/{report.number}" + (f"/comments/{comment}" if comment else "")

    def new_post_id(self, bug, number):
        return str(number)

    def cite(self, report, other):
        return f"bug {other.number}"

    def present_fix(self, bug, fix):
        fix.ref = f"merge proposal {fix.number}"
        fix.url = f"{self.url}/{history.repository(fix.author, bug.id.project)}/+merge/{fix.number}"

    def edit(self, report, comment, body):
        super().edit(report, comment, body)
        if comment == "0":  # The description is a field of the bug.
            self.update(report)

    def _touch(self, bug, action):
        if action not in self.silent:
            bug.extra.pop("order", None)
        super()._touch(bug, action)

    def save(self, bug):
        # Launchpad's times have microseconds, so no two changes share one even while a test holds the clock.
        bug.extra.setdefault("order", next(self._changes))

    def failure(self, status):
        reply = super().failure(status)
        if status == 503:
            reply.headers["Retry-After"] = "900"
        return reply

    def handle(self, request):
        if request.path in ("/+request-token", "/+access-token"):
            return self._log_in(request)
        path = request.path.removeprefix("/devel/")
        try:
            self._sign_in(request)
            for method, pattern, route in self._routes:
                if method == request.method and path != request.path and (match := re.fullmatch(pattern, path)):
                    result = route(request, *match.groups())
                    return result if isinstance(result, Reply) else Reply(200, result)
            raise Refusal(404, "Object: <Root>")
        except Refusal as refusal:
            return refusal.reply

    # Accounts

    def _log_in(self, request):
        if request.path == "/+request-token":
            return Reply(200, b"oauth_token=asked&oauth_token_secret=asked-secret")
        if self.decision != "allow" or request.form()["oauth_signature"] != "&asked-secret":
            return Reply(403 if self.decision == "deny" else 401)
        return Reply(200, f"oauth_token={TOKEN}&oauth_token_secret={SECRET}".encode())

    def _sign_in(self, request):
        oauth = dict(re.findall(r'(\w+)="([^"]*)"', request.headers["Authorization"] or ""))
        token = oauth.get("oauth_token")
        if token and (token != self.token or oauth["oauth_signature"] != f"%26{SECRET}"):
            raise Refusal(401, f"Unknown access token ({token}).")
        request.signed_in = bool(token)
        if not token and request.method != "GET":
            raise Refusal(401, "(<Bug>, 'newMessage', 'launchpad.Edit')")

    def _root(self, request):
        if "wadl" in request.headers["Accept"]:
            content = wadl.text().replace(wadl.BASE, self.api.encode())
            return Reply(200, content, {"Content-Type": "application/vnd.sun.wadl+xml"})
        links = {"bugs_collection_link": "bugs", "projects_collection_link": "projects", "me_link": "people/+me"}
        return {name: self.api + path for name, path in (links | {"resource_type_link": "#service-root"}).items()}

    def _me(self, request):
        if not request.signed_in:
            raise Refusal(401, "You need to be logged in to view this URL.")
        return Reply(303, b"", {"Location": f"{self.api}~{self.bot}"})

    def _person(self, request, name):
        return self._entry("person", f"~{name}", name=name)

    # Shapes

    def _entry(self, kind, path, **fields):
        assert fields.keys() <= wadl.names(f"{kind}-full"), fields.keys() - wadl.names(f"{kind}-full")
        return {"self_link": self.api + path, "resource_type_link": f"{self.api}#{kind}"} | fields

    def _page(self, request, kind, items, as_json):
        start, size = int(request.query.get("ws.start", 0)), int(request.query.get("ws.size", 50))
        if size > 300:
            raise Refusal(400, 'Maximum for "ws.size" parameter is 300.')
        page = {"resource_type_link": f"{self.api}#{kind}-page-resource", "start": start, "total_size": len(items)}
        if start + size < len(items):
            query = urlencode(request.query | {"ws.start": start + size, "ws.size": size})
            page["next_collection_link"] = f"{self.url}{request.path}?{query}"
        return page | {"entries": [as_json(*item) for item in items[start : start + size]]}

    def _arguments(self, values, operation):
        arguments = {name: value for name, value in values.items() if not name.startswith("ws.")}
        if not wadl.names(operation) or not arguments.keys() <= wadl.names(operation):
            raise Refusal(400, f"No such operation or argument: {operation}")
        for name, value in arguments.items():
            with suppress(ValueError):
                arguments[name] = json.loads(value)
        return arguments

    # Bugs

    def _readable(self, request, bug):
        return not (bug.gone or bug.extra.get("denied") or (bug.restricted and not request.signed_in))

    def _find(self, request, number):
        for bug in self.bugs.values():
            if bug.id.number == number and self._readable(request, bug):
                return bug
        raise Refusal(404, f"Object: <Malone>, name: '{number}'")

    def _bug_json(self, bug):
        path, duplicate = f"bugs/{bug.id.number}", _original(bug)
        return self._entry(
            "bug",
            path,
            id=int(bug.id.number),
            web_link=self.link(bug.id),
            title=bug.title,
            description=bug.extra.get("description", bug.posts[0].body),
            owner_link=self._owner_link(bug.posts[0]),
            date_created=bug.posts[0].created.isoformat(),
            tags=sorted(bug.labels),
            private=bug.restricted,
            information_type=bug.extra.get("information_type", "Private" if bug.restricted else "Public"),
            lock_status="Comment-only" if bug.locked else "Unlocked",
            duplicate_of_link=duplicate and f"{self.api}bugs/{duplicate}",
            date_last_updated=_updated(bug).isoformat(),
            message_count=bug.posts[-1].number + 1,
            messages_collection_link=f"{self.api}{path}/messages",
            bug_tasks_collection_link=f"{self.api}{path}/bug_tasks",
        )

    def _tasks(self, request, number):
        bug = self._find(request, number)
        return self._page(request, "bug_task", [(bug, *task) for task in _statuses(bug).items()], self._task_json)

    def _task_json(self, bug, target, status):
        own = target == bug.id.project
        milestone = bug.milestone if own else bug.extra.get("milestones", {}).get(target)
        dates = {turn.kind: turn.at.isoformat() for turn in bug.turns if own}
        return self._entry(
            "bug_task",
            f"{target}/+bug/{bug.id.number}",
            bug_link=f"{self.api}bugs/{bug.id.number}",
            target_link=self.api + target,
            status=status,
            is_complete=status in _COMPLETE,
            assignee_link=f"{self.api}~{self.account(bug.assignee)}" if own and bug.assignee else None,
            bug_target_name=history.target_name(target),
            milestone_link=milestone and f"{self.api}{target.partition('/')[0]}/+milestone/{quote(milestone)}",
            date_closed=dates.get("closed", bug.posts[0].created.isoformat()) if status in _COMPLETE else None,
            date_left_closed=dates.get("reopened") if "closed" in dates else None,
        )

    def _activity(self, request, number):
        def as_json(when, who, what, old, new):
            fields = {"datechanged": when.isoformat(), "whatchanged": what, "oldvalue": old, "newvalue": new}
            return self._entry("bug_activity", f"bugs/{number}/activity", person_link=f"{self.api}~{who}", **fields)

        return self._page(request, "bug_activity", history.activity(self._find(request, number), _closed), as_json)

    def _proposals(self, request, number):
        bug, kind = self._find(request, number), "branch_merge_proposal"

        def as_json(fix):
            return self._entry(kind, fix.url.removeprefix(f"{self.url}/"), **history.proposal(self.api, bug, fix))

        return self._page(request, kind, [(fix,) for fix in bug.fixes if request.signed_in or not fix.private], as_json)

    def _default_repository(self, request):
        target = self._arguments(request.query, f"git_repositories-{request.query['ws.op']}")["target"]
        return self._entry("git_repository", history.repository("core", target.removeprefix(self.api)))

    def _target(self, request, name):
        if name in self.aliases:
            return Reply(301, b"", {"Location": self.api + self.aliases[name]})
        if name in self.project_groups:
            return self._entry("project_group", name)
        if name not in self.projects:
            raise Refusal(404, f"Object: <Root>, name: '{name}'")
        kind = "distribution_source_package" if "+source" in name else "project"
        if "ws.op" not in request.query:
            return self._entry(kind, name)
        return self._search(request, name, **self._arguments(request.query, f"{kind}-{request.query['ws.op']}"))

    def _search(self, request, name, modified_since=None, status=None, omit_duplicates=True, order_by=("id",), **more):
        commenter = more.pop("bug_commenter", None)
        assert not more, more
        wanted = set(status or wadl.statuses() - _COMPLETE - {"Unknown"})
        if not wanted <= wadl.statuses() - {"Unknown"}:
            raise Refusal(400, "status: Invalid value.")
        found = [
            (bug, target, state)
            for bug in self.bugs.values()
            if self._readable(request, bug) and not (omit_duplicates and _original(bug))
            if not modified_since or _updated(bug) > datetime.fromisoformat(modified_since)
            if not commenter or any(f"{self.api}~{post.author}" == commenter for post in bug.posts)
            for target, state in _statuses(bug).items()
            if state in wanted and (target == name or target.startswith(f"{name}/+source/"))
        ]
        for order in reversed(order_by):
            found.sort(key=_ORDERS[order.lstrip("-")], reverse=order.startswith("-"))
        return self._page(request, "bug_task", found, self._task_json)

    # Messages

    def _slots(self, bug):
        """Launchpad numbers comments by position, so a gap in a loaded thread becomes a deleted comment."""
        posts = {post.number: post for post in bug.posts}
        return [
            posts.get(n) or Post(str(n), n, None, "", bug.posts[0].created, deleted=True) for n in range(max(posts) + 1)
        ]

    def _messages(self, request, number):
        bug = self._find(request, number)
        return self._page(request, "message", [(bug, post) for post in self._slots(bug)], self._message_json)

    def _find_message(self, request, number, place):
        bug = self._find(request, number)
        for post in self._slots(bug):
            if post.id == place and not post.hidden:
                return bug, post
        raise Refusal(404, f"Object: <BugTask>, name: '{place}'")

    def _message_json(self, bug, post):
        return self._entry(
            "message",
            f"{bug.id.project}/+bug/{bug.id.number}/comments/{post.number}",
            web_link=self.link(bug.id, post.id),
            owner_link=self._owner_link(post),
            content="" if post.deleted else post.body,
            visible=not post.hidden,
            date_created=post.created.isoformat(),
            date_last_edited=post.edited and post.edited.isoformat(),
            date_deleted=self.now.isoformat() if post.deleted else None,
        )

    def _owner_link(self, post):
        return post.author and f"{self.api}~{self.account(post.author)}"

    def _new_message(self, request, number):
        bug, form = self._find(request, number), request.form()
        arguments = self._arguments(form, f"bug-{form['ws.op']}")
        if not isinstance(text := arguments["content"], str):
            raise Refusal(400, "content: got something else, expected 'str'")
        if arguments.get("send_notifications") is False:
            raise Refusal(401, "(<Bug>, 'newMessage', 'launchpad.Moderate')")
        post = self.client_posts(bug.id, text)
        bug.extra.setdefault("cves", set()).update(re.findall(r"(?:CVE|CAN)-\d{4}-\d{4,}", text))
        urls = re.findall(r"https?://\S+(?:show_bug\.cgi|/issues/\d|/ticket/\d|bugreport\.cgi)\S*", text)
        bug.extra.setdefault("watches", set()).update(urls)
        bug.extra["answered"] = "Incomplete" in _statuses(bug).values()
        return Reply(201, b"", {"Location": self._message_json(bug, post)["self_link"]})

    def _change_message(self, request, number, place):
        (bug, post), form = self._own_message(request, number, place), request.form()
        arguments = self._arguments(form, f"message-{form['ws.op']}")
        if form["ws.op"] == "editContent":
            self.client_edits(bug.id, post.id, arguments["new_content"])
        else:
            self.client_withdraws(bug.id, post.id)
            self.revisions[bug.id, post.id].clear()
        return Reply(200, None)

    def _own_message(self, request, number, place):
        bug, post = self._find_message(request, number, place)
        if post.author != self.bot:
            raise Refusal(401, f"(<Message>, '{request.form()['ws.op']}', 'launchpad.Edit')")
        return bug, post

    def _revisions(self, request, number, place):
        bug, post = self._find_message(request, number, place)

        def as_json(at, old):
            path, deleted = f"{request.path.removeprefix('/devel/')}/{at}", None if old.body else self.now.isoformat()
            dates = {"date_created": old.written.isoformat(), "date_deleted": deleted}
            return self._entry("message_revision", path, content=old.body, **dates)

        return self._page(request, "message_revision", list(enumerate(self.revisions[bug.id, post.id], 1)), as_json)

    def _delete_revision(self, request, number, place, at):
        (bug, post), form = self._own_message(request, number, place), request.form()
        self._arguments(form, f"message_revision-{form['ws.op']}")
        self.revisions[bug.id, post.id][int(at) - 1].body = ""
        return Reply(200, None)


def _updated(bug):
    return bug.updated + timedelta(microseconds=bug.extra["order"])


def _original(bug):
    return bug.duplicate_of.number if bug.duplicate_of else bug.extra.get("duplicate_of")


def _closed(resolution):
    return resolution if resolution in _COMPLETE else "Fix Released"


def _statuses(bug):
    """By target. A status of None takes the bug out of its own project."""
    own = _closed(bug.resolution) if bug.state == "closed" else "Confirmed"
    if bug.duplicate_of:  # The mark leaves the status as it was.
        earlier = next((turn.resolution for turn in reversed(bug.turns) if turn.kind != "duplicate"), None)
        own = _closed(earlier) if earlier else "Confirmed"
    own = bug.extra.get("status", own)
    return {target: status for target, status in ({bug.id.project: own} | bug.extra.get("tasks", {})).items() if status}
