"""Quoting by a few of a comment's words, as a reader does by ids."""

import re

from bot.render.lines import lines_of
from bot.render.markdown import entry
from summarizer.summary import Item, Summary
from summarizer.text.discussion import Discussion
from summarizer.text.passages import Passages
from summarizer.text.posts import read_posts
from tests.summarizer.threads import is_verbatim, thread_of


def passages_of(body, tracker="github", *, description=False):
    """The thread, the units of `body` by position, and its passages."""
    thread = thread_of(*[("ana", "The editor hangs.")] * (not description), ("ben", body), tracker=tracker)
    discussion = Discussion(thread, [post for post in read_posts(thread) if post.comment.author == "ben"])
    return thread, discussion.units, Passages(discussion)


def passage(body, words, tracker="github", **options):
    """The passage around the first unit that holds `words`. None if there is no such unit, or it cannot be quoted."""
    _, units, passages = passages_of(body, tracker, **options)
    found = next((passages.of(range(at, at + 1)) for at, unit in enumerate(units) if words in unit.text), None)
    assert found is None or is_verbatim(found.quotation.text, body)
    return found


def rendered(found, thread, section="solution"):
    """As Markdown, without its bullet and citation."""
    item = Item(section=section, comment=found.source.comment.number, **found.quotation._asdict())
    [line] = lines_of(Summary(id="t", items=[item]), thread, "link")
    return re.sub(r" \(\[(?:ben, 1|description)\]\([^)]*\)\)", "", entry(line, thread)).removeprefix("- ")


def shown(body, words, tracker="github", section="solution", **options):
    found = passage(body, words, tracker, **options)
    return found and rendered(found, passages_of(body, tracker, **options)[0], section)
