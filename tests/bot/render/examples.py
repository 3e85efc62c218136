"""Small threads and summaries for the tests of rendering."""

import cmarkgfm
import lxml.html
from cmarkgfm.cmark import Options

from bot.render.comment import render_comment
from connectors.base import Dialect
from summarizer.summary import Item, Summary
from summarizer.thread import Comment, Thread

GITHUB = Dialect("markdown", 65_536, "link", shows_numbers=False)
BUGZILLA = Dialect("plain", 65_535, "phrase", shows_numbers=True)
LAUNCHPAD = Dialect("plain", 3_200, "url", shows_numbers=True, harvests_references=True)
DIALECTS = [GITHUB, BUGZILLA, LAUNCHPAD]
ISSUE = "https://github.com/acme/editor/issues/7"


def thread(tracker="github", url=ISSUE, author="ana", name=None, numbers=range(7)):
    comments = [
        Comment(number=number, author=author, name=name, created=0, url=f"{url}#c{place}", body="")
        for place, number in enumerate(numbers)
    ]
    return Thread(id="editor-7", tracker=tracker, url=url, title="Hang on save", state="open", comments=comments)


def item(text, section="solution", kind="text", comment=1, **fields):
    return Item(section=section, kind=kind, text=text, comment=comment, **fields)


def summary(*items):
    return Summary(id="editor-7", items=items)


def render(*items, dialect=GITHUB, on=None, count=6, **options):
    return render_comment(summary(*items), on or thread(), dialect, count=count, **options)


def page_of(body):
    """What GitHub's parser makes of a comment, with raw HTML let through."""
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    return lxml.html.fragment_fromstring(cmarkgfm.github_flavored_markdown_to_html(body, options), create_parent=True)


STORY = (
    item("The editor hangs on\r\nevery save.", "problem", comment=0),
    item("The lock is taken before `fsync`.", "cause", comment=2, confirmed_by=(4,)),
    item(
        "set nofsync", kind="code", comment=3, confirmed_by=(4, 5), confirmation={"comment": 5, "text": "That did it."}
    ),
    item("Remove your plugins.", "disputed", disputed_by=(2,), reply={"comment": 2, "text": "Same hang without"}),
    item("Fixed in 2.4.1.", "status", comment=6),
)
