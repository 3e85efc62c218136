"""A local GitHub Enterprise Server: as much of the REST API as a summary bot can meet."""

import json
import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from secrets import token_hex
from urllib.parse import urlencode

import jwt

from connectors.base import ReportId
from tests.servers import github_graphql
from tests.servers.base import REACTIONS, Write
from tests.servers.github_model import GitHubModel
from tests.servers.github_replies import stamp
from tests.servers.loopback import Reply

REPO = "/repos/{owner}/{repo}"
ROUTES = {
    ("GET", "/user"): "_user",
    ("GET", "/app"): "_app",
    ("GET", "/search/issues"): "_search",
    ("POST", "/app/installations/{installation_id}/access_tokens"): "_access_token",
    ("GET", "/installation/repositories"): "_granted",
    ("GET", "/orgs/{org}/installation"): "_installation",
    ("GET", "/orgs/{org}/repos"): "_owned",
    ("GET", "/users/{username}/installation"): "_installation",
    ("GET", "/users/{username}/repos"): "_owned",
    ("GET", REPO): "_repository",
    ("GET", REPO + "/installation"): "_installation",
    ("GET", REPO + "/collaborators/{username}/permission"): "_permission",
    ("GET", REPO + "/issues"): "_issues",
    ("GET", REPO + "/issues/comments"): "_feed",
    ("PATCH", REPO + "/issues/comments/{comment_id}"): "_edit",
    ("DELETE", REPO + "/issues/comments/{comment_id}"): "_delete",
    ("PUT", REPO + "/issues/comments/{comment_id}/pin"): "_pin",
    ("POST", REPO + "/issues/comments/{comment_id}/reactions"): "_react",
    ("GET", REPO + "/issues/{issue_number}"): "_issue",
    ("GET", REPO + "/issues/{issue_number}/comments"): "_comments",
    ("POST", REPO + "/issues/{issue_number}/comments"): "_post",
    ("POST", REPO + "/issues/{issue_number}/reactions"): "_react",
}
"""Handlers, by method and by path as the OpenAPI description spells it."""

_PATTERNS = {key: re.compile("/api/v3" + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", key[1])) for key in ROUTES}
_DEEPEST_PAGE = 10


def error(status, message, headers=None, **more):
    body = {"message": message, "documentation_url": "https://docs.github.com/rest", "status": str(status)}
    return Reply(status, body | more, headers or {})


class _Refusal(Exception):
    def __init__(self, *args, **more):
        self.reply = error(*args, **more)


class GitHubServer(GitHubModel):
    @property
    def charged(self):
        """The requests that count against the quota."""
        return [request for request in self.requests if request.status != 304]

    def failure(self, status):
        if status == 429:
            return error(429, "You have exceeded a secondary rate limit.", {"Retry-After": "30"})
        return super().failure(status)

    def answer(self, request):
        """A GraphQL query is a POST that only reads. It is logged as a GET, so that no test takes it for a write."""
        if request.path == "/api/graphql":
            assert request.method == "POST" and "mutation" not in request.json()["query"]
            request.method = "GET"
        return super().answer(request)

    def _graphql(self, request):
        if request.caller is None:
            return error(401, "This endpoint requires you to be authenticated.")
        return Reply(200, github_graphql.answer(self, **request.json()), {"X-RateLimit-Resource": "graphql"})

    def handle(self, request):
        if request.path == "/api/graphql":
            return self._route(request, self._graphql, {})
        for (method, route), pattern in _PATTERNS.items():
            if method == request.method and (found := pattern.fullmatch(request.path)):
                reply = self._route(request, getattr(self, ROUTES[method, route]), found.groupdict())
                if self.inspect:
                    self.inspect(method, route, reply)
                reply = self._conditional(request, reply)
                reply.headers |= self._standing(route, spent=reply.status != 304)
                return reply
        return error(404, "Not Found")

    def _standing(self, route, spent):
        """The headers that tell a client its quota and its scopes. Search has a quota of its own."""
        searching = route.startswith("/search")
        self.quota_used += spent and not searching
        resets = int((self.now + timedelta(hours=1)).timestamp())
        quota = {"Limit": 5000, "Remaining": max(5000 - self.quota_used, 1), "Reset": resets}
        quota |= {"Resource": "search", "Limit": 30, "Remaining": 29} if searching else {"Resource": "core"}
        scopes = {} if self.scopes is None else {"X-OAuth-Scopes": self.scopes}
        return {f"X-RateLimit-{name}": value for name, value in quota.items()} | scopes

    def _route(self, request, handler, parts):
        try:
            request.caller = self._caller(request)
            if (request.caller == "app") != (handler in (self._app, self._installation, self._access_token)):
                raise _Refusal(401, "Bad credentials")
            if request.method != "GET" and request.caller is None:
                raise _Refusal(401, "Requires authentication")
            if "owner" in parts:
                parts["project"] = self._project(request, f"{parts.pop('owner')}/{parts.pop('repo')}")
            return handler(request, **parts)
        except _Refusal as refusal:
            return refusal.reply

    def _conditional(self, request, reply):
        if request.method != "GET" or reply.status != 200:
            return reply
        content = json.dumps(reply.body).encode()
        asked = request.target + request.headers.get("Authorization", "")  # An ETag belongs to one token.
        etag = f'W/"{sha256(asked.encode() + content).hexdigest()}"'
        if request.headers.get("If-None-Match") == etag:
            return Reply(304, headers={"ETag": etag})
        return Reply(200, content, reply.headers | {"ETag": etag})

    # Accounts

    def _caller(self, request):
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if not scheme or secret in self.tokens:
            return self.tokens.get(secret)
        try:
            jwt.decode(secret, self.app_key or "", algorithms=["RS256"])
        except jwt.PyJWTError:
            raise _Refusal(401, "Bad credentials") from None
        return "app"

    def _user(self, request):
        if request.caller is None:
            return error(401, "Requires authentication")
        if request.caller == "installation":
            return error(403, "Resource not accessible by integration")
        return Reply(200, self.replies.profile(self.bot))

    def _app(self, request):
        return Reply(200, self.replies.app(self.bot.removesuffix("[bot]")))

    def _installation(self, request, project="", org=None, username=None):
        owner = org or username or project.split("/")[0]
        if owner not in self.installed or org in self.people:
            return error(404, "Not Found")
        return Reply(200, self.replies.installation(self.installed.index(owner) + 1, owner, "app"))

    def _access_token(self, request, installation_id):
        token = f"ghs_{installation_id}_{token_hex()}"
        self.tokens[token] = "installation"
        return Reply(201, {"token": token, "expires_at": stamp(datetime.now(UTC) + self.token_life)})

    def _permission(self, request, project, username):
        if not self.can_push:
            return error(403, "Must have push access to view collaborator permission.")
        is_maintainer = username.lower() in map(str.lower, self.maintainers)
        role = self.roles.get(username, "maintain" if is_maintainer else "read")
        return Reply(200, self.replies.permission(username, role))

    # Finding what a path names

    def _project(self, request, name):
        for project in self.projects:
            if request.caller is None and self.repositories[project]["private"]:
                continue
            if self._name(project).lower() == name.lower():
                return project
            if project.lower() == name.lower():
                self._redirect(request, name, self._name(project))
        raise _Refusal(404, "Not Found")

    def _redirect(self, request, old, new):
        location = self.url + re.sub(re.escape(old), new, request.target, count=1, flags=re.IGNORECASE)
        status = 301 if request.method == "GET" else 307
        raise _Refusal(status, "Moved Permanently", {"Location": location}, url=location)

    def _bug(self, request, project, number):
        if (bug := self.bugs.get(ReportId(project, number))) is None:
            raise _Refusal(404, "Not Found")
        if moved := bug.extra.get("moved"):
            self._redirect(request, f"{project}/issues/{number}", f"{moved.project}/issues/{moved.number}")
        if bug.gone or not self.repositories[project]["has_issues"]:
            raise _Refusal(410, "This issue was deleted" if bug.gone else "Issues are disabled for this repo")
        return bug

    def _bugs(self, project):
        return [bug for bug in self.bugs.values() if bug.id.project == project and not bug.gone]

    def _replies(self, bugs):
        return [(bug, post) for bug in bugs for post in bug.posts[1:] if not post.deleted]

    def _comment(self, project, comment_id):
        for bug, post in self._replies(self._bugs(project)):
            if post.id == comment_id:
                return bug, post
        raise _Refusal(404, "Not Found")

    # Reading

    def _repository(self, request, project):
        return Reply(200, self.replies.repository(project, self._name(project), self.repositories[project]))

    def _owned(self, request, org=None, username=None):
        owned = [each for each in self.projects if self._name(each).lower().startswith(f"{org or username}/".lower())]
        if not owned or org in self.people:
            return error(404, "Not Found")
        return self._repositories(request, [each for each in owned if org or not self.repositories[each]["private"]])

    def _granted(self, request):
        if request.caller != "installation":
            return error(403, "You must authenticate with an installation access token")
        granted = [each for each in self.projects if each.split("/")[0] in self.installed and each not in self.withheld]
        reply = self._repositories(request, granted)
        reply.body = {"total_count": len(granted), "repositories": reply.body}
        return reply

    def _repositories(self, request, projects):
        def show(project):
            return self.replies.repository(project, self._name(project), self.repositories[project])

        return self._page(request, sorted(projects, key=self._name), show)

    def _issue(self, request, project, issue_number):
        return Reply(200, self.replies.issue(self._name(project), self._bug(request, project, issue_number)))

    def _issues(self, request, project):
        state = request.query.get("state", "open")
        rows = [(bug.updated, bug.posts[0].created, bug) for bug in self._bugs(project) if state in ("all", bug.state)]
        return self._listing(request, rows, lambda bug: self.replies.issue(self._name(project), bug))

    def _search(self, request):
        terms, _, days = request.query["q"].partition(" created:")
        first, last = days.replace("*", "9999").split("..") if days else ("", "9999")
        phrase, who = re.fullmatch(r'"(.+)" in:comments is:issue commenter:(\S+)( repo:\S+)+', terms).group(1, 2)
        author = re.sub("^app/(.+)", r"\1[bot]", who)
        names = re.findall(r"repo:(\S+)", terms.lower())
        if not (projects := [each for each in self.projects if self._name(each).lower() in names]):
            detail = {"code": "invalid", "message": "The listed users and repositories cannot be searched"}
            return error(422, "Validation Failed", errors=[detail])
        bugs = [
            bug for each in projects for bug in self._bugs(each) if first <= stamp(bug.posts[0].created)[:10] <= last
        ]
        timed_out, bugs = len(bugs) > self.searchable, bugs[: self.searchable]
        hits = {bug.id: bug for bug, post in self._replies(bugs) if post.author == author and phrase in post.body}

        def show(bug):
            return self.replies.issue(self._name(bug.id.project), bug) | {"score": 1}

        reply = self._page(request, list(hits.values())[:1000], show)
        reply.body = {
            "total_count": len(hits),
            "incomplete_results": timed_out,
            "search_type": "lexical",
            "items": reply.body,
        }
        return reply

    def _feed(self, request, project):
        rows = [(p.edited or p.created, p.created, (bug, p)) for bug, p in self._replies(self._bugs(project))]
        return self._listing(request, rows, lambda row: self.replies.comment(self._name(project), *row))

    def _comments(self, request, project, issue_number):
        rows = self._replies([self._bug(request, project, issue_number)])
        return self._page(request, rows, lambda row: self.replies.comment(self._name(project), *row))

    def _listing(self, request, rows, show):
        if int(request.query.get("page", 1)) > _DEEPEST_PAGE:
            return error(422, "In order to keep the API fast for everyone, pagination is limited for this resource.")
        since = datetime.fromisoformat(request.query.get("since", "1970-01-01T00:00:00Z"))
        column = 0 if request.query.get("sort") == "updated" else 1
        rows = sorted((row for row in rows if row[0] >= since), key=lambda row: row[column])
        order = 1 if request.query.get("direction") == "asc" else -1
        return self._page(request, [row[2] for row in rows[::order]], show)

    def _page(self, request, rows, show):
        size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        following = f"{self.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if len(rows) > page * size else {}
        return Reply(200, [show(row) for row in rows[(page - 1) * size : page * size]], headers)

    # Writing

    def _check_write(self, request, bug):
        if self.repositories[bug.id.project]["archived"]:
            raise _Refusal(403, "Repository was archived so is read-only.")
        if bug.locked and not self.can_push:
            raise _Refusal(403, "Unable to create comment because issue is locked.")
        if request.body and len(request.json().get("body", "")) > 65_536:
            detail = {"code": "unprocessable", "field": "data", "message": "Body is too long (maximum is 65536)"}
            raise _Refusal(422, "Validation Failed", errors=[detail])

    def _post(self, request, project, issue_number):
        bug = self._bug(request, project, issue_number)
        self._check_write(request, bug)
        if len(self._replies([bug])) >= 2500:
            return error(403, "Commenting is disabled on issues with more than 2500 comments")
        return Reply(
            201, self.replies.comment(self._name(project), bug, self.client_posts(bug.id, request.json()["body"]))
        )

    def _edit(self, request, project, comment_id):
        bug, post = self._comment(project, comment_id)
        self._check_write(request, bug)
        self.client_edits(bug.id, post.id, request.json()["body"])
        return Reply(200, self.replies.comment(self._name(project), bug, post))

    def _delete(self, request, project, comment_id):
        bug, post = self._comment(project, comment_id)
        self._check_write(request, bug)
        self.client_withdraws(bug.id, post.id)
        post.withdrawn = True
        return Reply(204)

    def _pin(self, request, project, comment_id):
        """An issue holds one pin, in `bug.extra["pinned"]`. Assume the worst: that a new one displaces the old."""
        bug, post = self._comment(project, comment_id)
        if not self.can_push:
            return error(403, "Resource not accessible by personal access token")
        bug.extra["pinned"] = post.id
        self.writes.append(Write("pin", bug.id, post.id))
        return Reply(200, self.replies.comment(self._name(project), bug, post))

    def _react(self, request, project, comment_id=None, issue_number=None):
        if comment_id:
            bug, post = self._comment(project, comment_id)
        else:
            bug = self._bug(request, project, issue_number)
            post = bug.posts[0]
        self._check_write(request, bug)
        content = request.json()["content"]
        if not (repeated := getattr(post, REACTIONS[content])):
            self.client_reacts(bug.id, post.id, content)
        return Reply(200 if repeated else 201, self.replies.reaction(self.bot, content))
