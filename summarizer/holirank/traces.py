"""Read stack traces. A frame is an invocation, on a type if it names one."""

import re

from summarizer.holirank.names import Names, is_class

# Each captures the function with its qualifiers, and takes the rest of the frame too: paths and addresses name nothing.
_FRAMES = {
    "Java, and JavaScript on V8": r"\bat (?:async |new )?(?:[\w.@-]+/)?([\w$.<>]+) ?\((?:[^()\n]*:\d+|[A-Z][\w. ]+)\)",
    "Python": r'File "[^"\n]+", line \d+, in ([\w<>.]+)',
    "C and C++ in gdb and sanitizers": r"#\d+ +(?:0x[0-9a-f]+ in |(?=[\w:~]+ \())([\w:~]+).*",
    "C and C++ in Valgrind": r"\b(?:at|by) 0x[0-9A-F]+: ([\w:~]+).*",
    "C and C++ on macOS": r"^\s*\d+ +\S+\s+0x[0-9a-f]+ ([\w:~]+).*",
    "JavaScript on Firefox and Safari": r"^\s*([\w$.]+)[/<]*@\S+:\d+:\d+",
}
_FRAME = re.compile("|".join(_FRAMES.values()), re.M)
_PART = re.compile(r"<\w*>|\w+")


def read_frames(text: str) -> tuple[Names, str]:
    """The names in the frames of `text`, and the text without its frames."""
    types, invocations = set[str](), set[str]()
    for frame in _FRAME.finditer(text):
        *owners, function = _PART.findall("".join(frame.groups(""))) or ["<>"]
        types.update(filter(is_class, owners))
        # <init>, <module> and <anonymous> are not anybody's words.
        if not function.startswith("<"):
            invocations.add(function)
    return Names(frozenset(types), invocations=frozenset(invocations)), _FRAME.sub("", text)
