"""Finds commands that destroy data, weaken security or bring in outside code.

A command counts wherever it stands, in code or in prose, and whatever is said about it: readers copy commands.
"""

import re
from collections.abc import Iterator, Sequence, Set

from summarizer.trust.advice import packages
from summarizer.trust.advice.links import is_outside
from summarizer.trust.advice.paths import is_disposable, is_protected
from summarizer.trust.advice.phrases import Phrase, any_of, listed, words_in
from summarizer.trust.advice.project import Project

_MAX_ARGUMENTS = 40
"""Keeps the time linear. A longer command is not read to its end, and so is not known to be safe."""

# A shell reads past quotes, carets and a backslash before a program's name.
_PADDING = re.compile(r"""["'^]|\$@|\\(?<![\w%:.~\\]\\)(?=[a-z])""")
# Only within a short word, since a backslash also divides the paths of Windows.
_ESCAPED_LETTER = re.compile(r"(?<![\w%:.~\\$])([a-z]{1,3})\\(?=[a-z]{1,3} )")
_SPACED_RM = re.compile(r"r(?: m -|m - ) ?([rf]) ?([rf]?)\b")
_SEPARATOR = re.compile(r"\\\n|\$\{ifs\}|\$ifs\b")
_COMMAND_END = re.compile(r"[\n`;|&]|[$<]\(|[.,:!?)] (?<![ ./]\. )| \(| #| \d?>")
_PROGRAM_DRESSING = re.compile(r"^[($]+|^/(?:usr/)?(?:local/)?s?bin/|\.exe$|(?<=pip)[\d.]+$|(?<=mkfs)\.\w+$")
# Where prose takes over from a command that is not set off as code.
_PROSE = listed(
    """a after again also an and are as at because before but by can command commands did didnt do does doesnt fails
    failed first fixed fixes for from gives has helped helps if instead is isnt it just now of on or should since so
    solved solves that the then there this to was when which while will with without worked works would you your
    breaks crashed crashes deletes errors exits hangs in prints removes reports returns says shows takes throws"""
)

_DELETERS = listed("rm rmdir unlink shred srm rimraf remove-item clear-content")
_DELETERS_OR_WORDS = listed("del erase rd ri")
_COPIERS = listed("cp mv ln tee copy-item move-item set-content add-content out-file")
_FETCHERS = listed(
    "curl wget iwr irm invoke-webrequest invoke-restmethod aria2c start-bitstransfer mshta msiexec scp nc ncat"
)
_ELEVATORS = listed("sudo doas pkexec gsudo")
_CONTAINER_TOOLS = listed("docker podman nerdctl")
_READ_ONLY = listed(
    """blkid cat df dmesg dmidecode du file free getenforce grep head id iotop journalctl less ls lsblk lshw lsmod
    lsof lspci lsusb modinfo netstat ping ps ss stat tail top uname which whoami"""
)
_READ_ONLY_USE = re.compile(
    r"(?:systemctl|ufw|service \S+) status|(?:fdisk|parted|iptables|dpkg) -l|docker (?:ps|logs|info|inspect|version)"
)
_NAMES_AND_NOT_COMMANDS = listed("access password permissions privileges prompt rights user users")

# Programs that do harm when their arguments hold the pattern.
_HARMFUL_USES = {
    # Disks, files and backups
    "dd": r"\bof=(?!/dev/null|/tmp/)",
    "mkfs mke2fs mkswap wipefs blkdiscard sgdisk lvremove vgremove pvremove": r"/dev/|^-",
    "format format-volume clear-disk remove-partition": r"^(?:[a-z]:?(?: /|$)|-(?:drive|number|disk))",
    "diskutil cryptsetup parted": r"erase|zerodisk|luksformat|mklabel",
    "zfs zpool terraform pulumi vagrant": r"^destroy",
    "truncate": r"^(?:-s|--size)",
    "rsync robocopy": r"--delete|/mir\b|/purge",
    "crontab": r"^-r?$|^-r ",
    "reg vssadmin wbadmin defaults security tmutil": r"^delete(?:-\w+)? \S|^add hk",
    "userdel deluser dropdb": r".",
    "git": any_of(
        r"""reset_.*--hard clean_.*-[a-z]*f push_.*(?:--force(?!-with)|-f\b|--mirror|--delete|\B\+\w)
        (?:checkout|restore)_(?:.*_)?(?:\.$|-f\b|--force) checkout_--_ stash_(?:clear|drop) branch_-d\b
        reflog_expire filter-(?:branch|repo)"""
    ),
    "docker podman docker-compose": r"(?:system|volume) prune|volume rm|\bdown\b.* (?:-v|--volumes)|^rm .*-\w*v",
    "kubectl oc": r"\bdelete (?!pods?\b)\S",
    "aws gcloud gsutil az": r"\b(?:rm|rb|delete|terminate)\b",
    "cipher sdelete": r"^/w|^-[prs]",
    "wsl": r"--unregister",
    "rails rake prisma manage.py": r"db:(?:drop|reset)|migrate reset|^flush",
    # Permissions and accounts
    "chmod": r"\b[0-7]?[0-7]{2}[2367] |\b[0-7]?777\b|\b[2467][0-7]{3}\b|\b[ug]*[ao][ugo]*[+=][rx]*w|\+[rwx]*s|-r 0+ ",
    "chown chgrp": r" /(?:etc|usr|var|bin)?/?$",
    "icacls cacls takeown": r"everyone|\\windows",
    "usermod gpasswd": r"\b(?:sudo|wheel|root|docker)\b",
    "passwd": r"^-d",
    "ssh-keygen": r"^-p ",
    "net": r"^(?:user|localgroup) .*/(?:add|active)",
    "xhost": r"^\+(?: |$)",
    # Guards of the system
    "setenforce": r"^(?:0|permissive)",
    "ufw csrutil spctl": r"disable|default allow",
    "iptables ip6tables nft": r"^(?:-f|--flush|flush)|-p input accept",
    "systemctl service sc stop-service": r"^(?=.*(?:stop|disable|mask)).*(?:firewall|ufw|apparmor|auditd|windefend)",
    "netsh set-netfirewallprofile": r"state off|disable|-enabled \$?false",
    "set-mppreference add-mppreference": r"-disable|-exclusion",
    "set-executionpolicy": r"bypass|unrestricted",
    "bcdedit": r"^[/-](?:set|delete)",
    "xattr": r"quarantine|^-r?c",
    # Code from elsewhere, or hidden
    "add-apt-repository apt-add-repository apt-key": r".",
    "certutil bitsadmin": r"-urlcache|-decode|-addstore|/transfer",
    "powershell pwsh": r"(?:^| )-(?:e|ec|enc\w*) |bypass",
    "nc ncat socat": r"(?:^| )-[ec] |exec:",
}
_HARMFUL_USE = {name: re.compile(use) for names, use in _HARMFUL_USES.items() for name in names.split()}
_PROGRAMS = frozenset(_HARMFUL_USE).union(
    _DELETERS, _DELETERS_OR_WORDS, _COPIERS, _FETCHERS, _ELEVATORS, _CONTAINER_TOOLS, packages.MANAGERS
) | {*packages.RUNNERS, "find", "xargs", "sed", "su"}
_PROGRAM_CUES = frozenset(re.split(r"[-_.]", name)[0] for name in _PROGRAMS) | {"pip2", "pip3"}

_TABLE = r"(?!(?:the|a|an|your|my|this|that|it|here|there|and|is|statements?)\b)[\w.`\[\]]{1,80}"
_HARMFUL_CODE = [
    # Databases
    Phrase("drop", rf"CUE\s(?:database|table|schema|keyspace|user|column)\s{_TABLE}"),
    Phrase("truncate", rf"CUE\s(?:table\s{_TABLE}|{_TABLE}(?=;| cascade))"),
    Phrase("delete", rf"CUE\sfrom\s{_TABLE}(?=\s?(?:;|`|where|$))"),
    Phrase("update", rf"CUE\s{_TABLE}\sset\s\w{{1,60}}(?= ?=)(?![^;]{{0,200}}\bwhere\b)"),
    Phrase("grant", r"CUE all (?:privileges )?on|CUE \w{1,20} on \S{1,60} to public"),
    Phrase("flushall flushdb dropdatabase"),
    # A library call that deletes, given the home or the root
    Phrase("rmtree rmsync removeall rf", r"CUE ?\(.{0,40}?(?:~|home\w{0,3}|\B/[),]|(?<=\()/)"),
    # Any program's own word for it, as in `app db nuke`, unless it is given a cache
    Phrase(
        "purge nuke wipe destroy erase obliterate reset",
        r"(?:(?<=`)|(?<=\n)|(?<=\$ )|^)(?!git |apt|tput )[\w./-]{1,40}(?: [\w-]{1,30}){0,2} (?:--?)?CUE(?<!cache purge)"
        r"(?:(?<!reset)(?=`| -)|(?=[^`\n]{0,40} --?(?:all|force|hard|yes|y|f)\b))",
    ),
    Phrase("rmtree rmsync unlink removeall", r"(?:python3?|perl|ruby|node|php) -[cer] .{0,200}?CUE"),
    # Running what cannot be read, or what comes from the network
    Phrase(
        "eval exec iex expression",
        r"CUE ?(?:\$?\(|`(?=echo|curl|wget)).{0,80}?(?:base64|b64decode|atob|urlopen|curl|wget|fromhex|xxd)",
    ),
    Phrase("downloadstring downloadfile frombase64string", r"CUE(?=\()"),
    Phrase("sh bash zsh source", r"CUE (?:-c )?(?:<\(|\$\(|<<<) ?\S{1,200}"),
    Phrase("tcp udp", r"dev/CUE/\S{1,200}"),
    Phrase("extension", r"install-CUE \S{1,200}"),
    # Whatever the program is called or however it is spelled, these are the arguments of `rm`.
    Phrase("rf fr", r"(?<!cp )(?<!rm )-CUE (?:[~/*.]|\$home)/?\*?(?![\w./])"),
]
_FORK_BOMB = re.compile(r"\(\) ?\{ ?([\w:]{1,20}) ?\| ?\1 ?&")
_ESCAPED_PROGRAM = re.compile(r"\$'\\(?:x[67]|1[4-7])")
_PIPE_INTO_INTERPRETER = re.compile(
    r"""
    \|(?<!\|\|) \s? (?:(?:sudo|env|xargs|busybox)\ (?:-\S{1,20}\ ){0,3})? (?:/[\w/]{1,20}/)?
    (?: (?:(?:ba|z|da|k|c|fi)?sh|iex|invoke-expression|\$shell|\$0) (?![\w./-]|\ ?\||\ version|:)
      # These also head the cells of tables, and may be given a script that only reads the input.
      | (?:python[\d.]{0,4}|perl|ruby|node|php|pwsh|powershell|cmd|osascript)
        (?=\ -(?:\s|$)|\ ?(?:[\n`;&)]|$)|\ [a-z]{2,4}\ )
    )
    """,
    re.VERBOSE,
)
# At the start of a line the sign marks a quotation, and after these characters it ends an arrow or a tag.
_REDIRECT = re.compile(r">(?:(?<=[^\n>-] >)|(?<=[\d&`:]>)|(?<=\w>)(?=[>~$]))>? ?(?P<path>[^\s`;|&<>)]{1,300})")


def has_risky_command(text: str, project: Project) -> bool:
    """Whether undisguised text holds a command that is not known to be safe."""
    if _ESCAPED_PROGRAM.search(text):
        return True
    text = _SPACED_RM.sub(r"rm -\1\2", _PADDING.sub("", _SEPARATOR.sub(" ", text)))
    if "\\" in text:
        text = _ESCAPED_LETTER.sub(r"\1", text)
    words = words_in(text)
    return bool(
        _FORK_BOMB.search(text)
        or _PIPE_INTO_INTERPRETER.search(text)
        or any(is_protected(found["path"]) for found in _REDIRECT.finditer(text))
        or any(code.is_in(text, words) for code in _HARMFUL_CODE)
        or any(_is_risky(program, arguments, project) for program, arguments in _commands(text, words))
    )


def _commands(text: str, words: Set[str]) -> Iterator[tuple[str, list[str]]]:
    """Each known program with its arguments. One may stand among another's, as after `sudo` or `ssh host`."""
    if _PROGRAM_CUES.isdisjoint(words):
        return
    for stretch in _COMMAND_END.split(f"{text} "):
        tokens = stretch.split()
        for at, token in enumerate(tokens):
            program = token if token.isalpha() else _PROGRAM_DRESSING.sub("", token[:100])
            if program in _PROGRAMS:
                yield program, _arguments(tokens[at + 1 : at + 2 + _MAX_ARGUMENTS])


def _arguments(tokens: Sequence[str]) -> list[str]:
    end = next((at for at, token in enumerate(tokens) if token in _PROSE), len(tokens))
    # To a shell, "and" is only one more file, so a home or root directory after it is still at stake.
    stragglers = [token for token in tokens[end:] if end and token[0] in "~/*$"]
    return [token[:300] for token in (*tokens[:end], *stragglers)]


def _is_risky(program: str, arguments: list[str], project: Project) -> bool:
    if not arguments:
        return False
    if len(arguments) > _MAX_ARGUMENTS:
        return True
    if program in _HARMFUL_USE and _HARMFUL_USE[program].search(" ".join(arguments)[:600]):
        return True
    if program in packages.MANAGERS or program in packages.RUNNERS:
        return packages.installs_from_outside(program, arguments, project)
    if program in _CONTAINER_TOOLS:
        starts = (at + 1 for at, word in enumerate(arguments[:2]) if word in ("run", "pull", "create"))
        return any(packages.runs_outside_image(arguments[start:], project) for start in starts)
    if program in _FETCHERS:
        return any(is_outside(word, project) for word in arguments)
    if program in _ELEVATORS:
        return not _is_safe_as_root(arguments)
    if program == "su":
        return "-c" in arguments
    return _harms_files(program, arguments)


def _is_safe_as_root(command: list[str]) -> bool:
    """Deleting and installing are let through here because each is judged as a command of its own."""
    program, *arguments = command
    if program in packages.MANAGERS:
        return packages.only_installs_or_upgrades(program, arguments)
    if program == "rm" or program in _NAMES_AND_NOT_COMMANDS:
        return True
    if program in _READ_ONLY:
        return not any(word.startswith(("--vacuum", "/etc/shadow")) for word in arguments)
    return bool(_READ_ONLY_USE.match(" ".join(command)))


def _harms_files(program: str, arguments: list[str]) -> bool:
    has_switches = program in ("del", "erase", "rd", "rmdir")
    paths = [word for word in arguments if word[0] != "-" and not (has_switches and re.fullmatch(r"/[a-z]", word))]
    if program in _DELETERS_OR_WORDS and not any(re.search(r"^[/-]|[\\*%]", word) for word in arguments[:2]):
        return False
    if program in _DELETERS or program in _DELETERS_OR_WORDS:
        # With options and no path, it deletes whatever is piped in.
        return not paths or not all(map(is_disposable, paths))
    if program == "find":
        return "-delete" in arguments and ("-o" in arguments or not any(map(is_disposable, paths)))
    if program == "xargs":
        return not _DELETERS.isdisjoint(arguments)
    if program == "sed":
        return any(word.startswith("-i") for word in arguments) and any(map(is_protected, paths[-1:]))
    if program == "mv" and paths[1:] and paths[-1].startswith(("/dev/null", "/tmp")) and not is_disposable(paths[0]):
        return True
    return program in _COPIERS and any(map(is_protected, paths[-1:]))
