"""Spots a password that is known by its position in a connection string. Those with a name, as `Pwd=`, are labels."""

import re
from collections.abc import Iterator

from summarizer.trust.secrets.values import Span, is_real, looks_like_key, looks_like_password, values_in

# People paste passwords unescaped, so one may hold "/" or "#". After a port, though, those start the path.
_URL = re.compile(r"://[^\s/:@\[]{0,100}+(?:@[\w.-]{1,60}+)?:(?!(?:\d{1,5}|port\d?)[/?#,)\]\"'])([^\s@]{1,200}+)@")
_URL_TOKEN = re.compile(r"://(\w{20,200}+)@")
_ORACLE = re.compile(
    r"""(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|sqlldr|expdp|impdp|rman|sqlcl|dgmgrl)(?:\ -\w{1,10}){0,3}
      \ (?:target\ |userid=)?
    |\bconn(?:ect)?\ (?=\S{1,100}(?:@|\ as\ sys)))["']?[\w$\#]{1,60}/"?([^\s@"'`/]{1,100})""",
    re.VERBOSE,
)
_ORACLE_CUES = ("oracle", "sql", "pdp ", "rman ", "conn", "dgmgrl")
# With no scheme, the host has to show that it is one: "image:tag@sha256:…" and "npm:pkg@1.2" have the same shape.
_BARE = re.compile(
    r"""(?<![\w./:@-])[\w.-]{1,60}+(?P<sign>[:/])(?P<value>[^\s@/:]{1,100}+)@
    (?P<host>(?:tcp|unix)\(|(?://)?(?:localhost\b|\d{1,3}(?:\.\d{1,3}){3}\b
                                   |(?!sha\d)[a-z][\w.-]{0,80}+:\d{2,5}\b))?""",
    re.VERBOSE,
)
# ODBC quotes a value in braces, which elsewhere mark a placeholder.
_BRACED = re.compile(r"(?:pwd|password)=\{([^{}\n]{1,100})\}")
_PGPASS = re.compile(r"(?<![^\s`'\"])[\w.*-]{1,80}+:(?:[56]43\d|\*):[\w*-]{1,60}+:[\w*-]{1,60}+:([^\s`'\"]{1,100})")


def logins(text: str, lower: str) -> Iterator[Span]:
    """Where a URL, a data source name or a line of `.pgpass` holds a password."""
    if "@" in text:
        for start, end in values_in(text, _URL, is_real):
            # A password may hold "@" too, so the host follows the last one.
            yield start, end + text[end : end + 200].split()[0].rindex("@")
        yield from values_in(text, _URL_TOKEN, looks_like_key)
        yield from (found.span("value") for found in _BARE.finditer(text) if _is_login(found))
    if "/" in text and any(cue in lower for cue in _ORACLE_CUES):
        yield from values_in(lower, _ORACLE, is_real)
    if "={" in text:
        yield from values_in(lower, _BRACED, looks_like_password)
    if "43" in text or ":*:" in text:
        yield from values_in(text, _PGPASS, is_real)


def _is_login(found: re.Match[str]) -> bool:
    if not found["host"]:
        return False
    return is_real(found["value"]) if found["sign"] == ":" else looks_like_password(found["value"])
