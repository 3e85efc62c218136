"""The command line, for an install that lacks most dependencies. It exits with 75 as soon as it needs one of those.

The bot survives being stopped at any point, so a full install can take up the same database and go on.
"""

import os
import sys
from traceback import walk_stack

from bot.cli import main

_OURS = ("bot", "connectors", "summarizer")
_MACHINERY = ("__main__", "importlib", "_frozen_importlib")


class _LastFinder:
    """Is asked only for what is not installed. A library that looks for an optional package must go on without it."""

    def find_spec(self, name: str, *_: object) -> None:
        callers = (frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in walk_stack(sys._getframe()))
        if next(each for each in callers if each not in _MACHINERY) in _OURS:
            print(f"This pass needs {name}, so the next steps bring in the reader.", file=sys.stderr)
            sys.exit(os.EX_TEMPFAIL)


if __name__ == "__main__":
    sys.meta_path.append(_LastFinder())
    main()
