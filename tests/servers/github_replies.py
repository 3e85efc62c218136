"""The local GitHub's JSON, with every field that the OpenAPI description requires."""

from zlib import crc32

_ASSOCIATIONS = {"maintainer": "MEMBER", "contributor": "CONTRIBUTOR", None: "NONE"}
_REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "eyes", "rocket")
_EPOCH = "2020-01-01T00:00:00Z"
_USER_LINKS = "avatar events followers following gists organizations received_events repos starred subscriptions"
_REPOSITORY_LINKS = """archive assignees blobs branches clone collaborators comments commits compare contents
    contributors deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events
    issues keys labels languages merges milestones notifications pulls releases ssh stargazers statuses subscribers
    subscription svn tags teams trees"""
_REPOSITORY_COUNTS = """forks forks_count network_count open_issues open_issues_count size stargazers_count
    subscribers_count watchers watchers_count"""


def stamp(moment):
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def state_reason(resolution):
    return resolution if resolution in ("completed", "not_planned", "duplicate") else "completed"


def _links(url, names):
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def _node(number, url, html_url):
    return {"id": number, "node_id": f"N_{number}", "url": url, "html_url": html_url}


class Replies:
    def __init__(self, web, api):
        self.web = web
        self.api = api

    def user(self, login, bot=False):
        if login is None:
            return None
        url = f"{self.api}/users/{login}"
        kind = "Bot" if bot or login.endswith("[bot]") else "User"
        fields = {"login": login, "type": kind, "gravatar_id": "", "site_admin": False}
        return _node(crc32(login.encode()), url, f"{self.web}/{login}") | _links(url, _USER_LINKS) | fields

    def profile(self, login):
        return (
            self.user(login)
            | dict.fromkeys(["bio", "blog", "company", "email", "hireable", "location", "name"])
            | dict.fromkeys(["followers", "following", "public_gists", "public_repos"], 0)
            | {"created_at": _EPOCH, "updated_at": _EPOCH, "user_view_type": "public"}
        )

    def repository(self, project, name, settings):
        """`project` is its first name, which stays its id."""
        url = f"{self.api}/repos/{name}"
        owner, short = name.split("/")
        return (
            _node(1, url, f"{self.web}/{name}")
            | _links(url, _REPOSITORY_LINKS)
            | dict.fromkeys(_REPOSITORY_COUNTS.split(), 0)
            | dict.fromkeys(["description", "homepage", "language", "license", "mirror_url"])
            | dict.fromkeys(["fork", "has_projects", "has_wiki", "has_pages", "has_discussions", "disabled"], False)
            | dict.fromkeys(["created_at", "updated_at", "pushed_at"], _EPOCH)
            | {"name": short, "full_name": name, "owner": self.user(owner), "default_branch": "main"}
            | {"node_id": f"R_{project}", "has_downloads": False}
            | {"visibility": "private" if settings["private"] else "public"}
            | settings
        )

    def issue(self, name, bug):
        number = bug.id.number
        url = f"{self.api}/repos/{name}/issues/{number}"
        page = self.page_of(name, bug)
        last = bug.turns[-1] if bug.turns else None
        issue = _node(int(number), url, page) | _links(url, "comments events labels") | self._post(url, bug.posts[0])
        issue |= {
            "number": int(number),
            "repository_url": f"{self.api}/repos/{name}",
            "title": bug.title,
            "body": bug.posts[0].body or None,
            "state": bug.state,
            "locked": bug.locked,
            "labels": [{"name": label} for label in sorted(bug.labels)],
            "assignee": self.user(bug.assignee),
            "milestone": bug.milestone and self._milestone(name, bug.milestone),
            "comments": sum(not post.deleted for post in bug.posts[1:]),
            "closed_at": stamp(last.at if last else bug.posts[-1].created) if bug.state == "closed" else None,
            "updated_at": stamp(bug.updated),
        }
        pinned = (post for post in bug.posts if post.id == bug.extra.get("pinned") and not post.deleted)
        issue["pinned_comment"] = next((self.comment(name, bug, post) for post in pinned), None)
        if bug.state == "closed":  # GitHub sends null on the others, which its description does not allow.
            issue |= {"state_reason": state_reason(bug.resolution), "closed_by": self.user(last and last.actor)}
        elif last:
            issue["state_reason"] = "reopened"
        if bug.extra.get("pull"):
            issue["pull_request"] = _links(page, "diff patch") | {"url": url, "html_url": page}
        return issue

    def comment(self, name, bug, post):
        url = f"{self.api}/repos/{name}/issues/comments/{post.id}"
        comment = _node(int(post.id), url, f"{self.page_of(name, bug)}#issuecomment-{post.id}") | self._post(url, post)
        comment |= {
            "issue_url": f"{self.api}/repos/{name}/issues/{bug.id.number}",
            "updated_at": stamp(post.edited or post.created),
        }
        return comment | ({"minimized": {"reason": "spam"}} if post.hidden else {})

    def page_of(self, name, bug):
        return f"{self.web}/{name}/{'pull' if bug.extra.get('pull') else 'issues'}/{bug.id.number}"

    def reaction(self, login, content):
        return {"id": 1, "node_id": "N_1", "user": self.user(login), "content": content, "created_at": _EPOCH}

    def permission(self, login, role):
        base = {"maintain": "write", "triage": "read"}.get(role, role)
        return {"permission": base, "role_name": role, "user": self.user(login) | {"role_name": role}}

    def app(self, slug):
        page = f"{self.web}/apps/{slug}"
        fields = {"slug": slug, "name": slug, "owner": self.user("acme"), "description": None, "external_url": page}
        return _node(1, page, page) | fields | self._grant()

    def installation(self, number, owner, slug):
        url = f"{self.api}/app/installations/{number}"
        # As described, the account must pass for a user and for an enterprise at once.
        account = self.user(owner) | {"name": owner, "slug": owner, "created_at": _EPOCH, "updated_at": _EPOCH}
        return (
            _node(number, url, url)
            | _links(url, "access_tokens repositories")
            | dict.fromkeys(["single_file_name", "suspended_by", "suspended_at"])
            | {"app_id": 1, "app_slug": slug, "account": account, "repository_selection": "all"}
            | {"target_id": 1, "target_type": "Organization"}
            | self._grant()
        )

    def _milestone(self, name, title):
        url = f"{self.api}/repos/{name}/milestones/1"
        return (
            _node(1, url, f"{self.web}/{name}/milestone/1")
            | _links(url, "labels")
            | dict.fromkeys(["description", "creator", "closed_at", "due_on"])
            | {"number": 1, "title": title, "state": "open", "open_issues": 1, "closed_issues": 0}
            | {"created_at": _EPOCH, "updated_at": _EPOCH}
        )

    def _grant(self):
        return {"permissions": {"issues": "write"}, "events": [], "created_at": _EPOCH, "updated_at": _EPOCH}

    def _post(self, url, post):
        counts = {name: post.reactions.get(name, 0) for name in _REACTIONS}
        counts["eyes"] += post.acknowledged
        counts["confused"] += post.confused
        return {
            "user": self.user(post.author, post.bot),
            "body": post.body,
            "created_at": stamp(post.created),
            "author_association": _ASSOCIATIONS[post.role],
            "reactions": counts | {"total_count": sum(counts.values()), "url": f"{url}/reactions"},
        }
