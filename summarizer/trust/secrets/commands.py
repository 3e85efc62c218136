"""Spots a password on a command line, where only the program says what `-p` or a bare argument means.

Flags that name themselves, as `--password` does, are labels.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from summarizer.trust.secrets.labels import has_session_cookie
from summarizer.trust.secrets.values import Span, is_real, looks_like_password, to_its_end, values_in


def _by_program(table: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {program: tuple(flags.split()) for programs, flags in table.items() for program in programs.split()}


# The flag is followed by a space and the password.
_FLAGS = _by_program(
    {
        "login sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh rdesktop useradd": "-p",
        "sqlcmd osql bcp isql tsql ipmitool mosquitto_pub mosquitto_sub zip unzip": "-P",
        "redis-cli valkey-cli redis-benchmark": "-a",
        "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd": "-w",
        "slappasswd": "-s",
        "ssh-keygen": "-N -P",
        "openssl": "-k -K",
        "snmpwalk snmpget snmpset snmpbulkwalk": "-A -X -c",
        "plink pscp psftp putty": "-pw",
        "signtool schtasks": "/p /rp",
    }
)
# The password is joined to the flag. After a space, mysql reads a database and 7z a file.
_JOINED = _by_program(
    {
        "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysql_upgrade mariadb mariadb-dump 7z 7za rar unrar": "-p",
        "sshpass": "-p",
        "xfreerdp wfreerdp": "/p:",
    }
)
# The flag is followed by a user and the password.
_PAIRS = _by_program(
    {
        "curl lftp etcdctl": "-u -U --user --proxy-user",
        "smbclient rpcclient smbcacls winexe net samba-tool": "-U --user",
        "http https xh": "-a --auth",
        "skopeo podman buildah crictl": "--creds --src-creds --dest-creds",
    }
)
_USER_AND_PASSWORD = re.compile(r"[^:%,]{1,100}[:%,](.+)")
_PROGRAM = re.compile(r"[a-z0-9_-]+")
_PROGRAMS = frozenset(_FLAGS | _JOINED | _PAIRS)
_ARGUMENT = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s"'`|;])+|[\n`|;]""")
# In prose nothing but the next command's name may show where one ends.
_ENDS = frozenset({"\n", "`", "|", ";", "&&", "run", "mkdir", "cp", "grep", "ssh", "scp", "sftp", "rsync"})
_LONGEST = 400

_WORD = r"""(?:"[^"\n]{1,100}"|'[^'\n]{1,100}'|(?![-/])[^\s"'`|;]{1,100}+)"""
_OPTIONS = r"(?: [-/][\w:\\@.-]{1,60}+){0,6}"
_READS_PASSWORD = r"(?:sudo -s\b|[^\n|]{0,120}?(?:(?<!/)passwd\b|password-stdin|kinit\b))"
# Keyed by a word that the command holds, in lower case. The group is the password.
_POSITIONS = {
    cue: re.compile(pattern)
    for cue, pattern in {
        "htpasswd": rf"htpasswd(?=(?: -\w{{1,8}}){{0,3}} -\w{{0,4}}b){_OPTIONS}"
        rf"(?: [^\s`|>]{{1,100}}+){{1,3}} ((?!>){_WORD})",
        "net use ": rf"net use (?:[a-z*]:? )?\\\\\S{{1,200}}+(?=.{{0,100}}/u){_OPTIONS} ({_WORD})",
        "net user ": rf"(?<!the )net user {_WORD} ({_WORD})(?= /|[`\n]|$)",
        "rabbitmqctl": rf"rabbitmqctl (?:add_user|change_password|authenticate_user) {_WORD} ({_WORD})",
        "wpa_passphrase": rf"wpa_passphrase {_WORD} ({_WORD})(?= ?[>|`\n]|$)",
        "securestring": rf"""convertto-securestring(?: -\w{{1,20}}){{0,3}} (?=["']|\S{{1,100}} -asplain)({_WORD})""",
        " using ": rf"connect to \w{{1,60}} user {_WORD} using ({_WORD})",
        "> auth ": rf"\d> auth (?:{_WORD} )?({_WORD})",
        " pass:": rf"-pass\w{{0,4}} pass:({_WORD})",
        "/pass": rf" /pass(?:word)?:({_WORD})",
        "echo ": rf"(?:echo|printf)(?: -[ne])? ({_WORD}) ?\| ?{_READS_PASSWORD}",
    }.items()
}

# In any other program, "-p" gives a password if a user is named next to it, or if the value looks the part.
_PASSWORD_FLAG = re.compile(r""" -[pP][ =]("[^"\n]{1,100}"|'[^'\n]{1,100}'|[^\s"'`|;]{1,100})""")
_USER = r"(?:-[uU]|--user(?:name)?)[ =][^\s-]\S{0,60}"
_OTHER_FLAGS = r"(?: --?\w[\w-]{0,30}(?:[ =][^\s-]\S{0,60})?){0,4}"
_USER_BEFORE = re.compile(rf" {_USER}{_OTHER_FLAGS}$")
_USER_AFTER = re.compile(rf"{_OTHER_FLAGS} {_USER}")
_OTHER_MEANING = re.compile(
    r"\b(?:mkdir|diff|patch|cp|install|git|hg|journalctl|systemctl|systemd-run|compose|mvn|cargo|nix-shell|firefox"
    r"|thunderbird|mysql\w*|mariadb|psql|pytest|tox|virtualenv|rsync|tar|msbuild|dotnet|gradlew?|conda)\b[^|;&\n]*$",
    re.IGNORECASE,
)
_NOT_A_VALUE = re.compile(
    r"-.*|(?:option|flag|argument|switch|is|to|and|or|in|for|with|the|but|it|does|works|fails)s?\W*|\d{1,5}\W*"
)
_PORT_OR_PATH = re.compile(r"[\d.:,-]+(?:/\w+)?|.*[/\\=].*|tcp|udp")


def passed_passwords(text: str, lower: str) -> Iterator[Span]:
    """Where a command is given a password. `lower` is `text` in lower case, as long as it."""
    for cue, position in _POSITIONS.items():
        if cue in lower:
            yield from (to_its_end(text, *each) for each in values_in(lower, position, _is_given))
    if " -" in text or " /" in text:
        yield from (to_its_end(text, end - len(value), end) for value, end in _flagged(text, lower) if _is_given(value))
        yield from (to_its_end(text, *flag.span(1)) for flag in _PASSWORD_FLAG.finditer(text) if _goes_with_user(flag))


def _is_given(argument: str) -> bool:
    value = argument.strip("\"'")
    user, colon, password = value.partition(":")
    return not _NOT_A_VALUE.fullmatch(value) and is_real(value) and (not colon or is_real(password or user))


def _flagged(text: str, lower: str) -> Iterator[tuple[str, int]]:
    """The arguments that known programs take for passwords, and where each ends."""
    words = _PROGRAM.finditer(lower)
    calls = [word for word in words if word[0] in _PROGRAMS and lower.startswith((" ", ".exe "), word.end())]
    # A host or a database may share a program's name, so a command is read past two more. No text is read often.
    for call, later in zip_longest(calls, calls[3:]):
        command = text[call.end() : min(call.end() + _LONGEST, later.start() if later else len(text))]
        for (argument, end), (following, next_end) in pairwise([*_arguments(command), ("", 0)]):
            if argument.startswith(("-", "/")):
                for value, is_joined in _taken(call[0], argument, following):
                    yield value, call.end() + (end if is_joined else next_end)


def _taken(program: str, argument: str, following: str) -> Iterator[tuple[str, bool]]:
    """Each password, and whether it is the end of the argument itself, and not of the following one."""
    if argument in _FLAGS.get(program, ()):
        yield following, False
    for flag in _JOINED.get(program, ()):
        if argument.startswith(flag):
            yield argument.removeprefix(flag), True
    for flag in _PAIRS.get(program, ()):
        given = following if argument == flag else argument.removeprefix(flag)
        if argument.startswith(flag) and not given.startswith("-") and (pair := _USER_AND_PASSWORD.match(given)):
            yield pair[1], argument != flag
    if program == "curl" and argument in ("-b", "--cookie") and has_session_cookie(following):
        yield following.partition("=")[2], False


def _arguments(command: str) -> Iterator[tuple[str, int]]:
    for argument in _ARGUMENT.finditer(command.replace("\\\r\n", "   ").replace("\\\n", "  ")):
        if argument[0] in _ENDS:
            return
        yield argument[0], argument.end()


def _goes_with_user(flag: re.Match[str]) -> bool:
    value, before = flag[1].strip("\"'"), flag.string[max(0, flag.start() - 160) : flag.start()]
    if not _is_given(value) or _PORT_OR_PATH.fullmatch(value.rstrip(")")):
        return False
    with_user = _USER_BEFORE.search(before) or _USER_AFTER.match(flag.string, flag.end())
    telling = looks_like_password(value) and not (value.islower() or value.isupper())
    return bool(with_user or telling) and not _OTHER_MEANING.search(before)
