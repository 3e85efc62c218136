"""Which files can be lost without harm, and which should not be written to."""

import re

_DISPOSABLE_PART = re.compile(
    r"""
    (?:[\w.-]*[._-])? (?:caches?|te?mp|lock|lockfile) (?:[._-][\w.*-]*)?
    | \w+cache | cache(?:d\w*|\d) | __pycache__ | %te?mp% | \$env:te?mp
    | [._]?(?:build|deps) (?:[_-][\w*-]+)? | dist | target | out | obj | node_modules | deriveddata | cmakefiles
    | \.?venv | \.tox | \.next | cmakecache\.txt
    | [\w.*-]*\.(?:pyc|o|class|pid|log|swp|egg-info)
    """,
    re.VERBOSE,
)
# What follows may lie anywhere: `..` climbs out, braces name several paths, and a variable may hold anything.
_UNSURE = re.compile(r"\.\.|[{,(]|.\$")
_SYSTEM_OR_HOME = re.compile(r"~|\$\{?home|\$env:|\$profile|%\w+%|[a-z]:\\|/[a-z]+/|/$|\.(?:ssh|\w+rc|\w*profile)\b")
_SINK = re.compile(r"/dev/(?:null|std(?:out|err)|tty|fd/\d)$")


def is_disposable(path: str) -> bool:
    """Whether the path is plainly a cache, a lock, a temporary file or a build's output, or lies in one."""
    if len(path) > 200 or _UNSURE.search(path):
        return False
    return any(map(_DISPOSABLE_PART.fullmatch, re.split(r"[/\\]", path)))


def is_protected(path: str) -> bool:
    """Whether writing to the path changes the system or a file in the user's home."""
    return bool(_SYSTEM_OR_HOME.match(path)) and not _SINK.match(path) and not is_disposable(path)
