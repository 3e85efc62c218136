"""Tells the replies of trackers' APIs that people save in place of a thread, none of which holds a whole one."""

from typing import Any

from connectors.github.export import COMMAND

_FOR_GITHUB = (
    f"Give the issue's URL, a file that python-github-backup saved with --issue-comments, or that of: {COMMAND}"
)
_FOR_BUGZILLA = "Give the bug's URL, or save show_bug.cgi?ctype=xml&id=NUMBER as an .xml file."


def mistaken_for_a_thread(value: dict[str, Any]) -> str | None:
    """What the JSON object is and what to give instead, to follow the words "FILE is"."""
    keys = value.keys()
    if "tracker" in keys or ("title" in keys and isinstance(value.get("comments"), list)):
        return None
    if keys >= {"bugs"} or keys >= {"error", "code", "documentation"}:
        return f"a reply of Bugzilla's REST API, which holds no whole bug. {_FOR_BUGZILLA}"
    if keys >= {"bug_id", "creator"} or keys >= {"product", "component", "creator"}:
        return f"part of a reply of Bugzilla's REST API, and no whole bug. {_FOR_BUGZILLA}"
    if "html_url" in keys and not keys.isdisjoint({"pull_request", "diff_url"}):
        return "a GitHub pull request. Only issues are summarized."
    if keys >= {"repository_url", "number"} and "comment_data" not in keys:
        return f"an issue from GitHub's REST API, without its comments. {_FOR_GITHUB}"
    if keys >= {"issue_url", "html_url"}:
        return f"a comment from GitHub's REST API, without its issue. {_FOR_GITHUB}"
    if keys >= {"total_count", "incomplete_results"}:
        return f"a reply of GitHub's search, which holds no comments. {_FOR_GITHUB}"
    if keys >= {"message", "documentation_url"}:
        return f"an error message from GitHub's REST API. {_FOR_GITHUB}"
    return None
