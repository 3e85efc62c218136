"""Time and memory for one thread of as many real comments as a thread may have, under a 1.5 GB cap. Needs Linux.

python -m benchmarks.long_thread DATA [OPTION ...]

The options are those of `bugbrief summarize`.
"""

import json
import lzma
import resource
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.hard_input import MEMORY_CAP
from benchmarks.speed import BUGBRIEF, cost
from summarizer.limits import MAX_COMMENTS


def main(data: str, *options: str) -> None:
    files = (Path(data, "threads", f"{name}.jsonl.xz").read_bytes() for name in ("long", "wide-tune"))
    records = (json.loads(line) for packed in files for line in lzma.decompress(packed).splitlines())
    threads = [thread for thread in records if thread["tracker"] == "github"]
    comments = islice((comment for thread in threads for comment in thread["comments"]), MAX_COMMENTS)
    joined = threads[0] | {"comments": [comment | {"number": at} for at, comment in enumerate(comments)]}
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "thread.json")).write_text(json.dumps(joined))
        print(f"{len(joined['comments']):,} comments:", cost(BUGBRIEF, "summarize", path, "--device", "cpu", *options))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
