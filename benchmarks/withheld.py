"""How much of the key facts' evidence the quoting and trust rules keep out, on threads whose authors have roles.

python -m benchmarks.withheld DATA
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.output import table
from summarizer.readers.reading import FACTS, SECTION_OF_FACT
from summarizer.summary import Section
from summarizer.text.discussion import Discussion
from summarizer.text.passages import Passages
from summarizer.text.posts import read_posts
from summarizer.text.quoting import gives_away
from summarizer.training.examples import long_threads
from summarizer.training.keys import Span


def fate(span: Span, section: Section, discussion: Discussion, passages: Passages) -> str:
    """That of the unit which holds most of the span. No pin or confirmation is counted in its favour."""
    number, start, end = span
    shares = {
        at: min(end, unit.end) - max(start, unit.start)
        for at, unit in enumerate(discussion.units)
        if discussion.comment_of(at).number == number and unit.start < end and start < unit.end
    }
    if not shares:
        return "Not its author's own words"
    at = max(shares, key=shares.__getitem__)
    if gives_away(discussion.comment_of(at).body, discussion.units[at].start, discussion.units[at].end):
        return "Withheld by a trust rule"
    found = [passages.of(range(at, at + 1), widen=widen) for widen in (True, False)]
    if not any(found):
        return "No whole thought that fits a line"
    allowed = any(each and each.may_stand(section, discussion.thread, vouched=False) for each in found)
    return "Can be quoted" if allowed else "Withheld by a trust rule"


def main(data: Path) -> None:
    fates = Counter[str]()
    for thread, key in long_threads(data):
        if thread.tracker == "github":
            discussion = Discussion(thread, read_posts(thread))
            passages = Passages(discussion)
            for fact in key.facts:
                section = SECTION_OF_FACT[FACTS.index(fact.kind)]
                fates.update(fate(span, section, discussion, passages) for span in fact.evidence)
    rows = [(name, count, f"{count / fates.total():.1%}") for name, count in fates.most_common()]
    print(table(["Evidence", "Spans", "Share"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
