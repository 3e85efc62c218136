"""Find `/summarize` commands in comments, and take them out of what is summarized."""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import takewhile
from typing import Literal, cast, get_args

from markdown_it import MarkdownIt

from bot.render.comment import is_summary
from connectors.base import may_hold_command
from summarizer.summary import CUT
from summarizer.thread import Comment, Thread

Verb = Literal[
    "refresh", "short", "long", "pin", "drop", "unmark", "note", "reset", "off", "on", "optout", "help", "unknown"
]

_VERBS = [verb for verb in get_args(Verb) if verb != "unknown"]
_GUESSES = "unpin undrop undo remove delete hide ignore mark keep stop disable enable optin".split()  # noqa: SIM905
"""What people try in place of a verb."""
_FILLERS = {"in", "no", "not", "now", "of", "once", "one", "only", "along", "son", "hello"}
"""Words that look like a verb, and may well start the rest of a sentence."""
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTE_SIGN = re.compile(r" {0,3}> ?")
_ATTRIBUTION = re.compile(r"\(In reply to .*\)\s*|On .* wrote:\s*")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)", re.DOTALL)
_HTML_OPENER = re.compile(r"<!--|<(pre|code|blockquote)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    verb: Verb
    """A near miss is "unknown"."""
    targets: tuple[str, ...] = ()
    """The words after `pin` or `drop`, which may name comments or a section."""
    quote: str = ""
    """What stands quoted right above `pin`, `drop` or `unmark`."""
    text: str = ""
    """That of a note, to the end of its paragraph."""


def commands_in(body: str, handle: str | None = None) -> dict[int, Command]:
    """The commands in a comment, by line. Words that are no verb, as in "/summarize please", mean a refresh."""
    if not may_hold_command(body):
        return {}
    lines = _LINE_END.split(body)
    mention = rf"|@{re.escape(handle.removesuffix('[bot]'))}(?:\[bot\])?[:,]?\s+/?" if handle else ""
    opening = re.compile(rf" {{0,3}}(?:/{mention})(sum[a-z]{{1,12}})[.,:!?]*(?:\s+(.*))?", re.IGNORECASE)
    found = {index: match for index, line in enumerate(lines) if (match := opening.fullmatch(line))}
    inert = _inert_lines(lines) if found else set()
    commands: dict[int, Command] = {}
    for index, match in found.items():
        if index in inert or not (command := _command(match[1].lower(), match[2] or "")):
            continue
        if command.verb in ("pin", "drop", "unmark"):
            above = commands.get(index - 1)
            command = replace(
                command, quote=above.quote if above else _quote(lines[_quote_start(lines, index) : index])
            )
        elif command.verb == "note":
            below = takewhile(lambda at: lines[at].strip() and at not in found, range(index + 1, len(lines)))
            command = replace(command, text="\n".join([command.text, *(lines[at] for at in below)]).strip())
        commands[index] = command
    return commands


def to_summarize(
    thread: Thread,
    handle: str | None = None,
    accounts: Mapping[int, str] | None = None,
    excluded: Set[str] = frozenset(),
    maintainers: Set[str] = frozenset(),
    signed: Iterable[Comment] | None = None,
) -> Thread:
    """The thread without summaries and command lines. A reply that holds nothing else is dropped.

    The comments of `excluded` accounts, and of people who said `optout`, are marked as opted out. Those of
    `maintainers` get that role. An `optout` is looked for in `signed`, which by default is the thread.
    """
    account_of = accounts or {comment.number: comment.author.lower() for comment in thread.comments}
    comments = [comment for comment in thread.comments if not _is_summary(comment)]
    unwilling = excluded | {
        account_of.get(comment.number, "")
        for comment in (comments if signed is None else signed)
        if not (comment.bot or _is_summary(comment)) and Command("optout") in commands_in(comment.body, handle).values()
    }

    def marked(comment: Comment) -> Comment:
        account = account_of.get(comment.number)
        update = {"opted_out": True} if account in unwilling else {}
        return comment.model_copy(update=update | ({"role": "maintainer"} if account in maintainers else {}))

    kept = tuple(map(marked, filter(None, (_without_commands(comment, handle) for comment in comments))))
    # Bugzilla's events hold only the start of a login, which anyone can pick.
    actors = frozenset() if thread.tracker == "bugzilla" else maintainers
    events = tuple(
        each.model_copy(update={"role": "maintainer"}) if each.actor in actors else each for each in thread.events
    )
    return thread.model_copy(update={"comments": kept, "events": events})


def count_replies(thread: Thread, handle: str | None = None) -> int:
    """How many replies count towards a summary: those by people, less summaries and comments that hold a command."""
    counted = tuple(each for each in thread.comments if not _is_summary(each) and not commands_in(each.body, handle))
    return thread.model_copy(update={"comments": counted}).replies


def _is_summary(comment: Comment) -> bool:
    # Whoever wrote it: two bots must not quote each other.
    return comment.number > 0 and is_summary(comment.body)


def _command(name: str, rest: str) -> Command | None:
    if name not in ("summarize", "summarise"):
        return Command("unknown") if get_close_matches(name, ["summarize", "summarise"], cutoff=0.75) else None
    first, *others = re.sub(r"(?i)^opt[ -]", "opt", rest).split() or [""]
    verb = first.lower().rstrip(".,:;!?")
    if verb == "note":
        return Command("note", text=rest.removeprefix(first).strip())
    if verb in _VERBS:
        return Command(cast(Verb, verb), tuple(others) if verb in ("pin", "drop") else ())
    is_filler = verb in _FILLERS and (bool(others) or verb != "of")
    is_near = any(sorted(verb) == sorted(each) for each in _VERBS) or get_close_matches(verb, _VERBS, cutoff=0.75)
    return Command("unknown" if (is_near or verb in _GUESSES) and not is_filler else "refresh")


def _quote_start(lines: list[str], command: int) -> int:
    """The first line of the blockquote above a command, or the command's own if there is none."""
    start = command
    while start and not lines[start - 1].strip():
        start -= 1
    end = start
    while start and _QUOTE_SIGN.match(lines[start - 1]):
        start -= 1
    return start if start < end else command


def _quote(lines: list[str]) -> str:
    """What the quoted comment quotes in turn is not its author's."""
    rows = [_QUOTE_SIGN.sub("", line, count=1).rstrip() for line in lines]
    own = [CUT if _QUOTE_SIGN.match(row) or _ATTRIBUTION.fullmatch(row) else row for row in rows]
    return "\n".join(own if set(own) - {CUT, ""} else rows).strip()


def _without_commands(comment: Comment, handle: str | None) -> Comment | None:
    """A command takes its quote with it, and leaves the words of a note."""
    if not (commands := commands_in(comment.body, handle)):
        return comment
    lines = _LINE_END.split(comment.body)
    kept = list(lines)
    for index, command in commands.items():
        start = _quote_start(lines, index) if command.quote else index
        start -= bool(0 < start < index and _ATTRIBUTION.fullmatch(lines[start - 1]))
        first = command.text.partition("\n")[0]
        kept[start : index + 1] = [""] * (index - start) + [first if lines[index].rstrip().endswith(first) else ""]
    body = "\n".join(kept)
    return comment.model_copy(update={"body": body}) if body.strip() or comment.number == 0 else None


def _inert_lines(lines: list[str]) -> set[int]:
    """The lines that start inside code, a quoting tag or an HTML comment. People fence code in plain text too."""
    inert: set[int] = set()
    prose = [""] * len(lines)
    for token in _BLOCKS.parse("\n".join(lines)):
        start, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            inert.update(range(start, end))
        elif token.type in ("inline", "html_block"):
            # A span's line ends are kept, and each line that starts inside it is marked as code.
            text = _CODE_SPAN.sub(lambda span: "`" + "\n`" * span[0].count("\n"), "\n".join(lines[start:end]))
            prose[start:end] = text.split("\n")
    closer = ""
    for index, line in enumerate(prose):
        if closer or line.startswith("`"):
            inert.add(index)
        if closer or not _QUOTE_SIGN.match(line):  # What opens in a quote ends with it.
            closer = _closer_awaited(line.lower(), closer)
    return inert


def _closer_awaited(line: str, closer: str) -> str:
    """The closing tag that is still awaited at the end of `line`, given the one awaited at its start."""
    position = 0
    while (position := line.find(closer, position)) >= 0:
        if not (opener := _HTML_OPENER.search(line, position)):
            return ""
        closer, position = f"</{opener[1]}" if opener[1] else "-->", opener.end()
    return closer
