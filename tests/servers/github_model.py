"""What the local GitHub holds, and how tests steer it. `github` serves it."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from functools import cache

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from connectors.base import ReportId
from tests.servers.github_replies import Replies
from tests.servers.loopback import HttpTracker


@cache
def _private_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class GitHubModel(HttpTracker):
    """Set `bug.extra["pull"]` to make a report a pull request. `restrict` makes its whole repository private."""

    project = "acme/editor"
    token = "ghp_" + "local0test" * 4
    silent = frozenset({"edit", "delete", "hide", "fix"})
    """Whether these move an issue's `updated_at` is not documented, so assume the worst."""

    def __init__(self):
        super().__init__()
        self.api = f"{self.url}/api/v3"
        self.replies = Replies(self.url, self.api)
        self.repositories = defaultdict(lambda: {"private": False, "archived": False, "has_issues": True})
        self.renamed = {}
        """New names, by project."""
        self.roles = {}
        """Roles other than "maintain" for `maintainers` and "read" for the rest, by login."""
        self.can_push = True
        self.quota_used = 0
        self.tokens = {self.token: "user"}
        """Each valid token's kind: "user", or "installation" as for Actions and Apps."""
        self.scopes = None
        """Those of a classic token, as GitHub lists them in a header."""
        self.app_key = None
        """The App's public key."""
        self.installed = ["acme"]
        self.withheld = set()
        """The repositories that an installation was not given."""
        self.people = set()
        """The owners that are no organizations."""
        self.searchable = 100_000
        """The issues that a search gets through before its time is up."""
        self.token_life = timedelta(hours=1)
        self.lacks = set()
        """The GraphQL fields that an older server does not have."""
        self.forbidden = {}
        """The GraphQL fields of a repository that the token may not read, by project."""
        self.inspect = None
        """An optional function that is given the method, the route and the `Reply` of each answer."""

    def table(self):
        keys = {"kind": "github", "url": self.api, "projects": list(self.projects), "login": self.bot}
        return keys | {"token_env": "LOCAL_GITHUB_TOKEN", "seconds_between_writes": 0}

    @property
    def env(self):
        return {"LOCAL_GITHUB_TOKEN": self.token}

    def make_app(self, folder):
        """Make the bot an App, and return the keys that its table needs."""
        path = folder / "app.pem"
        path.write_bytes(_private_key().private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()))
        self.app_key, self.bot = _private_key().public_key(), "Brief[bot]"
        return {"app_id": 7, "private_key_file": str(path)}

    def link(self, report, comment=None):
        page = self.replies.page_of(self._name(report.project), self.bugs[report])
        return f"{page}#issuecomment-{comment}" if comment and comment.isdecimal() else page

    def new_post_id(self, bug, number):
        return super().new_post_id(bug, number) if bug.posts else f"issue-{bug.id.number}"

    def cite(self, report, other):
        return f"{other.project * (other.project != report.project)}#{other.number}"

    def home_of(self, report, fix):
        """The repository that a fix is for."""
        owner, name = report.project.split("/")
        return f"{fix.author}/{name}" if fix.foreign else f"{owner}/vault" if fix.private else report.project

    def present_fix(self, bug, fix):
        home, sha = self.home_of(bug.id, fix), f"{fix.number:040x}"
        fix.ref = sha if fix.commit else self.cite(bug.id, ReportId(home, str(fix.number)))
        fix.url = f"{self.url}/{home}/" + (f"commit/{sha}" if fix.commit else f"pull/{fix.number}")

    def restrict(self, report):
        self.repositories[report.project]["private"] = True
        super().restrict(report)

    def transfer(self, report, project):
        """Move an issue to another repository, and return its new id. As on GitHub, each comment gets a new id too."""
        moved = self.new_report_id(project)
        self.projects += [project] * (project not in self.projects)
        self.bugs[moved] = bug = replace(self.bugs[report], id=moved, updated=self.now, posts=[])
        for post in self.bugs[report].posts:
            bug.posts.append(replace(post, id=self.new_post_id(bug, post.number)))
        self.update(report, gone=True, extra={"moved": moved})
        return moved

    def _name(self, project):
        return self.renamed.get(project, project)
