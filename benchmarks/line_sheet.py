"""Write a sheet of summary lines, each beside its whole comment, for a judge to check the quoting on.

python -m benchmarks.line_sheet THREADS LINES > sheet.md
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice

from bot import load_threads
from bot.render.lines import lines_of
from bot.render.markdown import entry
from summarizer import Request, Summarizer, Thread

AROUND = 1200
TOLD = """Each entry below is a line that a program quoted from a comment on a bug report, with that comment's text
around it. Judge the quoting alone, not whether the line was a good choice. `[…]` marks a cut, and a note such as
"Code in the comment" sends the reader to the comment: both are as intended. For each entry write one JSON line with:

- `id`, as after the row of equals signs.
- `broken`: true if the quoting left it mechanically broken: half a sentence, a lead-in without what it leads into or
  a note of that, a command cut short or run together, a lost link, or markup debris that the source does not show.
- `meaning`: true if the quoting lost or reversed its meaning, as by dropping a negation, condition or warning.
- `note`: one sentence, if either is true.
"""


def pages(threads: list[Thread]) -> Iterator[str]:
    for thread, summary in zip(
        threads, Summarizer().summarize(Request(each, explain=True) for each in threads), strict=True
    ):
        bodies = {comment.number: comment.body for comment in thread.comments}
        for line in lines_of(summary, thread, "phrase"):
            start, end = summary.units[line.item.reason.units[0]].start, summary.units[line.item.reason.units[-1]].end
            body = bodies[line.item.comment]
            source = body[max(0, start - AROUND) : min(end, start + 2 * AROUND) + AROUND].replace("\r", "")
            head = f"{thread.id}:{line.item.comment}:{start}:{end}\nTitle: {thread.title}"
            yield f"{head}\n--- source\n{source}\n--- line\n{entry(line, thread)}"


if __name__ == "__main__":
    everything = load_threads(sys.argv[1])
    random.Random(0).shuffle(everything)
    print(TOLD)
    for page in islice(pages(everything), int(sys.argv[2])):
        print(f"\n======== {page}")
