"""Spots a secret by the name it is given, in a variable, a config file, a flag, a header, code or prose.

The name says how much doubt there is, the sign after it says where the value is, and the two decide how much the value
has to look like a secret. Only a bounded stretch around each name is read, so the time is linear.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from summarizer.trust.secrets.values import Span, is_real, looks_like_key, looks_like_password, to_its_end, values_in


class _Holds(Enum):
    PASSWORD = auto()
    MAYBE_PASSWORD = auto()
    """A bare "pass" is also a test's result and a compiler's stage."""
    KEY = auto()
    MAYBE_KEY = auto()
    """Parsers have tokens, and tables have keys."""


_FOREIGN = r"passwort|kennwort|wachtwoord|mot\ de\ passe|contraseña|senha|hasło|пароль|密码|密碼|パスワード"
# Run on lower case, which is several times as fast as ignoring case.
_CUE = re.compile(
    rf"(?:{_FOREIGN}|pass|pw|psw|psk|secret|token|key|sig|sess|auth|cred|login|account|pin\b|_pat\b)"
    r"[a-z0-9_.-]{0,60}(?<![.-])"
)
_NAME_START = re.compile(r"[\w.-]+")
_JOINT = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[.-]+")
_QUALIFIER = re.compile(r"(?:_?\d+|_(?:prod|production|dev|test|staging|old|new|value|b64|base64|hash|confirmation))$")
_NAMES = {
    _Holds.PASSWORD: re.compile(
        rf"""(?:passw(?:or)?d|pass_?(?:phrase|code)|pwd|pswd|psk|secret|secret_?key(?:_base)?|{_FOREIGN}
        |(?:^|_)(?:db|ssh|admin|root|user|smtp|mail|ftp|sql|mysql|pg|proxy(?!_)|key|store|require|bind|ldap)(?:pass|pw)
        |[a-z]_(?:pass|pw)|masterauth|redis(?:cli)?_auth)$""",
        re.VERBOSE,
    ),
    _Holds.MAYBE_PASSWORD: re.compile(
        r"^(?:pass|pw)$|(?:^|_)(?:creds|credentials?|login|account|pin)$|basic_auth$|^auth$"
    ),
    _Holds.KEY: re.compile(
        r"""(?:(?:api|access|auth|private|license|licence|account|app|client|master|encryption|signing|subscription
        |shared|functions|product)_?key|(?:api|access|auth|private|refresh|bearer|session|bot|admin)_?token
        |authorization|_auth|_pat)$""",
        re.VERBOSE,
    ),
    _Holds.MAYBE_KEY: re.compile(r"(?:token|signature|^sig|(?:^|_)key|sess(?:ion)?_?id|_session)$"),
}
_NOT_A_PASSWORD = re.compile(
    r"(?:render|shadow|first|second|last|next|single|multi|two|low|high|must|should|will|num|cgi|proxy|wsgi|by)_pass$"
    r"|^(?:old_?pwd|nopasswd)$"
)
_KIND_OF_KEY = ("api ", "access ", "secret ", "private ", "auth ", "license ", "licence ", "account ", "product ")

_VALUE = r"""(?:[ubN]?\\?(?P<quote>["'`“‘]))?(?P<value>(?(quote)(?!\s)[^\n"'`”’\\]|[^\s"'`,;&<\\]){1,200})"""
_LINK = re.compile(
    rf"""(?:
      (?P<markup>  ["']\s{{1,40}}value=                         # <add key="NAME" value=
                 | ["']?(?:[ ]\w{{1,20}}="[^"<>]{{0,200}}"){{0,3}}>(?=[^<\s]{{1,200}}</)
                 | </(?:name|key)>\s{{0,40}}<(?:value|string)>
                 | ["']?\s{{1,40}}value:[ ])                    # - name: NAME, value:
    | (?P<sign>    \\?["'`*]{{0,2}}\]?[ \t]{{0,40}}(?:=>|:=|\?=|=(?!=)|:(?!:))[ \t*]{{0,40}})
    | (?P<call>    (?:\([ ]?|["'],[ ]?)(?=["']))                # setNAME("...") and put("NAME", "...")
    | (?P<verb>    (?:[ ](?:for|of)(?:[ ][\w@.-]{{1,30}}){{1,3}}?)?[ ](?:is|was|to|are|as|ist|est|es):?[ ])
    | (?P<space>   [ \t]{{1,40}})
    ){_VALUE}""",
    re.IGNORECASE | re.VERBOSE,
)
_TYPED = re.compile(r": (?:str|string) (?==)", re.IGNORECASE)
_KEY_VALUE = re.compile(r"(?:(?i:basic|bearer|token|ntlm|negotiate|apikey|bot) )?([\w+/=.~%-]*)")
# In "my password: nothing happens", the colon starts a clause.
_CLAUSE = re.compile(r": [a-z]{1,20}(?:'t)? [a-z]{1,20}[ .,]")
_LINE_END = re.compile(r"[ \t]{0,40}(?:[\r\n`;#]|$)")
_PAIR = re.compile(r"[\w.@-]{1,60}(?::| ?/ ?)(\S{1,200})")
# What gives a name its value with no more than a space between them.
_SETTER = re.compile(
    r"(?:\b(?:setx|setenv|set|env|arg|config|define)(?: [-/][\w-]{1,20}){0,3} (?://\S{1,100}:)?(?=[\w.-]{0,60}[_.]|(?-i:[A-Z]{4}))"
    r"|\b(?:machine \S{1,80}|default)\s{1,20}login \S{1,80}\s{1,20}|\b(?:mysqladmin|nmcli) .{0,100})",
    re.IGNORECASE,
)
_CALLED = re.compile(r"""\w\( ?["']$""")
_DIRECTIVES = frozenset({"requirepass", "masterauth", "bindpw", "rootpw", "auth_pass", "wpa_psk"})
_PROSE = re.compile(
    r"(?:option|flag|arg|argument|param|parameter|switch|is|to|and|or|in|on|for|with|the|a|as|if|but|instead|when"
    r"|was|does|works|variable|setting|directive)s?\b"
)
_BEARER = re.compile(r"bearer ([\w+/=.~%-]{12,200})")
_COOKIES = re.compile(r"""cookies?(?:["']?[ ]?[:=][ ]?|[ ](?=["']))([^\n]{1,400})""")
_COOKIE = re.compile(r"""(?<![\w.?&-])([\w.-]{1,60}+)["']?(?:=|: )["']?([\w+/=.~%:-]{12,200})""")
_COOKIE_ATTRIBUTES = frozenset({"path", "domain", "expires"})
_SQL = re.compile(rf"identified (?:with \w{{1,40}} )?by {_VALUE}")
_LOGIN_CALL = re.compile(
    r"""(?:(?:auth|credentials?|login|authenticate)(?: ?= ?)?\(|getconnection\([^,\n]{1,200}+, ?)"""
    r"""["'][^"'\n]{1,60}["'], ?["']([^"'\n]{1,200})["']"""
)
_CLOSING = {
    opening: re.compile(rf"(?<!\\){closing}(?!\w)") for opening, closing in zip("\"'`“‘", "\"'`”’", strict=True)
}
# A scheme and its key, a user and a password (in SQL too), or the rest of a line of settings.
_MORE_WORDS = re.compile(
    r"(?i:basic|bearer|token|ntlm|negotiate|apikey|bot) \S|(?i:for) \S{1,100} = \S|[\w.@-]{1,60} ?/ ?\S"
    r"|(?:(?<=[=:] )|(?<=[=>]))[^\s`<]{1,100}+(?: (?![-#])[^\s=:`<]{1,40}+){1,7}(?<![.,?])(?=[ \t]*(?:[\r\n`]|</|$))"
)


def named_secrets(text: str, lower: str) -> Iterator[Span]:
    """Where a name such as `DB_PASS` or `--token` is given a value. `lower` is `text` in lower case."""
    for cue in _CUE.finditer(lower):
        typed = _TYPED.match(text, cue.end())
        if (link := _LINK.match(text, typed.end() if typed else cue.end())) and _gives_secret(text, cue, link):
            yield _value(link)
    if "bearer " in lower:
        keys = (key.span(1) for key in _BEARER.finditer(lower))
        yield from (to_its_end(text, *key) for key in keys if looks_like_key(text[slice(*key)]))
    if "cookie" in lower:
        yield from (to_its_end(text, *each) for each in values_in(lower, _COOKIES, has_session_cookie))
    if "identified " in lower:
        yield from (_value(found) for found in _SQL.finditer(lower) if _is_sql_password(found, lower))
    if "(" in lower:
        yield from values_in(lower, _LOGIN_CALL, is_real)


def _value(link: re.Match[str]) -> Span:
    """All that may belong to the value, which is more than is needed to know it for a secret."""
    text, (start, end) = link.string, link.span("value")
    if link["quote"]:
        closing = _CLOSING[link["quote"]].search(text, end, end + 400)
        return (start, closing.start()) if closing else to_its_end(text, start, end)
    return to_its_end(text, start, more.end() if (more := _MORE_WORDS.match(text, start)) else end)


def has_session_cookie(cookies: str) -> bool:
    """Whether any cookie, whatever its name, has a value long enough to stand for a session."""
    return any(name not in _COOKIE_ATTRIBUTES and looks_like_key(value) for name, value in _COOKIE.findall(cookies))


def _is_sql_password(found: re.Match[str], lower: str) -> bool:
    before = lower[max(0, found.start() - 80) : found.start()]
    statement = any(verb in before for verb in ("create user", "alter user", "grant ", "'@'"))
    return is_real(found["value"]) and (statement or bool(found["quote"] and looks_like_password(found["value"])))


def _gives_secret(text: str, cue: re.Match[str], link: re.Match[str]) -> bool:
    # The cue may come in the middle of a name, and patterns only read forwards.
    stem = _NAME_START.match(text[max(0, cue.start() - 60) : cue.start()][::-1])
    start = cue.start() - (stem.end() if stem else 0)
    before, name = text[max(0, start - 160) : start], text[start : cue.end()]
    words = _QUALIFIER.sub("", _JOINT.sub("_", name.lstrip("-")).lower())
    if words == "key" and before.lower().endswith(_KIND_OF_KEY):
        words = "api_key"
    holds = next((holds for holds, pattern in _NAMES.items() if pattern.search(words)), None)
    if holds is None or _NOT_A_PASSWORD.search(words) or link["value"].startswith("--"):
        return False
    if holds is _Holds.PASSWORD:
        return _gives_password(before, name, words, link)
    if holds is _Holds.MAYBE_PASSWORD:
        return _gives_login(before, name, words, link)
    return _gives_key(before, name, words, link, sure=holds is _Holds.KEY)


def _gives_password(before: str, name: str, words: str, link: re.Match[str]) -> bool:
    value = link["value"]
    if before.endswith("/etc/") or (name == "PWD" and ":" in (link["sign"] or "")) or not is_real(value):
        return False
    if link["sign"]:
        return not _CLAUSE.match(link.string, link.start())
    if link["call"]:
        # Else it is a prompt, as in getpass("..."), or the next of a list of field names.
        setter = words.startswith(("set_", "with_")) or "_set_" in words or bool(_CALLED.search(before))
        return looks_like_password(value) or (setter and " " not in value)
    if link["markup"]:
        return True
    if link["space"] and not _PROSE.match(value) and (words in _DIRECTIVES or _takes_next_word(before, name)):
        return not value.startswith("-")
    if link["quote"] and " " not in value and (link["verb"] or link["quote"] == "'"):
        return True
    return looks_like_password(value)


def _takes_next_word(before: str, name: str) -> bool:
    return name.startswith("-") or any(setter.end() >= len(before) for setter in _SETTER.finditer(before + name))


def _gives_login(before: str, name: str, words: str, link: re.Match[str]) -> bool:
    value = link["value"]
    if words.endswith("pin"):
        return name == "PIN" and value.rstrip(".").isdigit() and len(value) >= 4 and not link["space"]
    if words not in ("pass", "pw"):
        if link["space"] and not name.startswith("-") and "cred" not in words:
            return words == "login" and len(value) >= 20 and looks_like_key(value) and "/" not in value
        pair = _PAIR.match(link.string, link.start("value"))
        key = words == "auth" and bool(link["quote"]) and looks_like_key(value)
        return key or bool(pair and looks_like_password(pair[1].rstrip("\"'`")))
    if link["space"]:
        return name.startswith("-") and is_real(value) and not value.isdigit() and not _PROSE.match(value)
    if not (link["sign"] or link["markup"]) or value.isdigit() or (name == "PASS" and ":" in link[0]):
        return False
    starts_line = not before.rpartition("\n")[2].strip(" \t-") and _LINE_END.match(link.string, link.end())
    config = link["quote"] or link["markup"] or link["sign"] == "=" or (starts_line and name.islower())
    return is_real(value) if config else looks_like_password(value)


def _is_one_piece(value: str) -> bool:
    """Whether the value is more than short words strung together, as the key of a cache or a setting is."""
    return max(map(len, re.split(r"[_.-]", value))) >= 12


def _gives_key(before: str, name: str, words: str, link: re.Match[str], *, sure: bool) -> bool:
    found = _KEY_VALUE.match(link.string, link.start("value"), link.start("value") + 200)
    value = found[1] if found else ""
    variable = name.isupper() and "_" in name
    if words in ("key", "sig"):
        return before.endswith(("?", "&")) and looks_like_key(value)
    if words.endswith("_key") and not sure:
        header = words.startswith("x_")
        return (variable or header) and bool(link["sign"]) and looks_like_key(value) and _is_one_piece(value)
    # Servers log their own handles for sessions, in hexadecimal.
    if (link["call"] and not sure) or ("sess" in words and value.startswith("0x")):
        return False
    given = not (link["space"] or link["verb"]) or _takes_next_word(before, name)
    sure = sure or variable or name.startswith("--")
    return looks_like_key(value) or (sure and given and looks_like_password(link["value"]))
