"""Explained summaries with known ranks and marks, so that the page's tests do not depend on the weights."""

from summarizer.explain.ratings import rate
from summarizer.explain.reasons import Grounds, explained
from summarizer.extracts import Extract, units_of
from summarizer.summary import Item, Judgment, Request, Summary
from summarizer.text.posts import read_posts
from summarizer.thread import Thread
from tests.summarizer.threads import thread_of

THREAD = thread_of(
    ("ana", "### Problem\n\nThe editor hangs on save. It began last week.\n\n1. Open a file\n2. Save it"),
    ("ben", "Remove your plugins."),
    ("ana", "> Remove your plugins.\n\nSame hang without them."),
    ("cem", "+1"),
    ("dev", "Maybe the disk is full. Or it is the network."),
    ("ana", "The disk is half empty."),
    ("eva", f"Hello there. Turn off `fsync`:\n\n```\nset nofsync\n  # {'long' * 60}\n```", {"role": "maintainer"}),
    ("ana", f"That fixed it. See https://example.org/{'path/' * 30}"),
)
CLOSED = Thread.model_validate(
    THREAD.model_dump()
    | {
        "state": "closed",
        "events": [
            {"kind": "fix_linked", "created": "2024-03-01T04:00:00Z", "actor": "eva", "ref": "#9"},
            {"kind": "fix_dropped", "created": "2024-03-02T00:00:00Z", "ref": "#9", "url": "https://example.org/9"},
            {"kind": "closed", "created": "2024-03-03T00:00:00Z", "actor": "eva", "reason": "not_planned"},
        ],
    }
)
ITEMS = (
    Item(section="problem", kind="text", text="The editor hangs on save.", comment=0),
    Item(section="solution", kind="text", text="Turn off `fsync`:", comment=6, confirmed_by=(7,)),
    Item(
        section="disputed",
        kind="text",
        text="Remove your plugins.",
        comment=1,
        disputed_by=(2,),
        reply={"comment": 2, "text": "Same hang without them."},
    ),
)
JUDGMENTS = {
    "Turn off `fsync`:": [Judgment(comment=7, opinion=0.9, marked=True, text="That fixed it.")],
    "Maybe the disk is full.": [Judgment(comment=5, opinion=-0.8, marked=True, text="The disk is half empty.")],
    "Or it is the network.": [Judgment(comment=7, opinion=0.99, text="That fixed it.")],
}


def report(thread=THREAD, items=ITEMS, importance=range):
    """The thread with a summary of `items`, or else of all that can be quoted. Later units are more important."""
    posts, request = read_posts(thread), Request(thread, percent=100)
    texts = [unit.text for unit in units_of(posts)]
    units = rate(posts, importance(len(texts)), None, {at: JUDGMENTS.get(text, ()) for at, text in enumerate(texts)})
    summary = Extract(request, posts).summary(range(len(texts))) if items is None else Summary(id="t", items=items)
    quoted = {
        (item.comment, item.text): [
            at
            for at, unit in enumerate(units)
            if unit.comment == item.comment and " ".join(texts[at].split())[:20] in " ".join(item.text.split())
        ]
        or [at for at, unit in enumerate(units) if unit.comment == item.comment]
        for item in summary.items
    }
    return thread, explained(
        summary, request, units, lambda _, at: Grounds("It is apt.", {}, units[at[0]].judgments), quoted
    )
