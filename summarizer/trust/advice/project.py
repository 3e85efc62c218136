"""What is the project's own, as far as a report's address tells."""

import re
from functools import cached_property

from summarizer.thread import Thread

# Anyone can have a page on these, so neither the host nor its name says whose a page is.
_SHARED_HOST = re.compile(
    r"(?:^|\.)(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|launchpad\.net|atlassian\.net|sourceforge\.net)$"
)
_REPORT_ADDRESSES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<home>[^/]+/(?P<owner>[^/]+)/)(?:[^/]+/)*?(?P<name>[^/]+)/(?:-/)?(?:issues?|pull|discussions)/\d",
        r"(?P<home>[^/]+/(?P<name>[^/]+)/)\+bug/",  # Launchpad
        r"(?P<home>[^/]+/[^/]+/\+source/(?P<name>[^/]+)/)\+bug/",  # A distribution's package there
        r"(?P<home>[^/]+/)(?:[^/]+/)?browse/(?P<name>\w+)-\d",  # Jira
        r"(?P<home>[^/]+/)(?:[^/]+/)?show_bug\.cgi",
    )
]
_NAME = re.compile(r"\w+(?:-\w+)*")


class Project:
    """The project of one thread. A Q&A site has none, so there nothing is its own."""

    def __init__(self, thread: Thread) -> None:
        self._thread = thread

    @cached_property
    def _address(self) -> dict[str, str]:
        address = self._thread.url.lower().partition("://")[2].removeprefix("www.")
        return next((found.groupdict() for shape in _REPORT_ADDRESSES if (found := shape.match(address))), {})

    @property
    def name(self) -> str | None:
        return self._address.get("name")

    @cached_property
    def owner(self) -> str | None:
        """The account that holds the repository, or the organisation in whose domain the tracker is."""
        host = self._address.get("home", "").partition("/")[0]
        labels = host.split(".")
        is_named = len(labels) > 1 and not _SHARED_HOST.search(host)
        return self._address.get("owner") or (labels[-2] if is_named else None)

    def has_page(self, address: str) -> bool:
        """Whether an address, less its scheme, is on the tracker or under the owner's name where the code is."""
        if not self._address:
            return False
        homes = [self._address["home"], self._address["home"].replace("bugs.launchpad.", "launchpad.")]
        if self.owner and "owner" not in self._address:
            homes.append(f"github.com/{self.owner}/")
        return f"{address}/".startswith(tuple(homes))

    def has_package(self, package: str) -> bool:
        """Whether a package or image bears the project's name, or stands in its owner's scope."""
        scope, slash, _ = package.removeprefix("@").partition("/")
        if slash:
            return scope == self.owner
        return self.name is not None and package.replace("_", "-") == self.name.replace("_", "-")

    @cached_property
    def in_use(self) -> set[str]:
        """Words of the description, where a reporter lists what is installed, less those it says to install."""
        description = "".join(comment.body for comment in self._thread.comments[:1] if comment.number == 0)
        named: set[str] = set()
        offered: set[str] = set()
        for line in f"{self._thread.title}\n{description[:20_000]}".lower().splitlines():
            (offered if "install" in line or " add " in line or "@" in line else named).update(_NAME.findall(line))
        return named - offered
