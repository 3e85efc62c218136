"""Spots an e-mail address, also one that is masked or spelled out."""

import re
from collections.abc import Iterator

from summarizer.trust.secrets.values import Span

_ADDRESS = re.compile(
    r"""
    (?<=[\w.+*…-])  (?<!\bgit) (?:@|%40)                 # git@host is where one clones from, not a person
      (?! v?\d+\.[\dx] | \d(?:\.\d)?x\. )                # pkg@1.2.3-rc.one, icon@2x.png
      (?:[\w*-]{1,63}\.){1,8} (?!(?:service|socket|timer)\b) (?:[^\W\d_]{2,24}\b(?![(.]\w)|\*{2})
    | \w@(?:\.\.\.|x{4})
    | <email\ address\ hidden> | \[email\sprotected\]
    | \w\ ?(?:[\[({<]\ ?(?:at|@)\ ?[\])}>]|_at_|-at-(?=\w+-dot-))\ ?[\w-]{1,63}
      (?:\.|\ ?[\[({<_-]\ ?(?:dot|\.)\ ?[\])}>_-]\ ?|\ dot\ )[a-z]{2}
    | \w\ (?:at|@)\ [\w.-]{1,63}\ ?(?:\ dot\ |[\[({<](?:dot|\.)[\])}>])\ ?(?:[a-z]{2}|com|org|net|edu|gov|dev|info)\b
    | \w\ (?:at\ |@\ ?)(?:gmail|googlemail|hotmail|yahoo|outlook|protonmail|icloud)\.[a-z]{2}
    | \w\ (?:(?-i:AT)|@)\ [\w.-]{1,63}\.(?:com|org|net|edu)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)

# `_ADDRESS` is tried at every character, so it is kept from the text that could not match: most of it.
_CUE = re.compile(r"@|%40|<email|\[email|at(?: ?[\])}>]|_|-)|dot[ \])}>]|\.[\])}>] ?[a-z]| at [\w.-]{1,63}\.[a-z]{2}")

# The rest of the name before the sign, which is read backwards, and of the host after it.
_NAME = re.compile(r"(?:[\w.+*…'=%-]| (?i:tod) | ?[\])}](?i:tod)[\[({] ?)*")
_HOST = re.compile(r"(?:[\w*-]|\.(?=[\w*])|(?: dot | ?[\[({<](?:dot|\.)[\])}>] ?)(?=\w))*", re.IGNORECASE)


def addresses(text: str, lower: str) -> Iterator[Span]:
    """Where each address stands. `lower` is `text` in lower case."""
    for found in _ADDRESS.finditer(text) if _CUE.search(lower) else ():
        start, end = found.span()
        name, host = _NAME.match(text[max(0, start - 200) : start][::-1]), _HOST.match(text, end, end + 200)
        yield start - (name.end() if name else 0), host.end() if host else end
