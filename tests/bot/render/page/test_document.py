"""Whatever a thread holds, the page only shows it."""

from urllib.parse import urlsplit

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import render_page
from summarizer import InputError, Summary
from summarizer.outcome import outcome_of
from summarizer.summary import Item
from tests.bot.render.page.reports import CLOSED, THREAD, report
from tests.bot.render.test_inert import PIECES, unseen
from tests.summarizer.threads import thread_of

MARKUP = [
    *["<script>alert(1)</script>", "</script>", "</style>", "</title>", "</pre>", '"><img src=x onerror=alert(1)>'],
    *["' onfocus='x", '" id="r1-c0', "&lt;iframe&gt;", "{{ 7*7 }}", "<base href=//a.b>", "javascript:alert(1)"],
]
texts = st.lists(st.sampled_from(PIECES) | st.sampled_from(MARKUP), max_size=12).map("".join)
TAGS = """main article header section footer div span p h1 h2 h3 ul ol li a b i q bdi code pre blockquote
time label input del sub sup table tr td th"""
ATTRIBUTES = """class id dir href rel tabindex hidden datetime aria-label aria-hidden role title value type min max
checked disabled autocomplete data-turn data-line data-marker data-units data-quoted data-comment data-kind data-site"""
TOKEN = "ghp_" + "a1B2c3D4" * 5


def page_of(*reports):
    return lxml.html.document_fromstring(render_page(reports))


def said(element):
    return " ".join(element.text_content().split())


@settings(max_examples=60)
@given(st.sampled_from(["github", "bugzilla", "stackoverflow"]), st.lists(texts, min_size=1, max_size=3), texts)
def test_all_thread_text_stays_text(tracker, bodies, field):
    thread = thread_of(*((field, body, {"url": field}) for body in bodies), tracker=tracker, title=field)
    page = page_of(report(thread.model_copy(update={"url": f"https://a.b/{field}", "resolution": field}), None))
    assert [element.tag for element in page.head] == [*["meta"] * 6, "title", "style"]
    assert [element.tag for element in page.body] == ["main", "script"]
    for element in page.body[0].iter():
        assert element.tag in TAGS.split()
        assert set(element.attrib) <= set(ATTRIBUTES.split())
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    for target in page.xpath("//@href"):
        assert target[1:] in ids if target.startswith("#") else urlsplit(target).scheme in {"http", "https"}
    assert not unseen(page.body[0].text_content())
    assert not {"✓", "✗"} & set("".join(page.xpath("//main//text()[not(ancestor::pre or ancestor::code)]")))


@pytest.mark.parametrize("text", MARKUP[:3] + MARKUP[5:8] + MARKUP[9:])
def test_markup_is_shown_as_it_was_typed(text):
    page = page_of(report(thread_of((text, f"```\n{text}\n```"), title=text), ()))
    assert [said(page.find(f".//{tag}")) for tag in ("h1", "bdi", "pre")] == [text] * 3


@pytest.mark.parametrize(
    ("body", "secret"),
    [
        (f"My token is {TOKEN} here.", TOKEN),
        (f"```\n{'x' * 3000} {TOKEN}\n```", TOKEN),
        ("# Ask zoe@corp.example", "zoe"),
        ("> Write to zoe@corp.example", "zoe"),
        ("On Monday 3, Z <zoe@corp.example> wrote:", "zoe"),
        ("Write to zoe<b>@</b>corp.example now.", "zoe"),
        ("Write to zoe&#64;corp.example now.", "zoe"),
        ("See [this](https://zoe:hunter2@localhost/a), or <https://zoe:hunter2@localhost/b>.", "hunter2"),
        ("The password:\n\n```\nhunter2\n```", "hunter2"),
        ("> My password is\n> hunter2", "hunter2"),
        ("-----BEGIN RSA PRIVATE KEY-----\n" + "Shortline\n" * 14 + "-----END RSA PRIVATE KEY-----", "Shortline"),
        ("Cookie: sid=0f1e2d3c4b5a69788796; next=https://example.org/hunter2", "hunter2"),
        ("mysql -u root -pab,https://example.org/hunter2", "hunter2"),
    ],
    ids=range(13),
)
def test_what_may_be_a_secret_is_nowhere_in_the_file(body, secret):
    page = render_page(
        [
            report(
                thread_of(("ana", f"It hangs.\n\n{body}\n\nI can try other things if that helps you.\n\nThat is all.")),
                (),
            )
        ]
    )
    assert secret not in page
    assert all(text in page for text in ("It hangs.", "•••", "That is all."))


def test_a_line_whose_markup_disguises_an_address_is_left_out_of_the_summary():
    page = page_of(report(thread_of(("ana", "It hangs.\n\nWrite to zoe<b>@</b>corp.example now.")), None))
    assert [said(line[0][0]) for line in page.find_class("line")] == ["It hangs."]


def test_a_secret_in_a_title_a_name_or_a_url_is_left_out():
    fields = {"name": "zoe@corp.example", "url": f"https://example.org/?api_key={TOKEN}"}
    page = render_page([report(thread_of(("zoe@corp.example", "It hangs.", fields), title=f"Bad {TOKEN}"), None)])
    assert "zoe" not in page
    assert TOKEN not in page


def test_the_whole_thread_is_there_in_order_with_its_structure():
    comments = page_of(report()).find_class("comment")
    assert len(comments) == len(THREAD.comments)
    assert [(one.tag, said(one)) for one in comments[0].find_class("body")[0]] == [
        ("p", "Problem"),
        ("p", "The editor hangs on save.↑ Problem It began last week."),
        ("ol", "Open a fileSave it"),
    ]
    assert said(comments[2].find(".//blockquote")) == "Remove your plugins."
    assert said(comments[3].find(".//p")) == "+1"
    assert comments[6].find(".//pre").text_content().startswith("set nofsync\n  # long")


def test_only_marked_judgments_stand_beside_their_claims():
    [thread] = page_of(report()).find_class("thread")
    assert [(said(note.getparent()[0]), said(note)) for note in thread.find_class("note")] == [
        ("Remove your plugins.", "✗ Disputed by ana, 2 Same hang without them."),
        ("Maybe the disk is full.", "✗ Disputed by ana, 5 The disk is half empty."),
        ("Turn off fsync:", "✓ Confirmed by ana, 7 That fixed it."),
    ]
    assert [said(link) for link in thread.find_class("judges")] == ["disputes 1", "disputes 4", "confirms 6"]


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("Maybe the disk is full. Or the cable is loose.", "Maybe the disk is full."),
        ("Turn off `fsync`:\n\n```\nset nofsync\n```\n\nOr buy a new disk.", "set nofsync"),
    ],
)
def test_the_mark_of_a_long_line_stands_at_the_claim_that_it_judges(body, before):
    thread = thread_of(("ana", "It hangs."), ("ben", body), *[("cem", "Hello.")] * 6)
    line = Item(section="cause", kind="text", text=body, comment=1, disputed_by=(5,) if "Maybe" in body else (7,))
    page = page_of(report(thread, [line]))
    assert len(page.find_class("quoted")) > 1
    assert [said(note.getparent()[0]) for note in page.find_class("thread")[0].find_class("note")] == [before]


def test_the_outcome_heads_the_report_and_events_stand_where_they_happened():
    thread, summary = report(CLOSED)
    page = page_of((thread, summary.model_copy(update={"outcome": outcome_of(thread)})))
    assert said(page.find_class("state")[0]) == "Closed as not planned"
    rows = [said(row) if "event" in row.classes else row.get("id") for row in page.find_class("thread")[0][1:]]
    assert rows[1:4] == ["r1-c1", "A fix was proposed in #9 by eva 1 Mar 2024", "r1-c2"]
    assert rows[-2:] == ["A fix was given up in #9 2 Mar 2024", "Closed as not planned by eva 3 Mar 2024"]


@pytest.mark.parametrize(
    ("bots", "count"), [(0, "3 comments"), (1, "3 comments (1 by a bot)"), (3, "3 comments (3 by bots)")]
)
def test_the_count_is_of_the_comments_shown_and_none_is_a_blank_card(bots, count):
    replies = [("ben", body, {"bot": at < bots}) for at, body in enumerate(["Hello.", " \n", "<!-- unseen -->"])]
    page = page_of(report(thread_of(("ana", ""), *replies), ()))
    assert said(page.find_class("facts")[0][1]) == count
    assert [said(body) for body in page.find_class("body")] == ["No description.", "Hello.", "No text.", "No text."]


def test_a_quoted_line_has_the_marks_of_the_comment_and_no_more():
    _, summary = report()
    page = page_of(report(items=[summary.items[1].model_copy(update={"confirmed_by": ()})]))
    assert "Confirmed" not in page.body[0].text_content()


def test_a_thread_with_no_comments_still_has_a_page():
    assert "Nothing in this thread" in said(page_of(report(thread_of(), ())).body[0])


def test_a_summary_without_its_explanation_is_refused():
    with pytest.raises(InputError, match="explain=True"):
        render_page([(THREAD, Summary(id="t", items=()))])
