"""Parse a fragment of code in whichever language fits. What tree-sitter recovers are the islands; the rest is water."""

import re
from functools import lru_cache

from tree_sitter import Node, Parser, QueryCursor

from summarizer.holirank.grammars import GRAMMARS, Grammar
from summarizer.holirank.names import Names
from summarizer.text.parsing.machine_text import looks_spoken

# Without one of these, two words in a row would pass for a declaration.
_SYNTAX = re.compile(r"[(=;{]|::|->|\w<\w|^\s*(?:import|from|class|#include|#define) ", re.M)
_STATEMENT = re.compile(r"[=;{}]|\w\(|:\s*$|\bimport ")
_ELISION = re.compile(r"(?<![\w.])(?:\.\.\.|…)(?![\w.])|^(?:>>>|[+-])(?= )", re.M)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

Captures = dict[str, list[Node]]


@lru_cache(maxsize=4096)
def parse_snippet(code: str) -> Names | None:
    """The names in a fragment, which may be incomplete. None if it holds no construct of any of the languages."""
    code = "\n".join(line for line in code.split("\n") if _STATEMENT.search(line) or not looks_spoken(line))
    if not _SYNTAX.search(code):
        return None
    code = _closed(_ELISION.sub("", code))
    best: Captures = {}
    for grammar in GRAMMARS:
        captures = _captures(code, grammar)
        if "construct" in captures and (not best or _water(captures) < _water(best)):
            best = captures
            if "error" not in best:
                break
    return _names(best) if best else None


def _closed(code: str) -> str:
    """The code with the brackets that it leaves open closed, since a snippet often stops in mid-block."""
    awaited: list[str] = []
    for bracket in re.findall(r"[()\[\]{}]", code):
        if bracket in _CLOSERS:
            awaited.append(_CLOSERS[bracket])
        elif awaited[-1:] == [bracket]:
            awaited.pop()
    return code + "".join(f"\n{closer}" for closer in reversed(awaited))


def _captures(code: str, grammar: Grammar) -> Captures:
    tree = Parser(grammar.language).parse((code + grammar.ending).encode())
    return QueryCursor(grammar.query).captures(tree.root_node)


def _water(captures: Captures) -> int:
    """How many tokens and phrases the grammar had to skip or invent."""
    return sum(1 + error.child_count for error in captures.get("error", []))


def _names(captures: Captures) -> Names:
    water = {child.id for error in captures.get("error", []) for child in error.children}
    types, invoked, other, names = (
        {node.id: node.text.decode() for node in captures.get(capture, []) if node.text and node.id not in water}
        for capture in ("type", "invocation", "other", "name")
    )
    open_role = (names[node] for node in names.keys() - types.keys() - invoked.keys() - other.keys())
    return Names.by_convention(open_role, types.values(), invoked.values())
