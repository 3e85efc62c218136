"""What other bots obey. They read a comment's raw lines, code included."""

import re

_AT_LINE_START = re.compile(r"\s*(?:/|![a-z]|bors\b|r\?)", re.IGNORECASE)
_ANYWHERE = re.compile(r"((?<!\w)@[\w-]++:?|duplicate\s+of(?=\s+(?:#|http|gh-|\S+#)))\s+(?=\S)", re.IGNORECASE)


def may_command(line: str) -> bool:
    """Whether a bot might take this line, as it stands, for a command."""
    return bool(_AT_LINE_START.match(line) or _ANYWHERE.search(line))


def disarmed(line: str) -> list[str]:
    """Cut a line of code between each addressee and what follows, as in "@bors" and "r+"."""
    return _ANYWHERE.sub(r"\1\n", line).split("\n")
