"""Tell code, XML and logs from prose, where no fence says so."""

import re

from summarizer.summary import Kind

_LOG = re.compile(
    r"Traceback \(most|File \".+\", line \d|at [\w$.<>/]+ ?\(.*\)$|#\d+ +(?:0x[0-9a-f]+|[\w:]+ \()|==\d+=="
    r"|\+{2,4} (?![ab]/)\S"
    r"|\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d|\[?\d\d:\d\d:\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d|\[ *\d+\.\d+\]"
    r"|[\w.]*(?:Error|Exception|Warning): |\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE|FATAL)\b[\]: ]"
    r"|[\w./\\-]+\.\w{1,4}:\d+[:)]|(?:(?:fatal )?error|warning)(?:\[\w+\])?: |Caused by: "
    r"|Error \[\S+\] |Error (?:in|using) (?:==> |\w*[_(]|\w+ \(line)|\?\?\? |\d+ +\S+ +0x[0-9a-f]{6}"
)
_CODE = re.compile(
    r"(?:\$|>>>) \S|[\w.-]+@[\w.-]+:\S* ?[$#] |\[[\w.-]+@[^\]]+\][$#] |diff --git |@@ -\d|(?:\+\+\+|---) [ab/]"
    r"|index [0-9a-f]+\.\.|#(?:include|define|ifn?def|endif|!/)|(?:def|class) \w+.*:$|import [\w.]+(?: as \w+)?;?$"
    r"|from [\w.]+ import |sudo \S+ \S|\[[a-z_.-]+\]$|\[DEFAULT\]|%+ |[{}]|//|/\*|\|.*\|$"
    r"|(?:for \w+ in|while|if) [^;]+; ?(?:do|then)\b"
)
_PROMPT = re.compile(r"(?:\$|>>>?|[a-z][\w.-]{1,20}[$>]|[\w.-]+@[\w.-]+:\S* ?[$#>]|\[[\w.-]+@[^\]]+\][$#]) [\w./$]")
_XML = re.compile(r"<[?/]?[\w:.-]+(?:\s[^<>]*)?>.*(?<=>)$|<[\w:.-]+ [\w:]+=")
_COMMAND = re.compile(
    r"(?:apt(?:-get)?|brew|cargo|cat|cd|chmod|chown|cmake|conda|cp|curl|dnf|docker|echo|export|gem|git|grep|kubectl"
    r"|ln|ls"
    r"|make(?! sure)|mkdir|mount|mv|mvn|npm|npx|pip3?|python3?|rm|sed|source|systemctl|tar|touch|uv|wget|yarn"
    r"|yum) [^\s,]"
    r"|make$|(?:~?/|[A-Z]:\\)[\w./\\-]+$|\./\w|[a-z][\w.-]+(?: [a-z][\w-]*)? --?[a-z]"
)
_FLAGGED = re.compile(r"[a-z.][\w./-]+(?: [^\s-]\S*){0,3}(?: --?[a-zA-Z]\S*(?: [^\s-]\S*){0,2}){3}")
_TAG = re.compile(r"\[[a-z][\w-]{1,20}\] +\S")
_ENDS_SENTENCE = (*(f"{letter}." for letter in "abcdefghijklmnopqrstuvwxyz"), "?", "!", ":", ",")
_ERROR = re.compile(
    r"\b(?:error|exception|fatal|panic\w*|traceback|segmentation fault|denied|refused|timed out|not found|no such)\b"
    r"|^\W*(?:cannot|could not|couldn't|unable to|failed to|invalid|unexpected|unknown)\b|\w(?-i:Error|Exception)\b",
    re.I,
)
_NOT_BARE = re.compile(r"[-*+] |\d{1,2}[.)] |https?:|\[|[A-Z][a-z]+(?: [A-Za-z]+)*$|[a-z]+(?: [a-z]+){2}")
_PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Mm]y)\b|\?$")
_TO_THE_READER = re.compile(r"(?i:warning):? (?i:this|it|that|do|don't|you|doing|running|only|make sure|back|never)\b")
_NAMES_A_PLACE = re.compile(r"[\w./\\-]+\.\w{1,4}:\d+(?::\d+)? [a-z]|//?\w\S* [a-z]")
_LISTED = re.compile(r"(?:\d{1,2}[.)] +[A-Z][a-z]+ [\w\"']|[-*] +(?:[A-Z][a-z]+|\S+ [a-z]+) [a-z]+ [a-z])[^={}]*$")
_SYNTAX = re.compile(r"[;{]$|\w\(.*\)[,:]?$|^[\w.\[\]\"'$:-]+ ?[+:]?= ?\S")
_SYMBOL = re.compile(r"[^\w\s.,'?!’-]|[\d_]")
_LINKS_AND_SPANS = re.compile(
    r"`[^`]+`|\[(?:https?://[^\[\]]*|([^\[\]]*))\]\([^()]*\)|<?https?://\S+|\*\*|\b[0-9a-f]{40}\."
)
_SMALL_WORD = re.compile(
    r"(?<!\S)(?:the|a|an|i|we|you|it|is|are|was|be|to|of|that|this|and|but|with|have|has|on|in|for|not|should|when"
    r"|by|as|can|will|see|use|try|it's|i'm|don't|doesn't)(?![^\s,.?!])",
    re.I,
)


def is_command(line: str) -> bool:
    """Whether the line is a path or a call of a program, and no sentence that starts with a program's name."""
    known = _COMMAND.match(line) and not _SMALL_WORD.search(line)
    return bool(known or (_FLAGGED.match(line) and not looks_spoken(line))) and not line.endswith(_ENDS_SENTENCE)


def is_tagged(line: str) -> bool:
    """Whether the line opens as those of a build's log do, with the task's name in brackets."""
    return bool(_TAG.match(line))


def is_prompt(line: str) -> bool:
    """Whether the line is a command as a terminal shows it, so that what follows is its output."""
    return bool(_PROMPT.match(line))


def is_bare(line: str) -> bool:
    """Whether the line has nothing of a sentence, a list item or a name about it."""
    return not (_SMALL_WORD.search(line) or line.endswith(_ENDS_SENTENCE) or _NOT_BARE.match(line))


def is_listed(line: str) -> bool:
    """Whether the line is a list item that opens with words."""
    return bool(_LISTED.match(line))


def looks_like_error(line: str) -> bool:
    """Whether a program, and no person, would have said this."""
    return bool(_LOG.match(line) or _ERROR.search(line)) and not _PERSONAL.search(line)


def looks_spoken(line: str) -> bool:
    """Whether the line has the small words of a sentence."""
    return small_words(line) >= 2


def small_words(line: str) -> int:
    return len(_SMALL_WORD.findall(line))


def looks_machine_made(line: str, indent: int) -> bool:
    """Whether an unfenced line is code or output. Prose in any language has few symbols, so it passes."""
    if _TO_THE_READER.match(line) or (_NAMES_A_PLACE.match(line) and looks_spoken(line)):
        return False
    if _LOG.match(line) or _CODE.match(line) or _XML.match(line) or is_prompt(line):
        return True
    if looks_spoken(line) or is_listed(line):
        return False
    bare = _LINKS_AND_SPANS.sub(r"\1", line)
    clause = line.endswith(";") and (line.startswith("* ") or "`" in line) and "=" not in bare and "(" not in bare
    if _SYNTAX.search(bare) and not clause:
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
