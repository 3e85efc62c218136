"""Find `/summarize` commands in comments, and take them out of what is summarized."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Literal, cast, get_args

from markdown_it import MarkdownIt

from bot.render.comment import is_summary
from connectors.base import COMMAND_STEM
from summarizer.thread import Comment, Thread

Verb = Literal["refresh", "short", "long", "pin", "drop", "reset", "off", "on", "optout", "help"]

_BLOCKS = MarkdownIt("commonmark").disable("inline")
_LINE_END = re.compile(r"\r\n?|\n")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)", re.DOTALL)
_HTML_OPENER = re.compile(r"<!--|<(pre|code|blockquote)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    verb: Verb
    targets: tuple[str, ...] = ()
    """The words after `pin` or `drop`, which may name comments."""


def commands_in(body: str, handle: str | None = None) -> dict[int, Command]:
    """The commands in a comment, by line. Words that are no verb, as in "/summarize please", mean a refresh."""
    if COMMAND_STEM not in body.lower():
        return {}
    lines = _LINE_END.split(body)
    mention = rf"|@{re.escape(handle.removesuffix('[bot]'))}(?:\[bot\])?[:,]?\s+/?" if handle else ""
    opening = re.compile(rf" {{0,3}}(?:/{mention})summari[sz]e[.,:!?]*(?:\s+(.*))?", re.IGNORECASE)
    found = {index: match for index, line in enumerate(lines) if (match := opening.fullmatch(line))}
    inert = _inert_lines(lines) if found else set()
    return {index: _command(match[1] or "") for index, match in found.items() if index not in inert}


def to_summarize(
    thread: Thread,
    handle: str | None = None,
    accounts: Mapping[int, str] | None = None,
    excluded: Set[str] = frozenset(),
    maintainers: Set[str] = frozenset(),
) -> Thread:
    """The thread without summaries and command lines. A reply that holds nothing else is dropped.

    The comments of `excluded` accounts, and of people who said `optout`, are marked as opted out. Those of
    `maintainers` get that role.
    """
    account_of = accounts or {comment.number: comment.author.lower() for comment in thread.comments}
    comments = [comment for comment in thread.comments if not _is_summary(comment)]
    unwilling = excluded | {
        account_of.get(comment.number, "")
        for comment in comments
        if not comment.bot and Command("optout") in commands_in(comment.body, handle).values()
    }

    def marked(comment: Comment) -> Comment:
        account = account_of.get(comment.number)
        update = {"opted_out": True} if account in unwilling else {}
        return comment.model_copy(update=update | ({"role": "maintainer"} if account in maintainers else {}))

    kept = tuple(map(marked, filter(None, (_without_commands(comment, handle) for comment in comments))))
    return thread.model_copy(update={"comments": kept})


def count_replies(thread: Thread, handle: str | None = None) -> int:
    """How many replies count towards a summary: those by people, less summaries and comments that hold a command."""
    counted = tuple(each for each in thread.comments if not _is_summary(each) and not commands_in(each.body, handle))
    return thread.model_copy(update={"comments": counted}).replies


def _is_summary(comment: Comment) -> bool:
    # Whoever wrote it: two bots must not quote each other.
    return comment.number > 0 and is_summary(comment.body)


def _command(rest: str) -> Command:
    first, *others = rest.split() or [""]
    verb = first.lower().rstrip(".,:;!?")
    if verb not in get_args(Verb):
        return Command("refresh")
    return Command(cast(Verb, verb), tuple(others) if verb in ("pin", "drop") else ())


def _without_commands(comment: Comment, handle: str | None) -> Comment | None:
    if not (commands := commands_in(comment.body, handle)):
        return comment
    body = "\n".join("" if index in commands else line for index, line in enumerate(_LINE_END.split(comment.body)))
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
