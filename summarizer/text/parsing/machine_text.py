"""Tell code, XML and logs from prose, where no fence says so."""

import re

from summarizer.summary import Kind

_LOG = re.compile(
    r"Traceback \(most|File \".+\", line \d|at [\w$.<>/]+ ?\(.*\)$|#\d+ +(?:0x[0-9a-f]+|[\w:]+ \()|==\d+=="
    r"|\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d|\[?\d\d:\d\d:\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d|\[ *\d+\.\d+\]"
    r"|[\w.]*(?:Error|Exception|Warning): |\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE|FATAL)\b[\]: ]"
    r"|[\w./\\-]+\.\w{1,4}:\d+[:)]|(?:fatal )?error(?:\[\w+\])?: |Caused by: |\d+ +\S+ +0x[0-9a-f]{6}"
)
_CODE = re.compile(
    r"(?:\$|>>>) \S|[\w.-]+@[\w.-]+:\S* ?[$#] |\[[\w.-]+@[^\]]+\][$#] |diff --git |@@ -\d|(?:\+\+\+|---) [ab/]"
    r"|index [0-9a-f]+\.\.|#(?:include|define|ifn?def|endif|!/)|(?:def|class) \w+.*:$|import [\w.]+(?: as \w+)?;?$"
    r"|from [\w.]+ import |sudo \S+ \S|\[[a-z_.-]+\]$|\[DEFAULT\]|[{}]|//|/\*|\|.*\|$"
)
_XML = re.compile(r"<[?/]?[\w:.-]+(?:\s[^<>]*)?>.*(?<=>)$|<[\w:.-]+ [\w:]+=")
_SYNTAX = re.compile(r"[;{]$|\w\(.*\)[,:]?$|^[\w.\[\]\"'$:-]+ ?[+:]?= ?\S")
_SYMBOL = re.compile(r"[^\w\s.,'?!’-]|[\d_]")
_LINKS_AND_SPANS = re.compile(r"`[^`]+`|\[([^\[\]]*)\]\([^()]*\)|https?://\S+|\*\*")
_SMALL_WORD = re.compile(
    r"(?<!\S)(?:the|a|an|i|we|you|it|is|are|was|be|to|of|that|this|and|but|with|have|has|on|in|for|not|should|when"
    r"|by|as|can|will|see|use|try|it's|i'm|don't|doesn't)(?![^\s,.?!])",
    re.I,
)


def looks_spoken(line: str) -> bool:
    """Whether the line has the small words of a sentence."""
    return len(_SMALL_WORD.findall(line)) >= 2


def looks_machine_made(line: str, indent: int) -> bool:
    """Whether an unfenced line is code or output. Prose in any language has few symbols, so it passes."""
    if _LOG.match(line) or _CODE.match(line) or _XML.match(line):
        return True
    if looks_spoken(line):
        return False
    bare = _LINKS_AND_SPANS.sub(r"\1", line)
    if _SYNTAX.search(bare):
        return True
    if line[:2] in ("- ", "* ") and indent < 4:
        return False
    symbols = len(_SYMBOL.findall(bare))
    return symbols > 7 and symbols > (0.15 if indent > 3 else 0.3) * len(bare)


def kind_of(lines: list[str]) -> Kind:
    """What a block of verbatim lines is, judged by its start."""
    sample = [line[:200] for line in lines[:20]]
    if 2 * sum(bool(_XML.match(line)) for line in sample) > len(sample):
        return "xml"
    return "log" if 4 * sum(bool(_LOG.match(line)) for line in sample) >= len(sample) else "code"
