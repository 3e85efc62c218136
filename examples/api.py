"""From a thread file to its summary in Python: python examples/api.py [FILE]"""

import sys
from pathlib import Path

from bot import load_threads
from summarizer import BugbriefError, summarize

EXAMPLE = Path(__file__).with_name("threads") / "quillpad-2817.json"


def main(path: str | Path = EXAMPLE) -> None:
    for thread in load_threads(path):
        summary = summarize(thread, max_words=150, explain=True)
        # An item's text is the thread's own, so it is printed with repr, which shows any control character.
        print(repr(thread.title))
        for item in summary.items:
            print(f"\n{item.section}, comment {item.comment}: {item.text!r}")
            if item.reason:
                print(f"  {item.reason.why}")
            if item.confirmed_by:
                print(f"  Confirmed in {item.confirmed_by}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except BugbriefError as error:
        sys.exit(str(error))
