"""From the address of a project, as people copy it from a browser, to the keys of its `[[tracker]]` table."""

import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from pydantic import ValidationError

from connectors.bugzilla.settings import BugzillaSettings
from connectors.github.settings import PUBLIC_API, GitHubSettings
from connectors.launchpad.settings import PRODUCTION, api_root, target_of
from connectors.registry import KINDS
from summarizer.errors import InputError
from summarizer.urls import site_root


@dataclass(frozen=True)
class Start:
    """A tracker's table, and what the admin must do to let the bot in."""

    keys: dict[str, str | list[str]]
    sign_in: str | None = None
    """A shell command, with a comment."""
    needs_login: bool = False


def start_for(address: str, kind: str | None) -> Start:
    """Raises `InputError` if the address names no project."""
    if os.path.isdir(address):  # noqa: PTH112 (Path.is_dir raises for an overlong name)
        return Start({"kind": "folder", "url": str(Path(address).absolute())})
    if os.path.lexists(address):
        raise InputError(f"{address} is a file. Name its folder, or give the file to `bugbrief summarize`.")
    if kind and (kind := kind.lower()) not in _READERS:
        raise InputError(f"--kind takes {', '.join(_READERS)}. For a folder, give its path and no --kind.")
    address = re.sub(r"^git@([\w.-]+):", r"\1/", address.strip())
    url = address if "://" in address else f"https://{address}"
    try:
        page = site_root(url)
        kind = kind or next((name for name, (look, _) in _READERS.items() if re.search(look, page)), None)
        if kind is None and url != address and "." not in urlsplit(page).netloc:
            raise ValueError("it is no folder, and no full address such as https://github.com/OWNER/REPO")
        if kind is None:
            raise ValueError(f"it does not show which tracker it is. Add --kind {'|'.join(_READERS)}")
        start = _READERS[kind][1](page, url)
        KINDS[kind].model_validate(start.keys)
    except ValueError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ") if isinstance(error, ValidationError) else error
        raise InputError(f"Cannot use that address: {cause}.") from None
    return start


def _github(page: str, url: str) -> Start:
    parts = urlsplit(page)
    owner, name, *_ = [*parts.path.split("/")[1:], "", ""]
    if owner in ("orgs", "organizations", "users"):
        owner, name = name, ""
    project = f"{owner}/{name.removesuffix('.git') or '*'}"
    found = GitHubSettings.for_url(f"{parts.scheme}://{parts.netloc}/{project.replace('*', 'any')}/issues/1")
    if found is None:
        raise ValueError("it names no repository or owner. Write it like https://github.com/OWNER/REPO")
    api = found[0].url
    # A variable of its own, so that a token for github.com is not sent to another server by accident.
    variable = "GITHUB_TOKEN" if api == PUBLIC_API else "GH_ENTERPRISE_TOKEN"
    return Start(
        {"kind": "github", "url": api, "projects": [project], "token_env": variable},
        f"export {variable}=...   # a token that may read and write issues",
    )


def _bugzilla(page: str, url: str) -> Start:
    products = parse_qs(urlsplit(url).query).get("product")
    if not products and (found := BugzillaSettings.for_url(url)):
        from connectors.bugzilla.api import Api
        from connectors.bugzilla.replies import Bugs

        site, report = found
        products = [Api(site.url, None, site.timeout).get(Bugs, f"bug/{report.number}").bugs[0].product]
    if not products:
        raise ValueError("it names no product. Give the address of a bug, or of buglist.cgi?product=NAME")
    products = list(dict.fromkeys(products))
    root = BugzillaSettings(url=page, projects=tuple(products)).url
    return Start(
        {"kind": "bugzilla", "url": root, "projects": products, "token_env": "BUGZILLA_API_KEY"},
        "export BUGZILLA_API_KEY=...   # from the bot's Preferences, API Keys",
        needs_login=True,
    )


def _launchpad(page: str, url: str) -> Start:
    path = urlsplit(page).path
    target = target_of(re.sub(r"/\+(?!source/).*", "", path)).lower()
    if target == "bugs" or not target[:1].isalnum():
        raise ValueError("it names no project. Write it like https://bugs.launchpad.net/PROJECT")
    api = api_root(page.removesuffix(path))
    return Start(
        {"kind": "launchpad", "url": api, "projects": [target], "credentials_file": "launchpad.credentials"},
        "bugbrief login launchpad" + ("" if api == PRODUCTION else f" --url {shlex.quote(api)}"),
    )


_READERS: dict[str, tuple[str, Callable[[str, str], Start]]] = {
    "github": (r"://[^/]*(?:github|\.ghe\.com)|://[^/]+/[^/]+/[^/]+/issues(?:/|$)|://[^/]+/orgs/", _github),
    "launchpad": (r"://[^/]*launchpad\.|/\+(?:bugs?|source)\b", _launchpad),
    "bugzilla": (r"bugzilla|\.cgi$", _bugzilla),
}
"""How each tracker's addresses look, and how to read one."""
