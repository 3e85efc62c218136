"""The addresses of questions and answers."""

import re
from typing import NamedTuple

_POST = re.compile(
    r"https?://(?:www\.)?(?P<site>(?:[a-z\d-]+\.){0,2}"
    r"(?:(?:stackoverflow|stackexchange|serverfault|superuser|askubuntu|stackapps)\.com|mathoverflow\.net))"
    r"/(?P<kind>questions|q|a)/(?P<number>[0-9]{1,10})(?:[/?#].*)?",
    re.IGNORECASE,
)


class PostId(NamedTuple):
    site: str
    number: int
    is_answer: bool


def locate(url: str) -> PostId | None:
    """The post at `url`, or None if that is not a question or an answer on a Stack Exchange site."""
    found = _POST.fullmatch(url)
    return PostId(found["site"].lower(), int(found["number"]), found["kind"].lower() == "a") if found else None
