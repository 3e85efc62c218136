"""What a reader sees of the prose: not its comments and layout tags, and not what its author struck out."""

import re
from collections.abc import Sequence

from summarizer.text.parsing.structure import Block
from summarizer.thread import Markup

Span = tuple[int, int]

CODE_SPAN = r"(?<![`\\])(?P<ticks>`{1,8})(?!`)(?:(?!\n[ \t\r]*\n)[\s\S]){1,1000}?(?<!`)(?P=ticks)(?!`)"
LINK = r"\[(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,400}+\](?:\((?:[^()\n]|\([^()\s]{0,200}\)){1,800}+\)|\[[^\[\]\n]{0,100}\])"

_CODE_SPAN = re.compile(CODE_SPAN)
_WRAPS = re.compile(f"{CODE_SPAN}|{LINK}")
# An unclosed comment hides the rest only if it opens its line.
_COMMENT = r"^[ >]{0,8}<!--[\s\S]*?(?:-->|\Z)|<!--(?:(?!<!--|\n[ \t\r]*\n)[\s\S]){0,4000}?-->"
_DOUBLE = r"(?<![~\\])~~(?=[^\s~^])(?:[^~]|~(?!~))++~~(?!~)"
_SINGLE = r"(?<!\S)~[A-Za-z`](?:[^~\n]|(?<=\s)~){1,500}(?<=\S)~(?![~\w/])"
_TAGGED = r"<(?P<tag>del|s|strike)>(?:(?!<(?P=tag)>)[\s\S]){0,4000}?</(?P=tag)>"
_UNSEEN = {
    "markdown": re.compile(f"(?P<comment>{_COMMENT})|{_DOUBLE}|{_SINGLE}|{_TAGGED}", re.M | re.I),
    "plain": re.compile(f"(?P<comment>(?!))|{_DOUBLE}"),
}
_CUE = re.compile(r"[~<]")
_LAYOUT = re.compile(
    r"<summary>(?P<summary>(?:(?!</?summary>)[^\n]){0,200})</summary>"
    r"|</?(?:details|summary|p|div|center|br|hr|[ou]l|li|h[1-6])(?:\s[^<>]{0,200})?/?>",
    re.I,
)
_OPENS_SENTENCE = re.compile(r"(?:\A|[\n.!?:])[\s>*_+-]*(?:\d{1,2}[.)] +)?\Z")
_NEXT_SENTENCE = re.compile(r"[*_.!]*[ \t]*(?:[\r\n]|\Z|[*_(]*[A-Z])")
_INK = re.compile(r"[^\r\n]")


def as_seen(body: str, markup: Markup, blocks: Sequence[Block]) -> tuple[str, list[Span]]:
    """The body at its own length, with all that is not seen blanked, and the cuts that fall within sentences.

    A `<summary>` becomes a heading. A line end within a code span or a link becomes a space.
    """
    prose = _replaced(
        body, [(block.start, block.end, _INK.sub(" ", body[block.start : block.end])) for block in blocks]
    )
    changes = [(*found.span(), _one_line(found[0])) for found in _WRAPS.finditer(prose) if "\n" in found[0]]
    body, cuts = _replaced(body, changes) if markup == "markdown" else body, list[Span]()
    if not _CUE.search(prose):
        return body, cuts
    prose = _CODE_SPAN.sub(lambda span: "`" * len(span[0]), prose)
    changes = []
    for found in _UNSEEN[markup].finditer(prose):
        start, end = found.span()
        opens = _OPENS_SENTENCE.search(prose[max(0, start - 20) : start] if start > 20 else f"\n{prose[:start]}")
        if opens and (found["comment"] or _NEXT_SENTENCE.match(prose, end) or _last_sign(found[0]) in ".!?"):
            changes.append((start, end, "\n" * (end - start)))
        else:
            cuts.append((start, end))
            changes.append((start, end, " " * (end - start) if found["comment"] else _filler(found[0])))
    body, prose = _replaced(body, changes), _replaced(prose, changes)
    layout = [(*tag.span(), _laid_out(tag, body)) for tag in _LAYOUT.finditer(prose)] if markup == "markdown" else []
    return _replaced(body, layout), cuts


def _last_sign(struck: str) -> str:
    return re.sub(r"</\w+>$", "", struck).rstrip("~*_ ")[-1:] or "x"


def _filler(struck: str) -> str:
    """One long word, which ends a sentence if the struck words did."""
    return "x" * (len(struck) - 1) + (sign if (sign := _last_sign(struck)) in ".!?" else "x")


def _laid_out(tag: re.Match[str], body: str) -> str:
    if not tag["summary"]:
        return "\n" * len(tag[0])
    return "\n" * 7 + "# " + body[tag.start("summary") : tag.end("summary")] + "\n" * 10


def _one_line(text: str) -> str:
    return text if re.search(r"\n[ \t\r]*\n", text) else re.sub(r"[\r\n][\s>]*", lambda gap: " " * len(gap[0]), text)


def _replaced(text: str, changes: Sequence[tuple[int, int, str]]) -> str:
    pieces, done = [], 0
    for start, end, replacement in changes:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])
