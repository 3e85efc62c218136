"""A local Bugzilla: stock 5.0 or 5.2, or Mozilla's fork when the version is a date."""

import re
from datetime import datetime
from types import MappingProxyType

from tests.servers.loopback import HttpTracker, Reply

STOCK_5_0, STOCK_5_2, MOZILLA = "5.0.4.1+", "5.2+", "20260811.1"
KEY = "k3yOfTheSummaryBot0123456789abcdefghijkl"

_STATUS = {101: 404, 102: 401, 109: 401, 110: 401, 113: 401, 304: 401, 410: 401, 32614: 404}


class Refusal(Exception):
    def __init__(self, code, message):
        body = {"error": True, "code": code, "message": message, "documentation": "https://bugzilla.example/api/"}
        self.reply = Reply(_STATUS.get(code, 400), body)


def stamp(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


class BugzillaServer(HttpTracker):
    """`Bug.extra` takes "whiteboard", "moved_to" (a product), and "denied" (restricted from the bot too)."""

    silent = frozenset({"edit", "delete"})
    words = MappingProxyType(
        {"fixed": "FIXED", "not_planned": "WONTFIX", "invalid": "INVALID", "duplicate": "DUPLICATE"}
    )
    tells_merges = tells_closer = False

    def __init__(self, version=STOCK_5_2):
        super().__init__()
        self.version = version
        self.mozilla = version == MOZILLA
        self.key = KEY
        self.groups = {"editbugs"}
        """The bot's. Add "insiders" to let it see private comments."""
        self.tagging = True
        self.login_required = False
        self.markdown = set()
        """Ids of the bot's comments that Mozilla's fork would render as Markdown."""
        self._routes = [
            ("GET", r"version", lambda request: {"version": self.version}),
            ("GET", r"extensions", lambda request: {"extensions": {"EditComments": {}} if self.mozilla else {}}),
            ("GET", r"valid_login", self._valid_login),
            ("GET", r"product", self._products),
            ("GET", r"bug", self._search),
            ("GET", r"bug/(\d+)", self._get_bug),
            ("GET", r"bug/(\d+)/comment", self._get_comments),
            ("GET", r"bug/(\d+)/history", self._get_history),
            ("GET", r"bug/(\d+)/attachment", self._get_attachments),
            ("GET", r"bug/comment/(\d+)", self._get_comment),
            ("POST", r"bug/(\d+)/comment", self._add_comment),
            ("PUT", r"bug/comment/(\d+)/tags", self._add_tags),
        ]
        if self.mozilla:
            self._routes += [("GET", r"whoami", self._whoami), ("PUT", r"editcomments/comment/(\d+)", self._edit)]

    def table(self):
        bots = sorted({self.account(post.author) for bug in self.bugs.values() for post in bug.posts if post.bot})
        login = self.account(self.bot)
        return {"kind": "bugzilla", "url": self.url, "projects": list(self.projects), "login": login, "bots": bots}

    @property
    def env(self):
        return {"BUGZILLA_API_KEY": KEY}

    def account(self, author):
        author = (author or "deleted-user").lower()
        return author if "@" in author else f"{author}@example.test"

    def link(self, report, comment=None):
        anchor = f"#c{self.post(report, comment).number}" if comment else ""
        return f"{self.url}/show_bug.cgi?id={report.number}{anchor}"

    def cite(self, report, other):
        return f"bug {other.number}"

    def present_fix(self, bug, fix):
        fix.ref, fix.url = f"attachment {fix.number}", f"{self.url}/attachment.cgi?id={fix.number}"
        self.comment(bug.id, fix.author, f"Created {fix.ref}\nPatch", attachment=fix.number, hidden=fix.private)

    def handle(self, request):
        path = request.path.removeprefix("/rest/")
        if path == request.path:
            return self.failure(404)
        try:
            self._sign_in(request, path)
            for method, pattern, route in self._routes:
                if method == request.method and (match := re.fullmatch(pattern, path)):
                    return Reply(201 if method == "POST" else 200, route(request, *match.groups()))
            raise Refusal(32614, f"There is no REST resource '{request.method} /{path}'.")
        except Refusal as refusal:
            return refusal.reply

    # Accounts

    def _sign_in(self, request, path):
        key = request.query.get("Bugzilla_api_key") or (self.mozilla and request.headers["X-BUGZILLA-API-KEY"])
        if key and key != self.key:
            raise Refusal(306, "That API key is invalid.")
        request.signed_in = bool(key)
        if not key and path != "version" and (self.login_required or request.method != "GET"):
            raise Refusal(410, "Log in first.")

    def _valid_login(self, request):
        return {"result": request.signed_in and request.query["login"] == self.account(self.bot)}

    def _whoami(self, request):
        if not request.signed_in:
            raise Refusal(410, "Log in first.")
        return {"id": 1, "name": self.account(self.bot), "real_name": "", "nick": self.bot, "groups": [*self.groups]}

    def _sees(self, request, post):
        return not post.deleted and (not post.hidden or (request.signed_in and "insiders" in self.groups))

    def _require_editbugs(self):
        if "editbugs" not in self.groups:
            raise Refusal(304, "You are not in the 'editbugs' group.")

    # Bugs

    def _products(self, request):
        return {"products": [{"name": name} for name in self.projects if name in request.lists["names"]]}

    def _readable(self, request, bug):
        return not (bug.gone or bug.extra.get("denied") or (bug.restricted and not request.signed_in))

    def _find(self, request, number):
        bug = next((bug for bug in self.bugs.values() if bug.id.number == number and not bug.gone), None)
        if bug is None:
            raise Refusal(101, f"Bug #{number} does not exist.")
        if not self._readable(request, bug):
            raise Refusal(102, f"You may not access bug #{number}.")
        return bug

    def _get_bug(self, request, number):
        bug = self._bug_json(request, self._find(request, number))
        fields = request.query["include_fields"].split(",") if "include_fields" in request.query else bug
        return {"bugs": [{name: bug[name] for name in fields}], "faults": []}

    def _get_history(self, request, number):
        history, before = [], ""
        for turn in self._find(request, number).turns:
            after = turn.resolution or ""
            changes = [("resolution", before, after), ("status", _status(before), _status(after))]
            changes = [{"field_name": name, "removed": old, "added": new} for name, old, new in changes if old != new]
            history.append({"when": stamp(turn.at), "who": self.account(turn.actor), "changes": changes})
            before = after
        return {"bugs": [{"id": int(number), "alias": [], "history": history}]}

    def _get_attachments(self, request, number):
        insider = request.signed_in and "insiders" in self.groups
        listed = [self._attachment_json(fix) for fix in self._find(request, number).fixes if insider or not fix.private]
        data = {} if request.query.get("exclude_fields") == "data" else {"data": "LS0tIGEvc2F2ZS5j"}
        return {"bugs": {number: [each | data for each in listed]}, "attachments": {}}

    def _attachment_json(self, fix):
        return {
            "id": fix.number,
            "creator": self.account(fix.author),
            "creation_time": stamp(fix.created),
            "last_change_time": stamp(fix.ended or fix.created),
            "summary": "WIP: Patch" if fix.draft else "Patch",
            "content_type": "text/x-phabricator-request" if self.mozilla else "text/plain",
            "is_patch": int(not self.mozilla),
            "is_obsolete": int(fix.state == "dropped"),
            "is_private": int(fix.private),
            "flags": [{"name": "review", "status": "+", "setter": self.account(self.lead)}] if fix.approved else [],
        }

    def _search(self, request):
        query = request.query
        if query["order"] != "bug_id":
            raise Refusal(-32000, "This server sorts only by bug_id.")
        found = [
            bug
            for bug in self.bugs.values()
            if self._readable(request, bug)
            and bug.extra.get("moved_to", bug.id.project) in request.lists["product"]
            and bug.updated >= datetime.fromisoformat(query.get("last_change_time", "1970-01-01T00:00:00Z"))
            and self._matches(request, bug)
        ]
        rows = [self._bug_json(request, bug) for bug in found[: int(query["limit"])]]
        fields = query["include_fields"].split(",")
        return {"bugs": [{name: row[name] for name in fields if name in row} for row in rows]}

    def _matches(self, request, bug):
        """Custom search: numbered tests, which OP and CP group."""
        query, texts = request.query, [post.body.lower() for post in bug.posts if self._sees(request, post)]
        tests = {
            ("longdescs.count", "greaterthaneq"): lambda value: len(texts) >= int(value),
            ("longdesc", "substring"): lambda value: any(value.lower() in text for text in texts),
            ("longdesc", "anywordssubstr"): lambda value: any(word in text for word in value.split() for text in texts),
            ("commenter", "equals"): lambda value: any(self.account(post.author) == value for post in bug.posts),
            ("bug_id", "greaterthan"): lambda value: int(bug.id.number) > int(value),
        }
        groups = [(all, [])]
        for n in sorted(int(name[1:]) for name in query if re.fullmatch(r"f\d+", name)):
            if query[f"f{n}"] == "OP":
                groups.append((any if query.get(f"j{n}") == "OR" else all, []))
            elif query[f"f{n}"] == "CP":
                join, results = groups.pop()
                groups[-1][1].append(join(results))
            else:
                groups[-1][1].append(tests[query[f"f{n}"], query[f"o{n}"]](query[f"v{n}"]))
        return all(groups[0][1])

    def _bug_json(self, request, bug):
        names = {post.author: post.name or "" for post in bug.posts}

        def user(author):
            login = self.account(author)
            return {"id": 1, "name": login, "email": login, "real_name": names.get(author, "")}

        closed = bug.state == "closed"
        creator, assignee = user(bug.posts[0].author), user(bug.assignee or "nobody")
        count = {"comment_count": sum(self._sees(request, post) for post in bug.posts)} if self.mozilla else {}
        return count | {
            "id": int(bug.id.number),
            "product": bug.extra.get("moved_to", bug.id.project),
            "summary": bug.title,
            "status": "RESOLVED" if closed else "CONFIRMED",
            "is_open": not closed,
            "resolution": (bug.resolution or "FIXED") if closed else "",
            "dupe_of": bug.duplicate_of and int(bug.duplicate_of.number),
            "target_milestone": bug.milestone or "---",
            "groups": ["security"] if bug.restricted else [],
            "keywords": sorted(bug.labels),
            "whiteboard": bug.extra.get("whiteboard", ""),
            "creation_time": stamp(bug.posts[0].created),
            "last_change_time": stamp(bug.updated),
            "creator": creator["name"],
            "creator_detail": creator,
            "assigned_to": assignee["name"],
            "assigned_to_detail": assignee,
            "cc": [self.account(author) for author in names],
            "cc_detail": [user(author) for author in names],
        }

    # Comments

    def _get_comments(self, request, number):
        bugs = [self._find(request, each) for each in [number, *request.lists.get("ids", [])]]
        since = request.query.get("new_since")
        folded_too = not self.mozilla or "_collapsed_comments" in request.query.get("include_fields", "")

        def listed(bug):
            posts = [post for post in bug.posts if self._sees(request, post)]
            posts = [post for post in posts if not since or post.created > datetime.fromisoformat(since)]
            return [self._comment_json(bug, post) for post in posts if folded_too or not _folded(post)]

        return {"bugs": {bug.id.number: {"comments": listed(bug)} for bug in bugs}, "comments": {}}

    def _find_comment(self, request, comment):
        for bug in self.bugs.values():
            for post in bug.posts:
                if post.id == comment and not post.deleted:
                    self._find(request, bug.id.number)
                    if not self._sees(request, post):
                        raise Refusal(110, f"Comment {comment} is private.")
                    return bug, post
        raise Refusal(111, f"{comment} is no comment's id.")

    def _get_comment(self, request, comment):
        return {"bugs": {}, "comments": {comment: self._comment_json(*self._find_comment(request, comment))}}

    def _comment_json(self, bug, post):
        extras = {
            "raw_text": post.body,
            "reactions": post.reactions,
            "collapsed": _folded(post),
            "last_change_time": post.edited and stamp(post.edited),
        }
        return (extras if self.mozilla else {}) | {
            "id": int(post.id),
            "bug_id": int(bug.id.number),
            "count": post.number,
            "attachment_id": post.attachment,
            "creator": self.account(post.author),
            "creation_time": stamp(post.created),
            "time": stamp(post.created),
            "is_private": post.hidden,
            "tags": _tags(post),
            "text": post.body,
        }

    def _add_comment(self, request, number):
        bug = self._find(request, number)
        if bug.locked:
            raise Refusal(109, f"You may not edit bugs in {bug.id.project}.")
        post = self.client_posts(bug.id, _tidy(request.json()["comment"]))
        if self.mozilla and request.json().get("is_markdown", True):
            self.markdown.add(post.id)
        return {"id": int(post.id)}

    def _add_tags(self, request, comment):
        if not self.tagging:
            raise Refusal(125, "Comment tagging is not enabled.")
        self._require_editbugs()
        bug, post = self._find_comment(request, comment)
        post.tags |= set(request.json()["add"]) - {"obsolete"}
        if "obsolete" in request.json()["add"]:
            self.client_withdraws(bug.id, comment, by_deleting=False)
        return _tags(post)

    def _edit(self, request, comment):
        self._require_editbugs()
        bug, post = self._find_comment(request, comment)
        text = _tidy(request.json()["new_comment"])
        if post.author != self.bot and "insiders" not in self.groups:
            raise Refusal(304, "Only insiders may edit other people's comments.")
        if text == post.body:
            raise Refusal(-32000, "The new comment is the same as the old one.")
        self.client_edits(bug.id, comment, text)
        return {"text": text, "html": "", "count": 1}


def _status(resolution):
    return "RESOLVED" if resolution else "CONFIRMED"


def _tags(post):
    return sorted(post.tags | ({"obsolete"} if post.withdrawn else set()))


def _folded(post):
    return bool({"obsolete", "spam", "off-topic"} & set(_tags(post)))


def _tidy(text):
    text = text.replace("\r\n", "\n").rstrip()
    if len(text) > 65_535:
        raise Refusal(114, "A comment may hold at most 65535 characters.")
    return text
