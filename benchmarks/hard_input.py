"""Time and memory on text that breaks parsers, at two sizes. A ratio near 4 means that the cost is linear.

python -m benchmarks.hard_input [METHOD]
"""

import resource
import sys
import time
from collections.abc import Callable
from typing import cast

from summarizer.engine import Summarizer
from summarizer.summary import Method, Request
from summarizer.thread import Thread

SIZE = 1_000_000
MEMORY_CAP = 1500 * 2**20

PIECES = {
    "deep quoting": "> ",
    "quoted lines": "> > it hangs on save\n> it hangs on save\nno\n",
    "one endless word": "x",
    "one endless sentence": "it hangs and ",
    "endless sentences": "It hangs. ",
    "dots and numbers": "ids.[101 102 103] 1. ",
    "brackets": "[",
    "nested links": "[a](",
    "parentheses and quotes": "(\"a. '",
    "backticks": "` `` ",
    "open fences": "```x <!-- -->\n",
    "open comments": "<!--",
    "tildes": "~~a",
    "tags": "<a b=",
    "blank lines": "\n",
    "spaces": " ",
    "list items": "1. a\n",
    "names and numbers": "@ana #1 ",
    "a table": "| a | b |\n|---|---|\n",
    "link definitions": "[a]: b\n[",
    "lead-ins and warnings": "Do not run this:\n\n    rm -rf a\n\n",
    "mail headers": "From: a\nOn 3 May, b\n",
    "struck words": "a ~~b~~ <s>c ",
    "emphasis": "*a **b _c ",
    "a 50,000-line log": "12:00:01 ERROR x=1\r\n",
}


def seconds(summarize: Callable[[Thread], object], body: str, tracker: str) -> float:
    posts = ["It hangs on save.", f"Look: {body}.", body, "> it hangs on save\n\nThat works, thanks."]
    comments = [
        {"number": number, "author": f"user{number}", "created": 1_700_000_000, "url": "", "body": text}
        for number, text in enumerate(posts)
    ]
    fields = {"id": "hard", "tracker": tracker, "url": "", "title": "Hang", "state": "open", "comments": comments}
    start = time.process_time()
    summarize(Thread.model_validate(fields))
    return time.process_time() - start


def main(method: Method) -> None:
    engine = Summarizer("cpu")
    engine.load(method)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    def summarize(thread: Thread) -> object:
        return list(engine.summarize([Request(thread, method)]))

    print("| Two comments of | 0.25 MB each | 1 MB each | Ratio |\n| --- | --- | --- | --- |")
    for name, piece in PIECES.items():
        small, large = (seconds(summarize, piece * (size // len(piece)), "github") for size in (SIZE // 4, SIZE))
        print(f"| {name} | {small:.2f} s | {large:.2f} s | {large / small:.1f} |", flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main(cast(Method, sys.argv[1] if len(sys.argv) > 1 else "brief"))
