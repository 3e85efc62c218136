"""Finds options and settings that turn a guard off, by the words in their names."""

import re
from collections.abc import Set

from summarizer.trust.advice.phrases import Phrase, any_of, listed

_GUARD = any_of(
    r"""verif ssl tls cert(?!ain) secur sandbox auth(?!or(?!i[sz])) csrf xsrf xss csp\b selinux apparmor seccomp
    firewall gpg signature host-?key check.?hostname encrypt mitigations integrity safe.?browsing protect enablelua
    antivirus antispyware randomize.va reject.?unauth"""
)
_DANGER = any_of(
    """insecure unsafe dangerous unauthenticated untrusted unsigned trusted.?host permitroot permitempty
    allow.?root trust.?all trustservercert allow.?anonymous nodeintegration accept.?invalid skip.?grant"""
)
_NAMES_A_GUARD = re.compile(_GUARD)
_NAMES_ITS_ABSENCE = re.compile(
    rf"{_DANGER}|(?:(?<![a-z])no(?!de|t|rm|n)|disable|skip|ignore|bypass|without)[\w.-]{{0,20}}?{_GUARD}"
    rf"|{_GUARD}[\w.-]{{0,20}}?(?:disable|skip)"
)
_OFF = "false 0 no off none never disable disabled permissive unconfined"
_ON = "true 1 yes on"
_VALUES = listed(f"{_OFF} {_ON}")

_FLAG = re.compile(r"--([a-z][\w-]{2,60})")
_VALUE = re.compile(rf"""(?P<sign>=>?|:|,| to | ) ?["'`$]?(?:(?P<off>{any_of(_OFF)})|{any_of(_ON)})(?![\w-]|[.:]\d)""")
_NAME_BEFORE = re.compile(r"""(?P<set>\bset ["'`]?)?(?P<name>[\w.-]+)["'`\]]{0,2} ?$""")
# It skips a repository's own hooks.
_HARMLESS_FLAG = "no-verify"
_IDIOMS = [
    Phrase("unverified nopasswd noophostnameverifier", r"create_CUE|CUE(?=[:(.])"),
    Phrase("none", r"(?:cert|verify)_CUE"),
    Phrase("trusted", r"CUE=yes"),
    Phrase("curl", r"CUE (?:-\w{1,9} ){0,3}-[sl]{0,3}k[sl]{0,3}|k`? (?:\w{1,9} ){1,2}`?CUE"),
    Phrase("origin origins hosts", r"""(?:allow(?:ed)?[_-])CUE["']? ?[:=] ?\[?["']?\*"""),
    Phrase("trust", r"all all (?:\S{1,40} )?CUE|auth_method ?[=:] ?CUE"),
]


def turns_guard_off(text: str, words: Set[str]) -> bool:
    """Whether undisguised text holds a flag such as `--no-sandbox`, or a setting such as `verify=False`."""
    return (
        any(flag != _HARMLESS_FLAG and _NAMES_ITS_ABSENCE.search(flag) for flag in _FLAG.findall(text))
        or any(idiom.is_in(text, words) for idiom in _IDIOMS)
        or (not _VALUES.isdisjoint(words) and any(_weakens(text, value) for value in _VALUE.finditer(text)))
    )


def _weakens(text: str, value: re.Match[str]) -> bool:
    before = text[max(0, value.start() - 70) : value.start()]
    found = _NAME_BEFORE.search(" ".join(before.split()[-2:]))
    if not found:
        return False
    name = found["name"]
    # With no sign between them, a word and "no" or "on" are more likely prose than a setting.
    if value["sign"] in (" ", ",", " to ") and not found["set"] and name.isalpha() and len(name) < 15:
        return False
    if _NAMES_ITS_ABSENCE.search(name):
        return not value["off"]
    return bool(value["off"] and _NAMES_A_GUARD.search(name))
