"""A comment reads as on its tracker, with each unit in its place and only the secrets masked."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.render.page.blocks import blocks_of
from bot.render.page.document import render_page
from bot.render.page.pieces import pieces_of
from summarizer.summary import Summary
from summarizer.text.posts import parse_thread
from summarizer.thread import Thread
from tests.bot.render.page.reports import report
from tests.bot.render.page.test_document import TOKEN, page_of
from tests.summarizer.threads import thread_of
from tests.summarizer.trust.test_secrets import KNOWN, VALUES

LONG = "make " + " ".join(f"OPTION_{at}=1" for at in range(150))


def body_of(text, tracker="github"):
    return page_of(report(thread_of(("ana", "It hangs."), ("ben", text), tracker=tracker), ())).find_class("body")[1]


def outline(element):
    """Such as `ul[li[p[a]]]`, without the spans that the slider needs."""
    inner = (element.text or "") + "".join(outline(child) + (child.tail or "") for child in element)
    name = element.tag + element.get("value", "") + "-ticked" * ("checked" in element.attrib)
    return inner if element.tag in ("span", "div") else f"{name}[{inner}]"


def laid_out(text, tracker="github"):
    thread = thread_of(("ana", "It hangs."), ("ben", text), tracker=tracker)
    _, post = parse_thread(thread)
    root = blocks_of(post, thread.markup)
    return post, root, [piece for pieces in pieces_of(root, post).values() for piece in pieces]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"```{LONG}```", f"p[code[{LONG}]]"),
        ("- [ ] Searched\n- [x] Updated", "ul[li[p[input[] Searched]]li[p[input-ticked[] Updated]]]"),
        ("3. Open it\n   - by hand\n4. Save it", "ol[li3[p[Open it]ul[li[p[by hand]]]]li4[p[Save it]]]"),
        ("> > Why?\n>\n> Because.", "blockquote[blockquote[p[Why?]]p[Because.]]"),
        ("Copy ~alice/tmp and backup~ away.", "p[Copy ~alice/tmp and backup~ away.]"),
        ("It works.\n\n-- \nAna, who tried 2.4", "p[It works.]p[--\nAna, who tried 2.4]"),
        ("~~Use 2.3.~~ Use **2.4**, *not* `2.5`.", "p[del[Use 2.3.] Use b[2.4], i[not] code[2.5].]"),
        ("| a | b |\n|-|-|\n| 1 | |", "table[tr[th[p[a]]th[p[b]]]tr[td[p[1]]td[]]]"),
        ("<details><summary>Log</summary>\n\n```\n[✓] a\n\n  b\n```\n</details>", "p[Log]pre[[✓] a\n\n  b]"),
        ("A Vec<Foo> ✅ <!-- unseen -->![x](y.png)", "p[A Vec<Foo> ✅ (image)]"),
        ("See it[^1].\n\n[^1]: Mostly", "p[See it[^1].]p[[^1]: Mostly]"),
        ("<td>Stray</li></div> cell", "table[tr[td[p[Stray]p[cell]]]]"),
    ],
    ids=range(12),
)
def test_markdown_reads_as_on_the_tracker(text, shown):
    assert outline(body_of(text)).strip() == shown


def test_plain_text_is_shown_as_typed():
    text = "> *Why?*\n1. Copy ~a/b and `c~`\nand <b>&amp; too.\n\n-- \nAna"
    assert (
        outline(body_of(text, "bugzilla")).strip()
        == "p[> *Why?*]p[1. Copy ~a/b and `c~`\nand <b>&amp; too.]p[-- \nAna]"
    )


def test_a_link_names_its_site_unless_its_label_is_its_address():
    links = body_of("[https://bank.example](https://other.example/a), (https://a.example/b_(c)).").iter("a")
    assert [(link.get("href"), link.get("data-site")) for link in links] == [
        ("https://other.example/a", "other.example"),
        ("https://a.example/b_%28c%29", ""),
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"It fails with {TOKEN}, as before.", "It fails with •••, as before."),
        ("```\ncommit 675e8d6\nAuthor: Ana <ana@example.org>\n```", "commit 675e8d6\nAuthor: Ana <•••>"),
        ("Set `DB_PASS=letmein` and **zoe**@corp.example.", "Set DB_PASS=••• and •••."),
        ("The password:\n\n```\nhunter2\n```\n\nThen it hangs.", "The password:•••Then it hangs."),
    ],
    ids=range(4),
)
def test_only_the_secret_is_masked(text, shown):
    assert body_of(text).text_content().strip() == shown


@pytest.mark.parametrize(("tracker", "form"), [("github", "{}"), ("github", "```\n{}\n```"), ("bugzilla", "{}")])
def test_no_known_secret_survives_its_markup(tracker, form):
    for text in KNOWN:
        *_, pieces = laid_out(form.format(text), tracker)
        shown = "".join(run.text + run.link for piece in pieces for run in piece.runs)
        # GitHub's own mask for an address reads as emphasis, and has nothing left to hide.
        assert "•••" in shown or "***@***" in text, text
        assert not VALUES.search(shown), text


def test_each_unit_is_found_in_what_is_shown():
    text = (
        "> Try the cache.\n\nTry the cache. (It is [here](https://a.example/b) &amp; **there**).  No!\n\n"
        "```\n  $ make\n}\n```"
    )
    post, _, pieces = laid_out(text)
    starts = [unit.start for unit in post.units]
    assert [(piece.unit, "".join(run.text for run in piece.runs)) for piece in pieces] == [
        (None, "Try the cache."),
        *zip(starts, ["Try the cache.", "(It is here & there).", "No!", "  $ make\n}"], strict=True),
    ]


WORDS = [
    "It hangs. ",
    "Why? ",
    "`a b` ",
    "**bold** ",
    "~~no~~ ",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "    ",
    "```\n",
    "| ",
]
TAGS = [f"<{end}{tag}>" for tag in ("li", "ul", "table", "tr", "td", "p", "pre", "details", "b") for end in ("", "/")]


@given(st.lists(st.sampled_from(WORDS + TAGS), max_size=40), st.sampled_from(["github", "bugzilla", "stackoverflow"]))
def test_no_word_is_lost_and_blocks_nest_as_a_browser_needs(parts, tracker):
    _, root, pieces = laid_out(text := "".join(parts), tracker)
    shown = "".join("".join(run.text for run in piece.runs) + piece.gap for piece in pieces)
    assert shown == "".join(run.text for leaf in root.leaves() for run in leaf.runs)
    assert re.findall("hangs|Why|bold", shown) == re.findall("hangs|Why|bold", text)

    def check(block):
        for inner in block.blocks:
            assert (block.tag in ("ul", "ol")) == (inner.tag == "li")
            assert (block.tag == "table") == (inner.tag == "tr")
            assert (block.tag == "tr") == (inner.tag in ("td", "th"))
            check(inner)

    check(root)


def test_nesting_of_any_depth_is_shown():
    assert body_of("<ul><li><blockquote><td>" * 2000 + "Deep").text_content().strip() == "Deep"


def test_nearly_every_unit_of_real_threads_is_found(data):
    found = []
    for line in (data / "threads" / "keyed.jsonl").read_text(encoding="utf-8").splitlines()[::10]:
        thread = Thread.model_validate_json(line)
        for post in parse_thread(thread):
            pieces = pieces_of(blocks_of(post, thread.markup), post).values()
            shown = {piece.unit for each in pieces for piece in each}
            found += [unit.start in shown for unit in post.units]
    assert sum(found) > 0.99 * len(found) > 0


def test_the_words_of_someone_who_opted_out_are_left_on_the_tracker():
    first, second = (thread := thread_of(("ana", "It hangs."), ("ben", "A remark on zebras."))).comments
    thread = thread.model_copy(update={"comments": (first, second.model_copy(update={"opted_out": True}))})
    page = render_page([(thread, Summary(id=thread.id, items=(), units=()))])
    assert ("zebras" in page, "opted out" in page) == (False, True)


@pytest.mark.parametrize("command", ["mysql -uroot \\\n  -p{}", "docker login \\\n  -p {}", "curl x \\\n -u bob:{}"])
def test_a_secret_after_a_line_continuation_is_masked(command):
    thread = thread_of(("ana", command.format("Xk9fT2qLm8ZpW4")))
    assert "Xk9fT2" not in render_page([(thread, Summary(id=thread.id, items=(), units=()))])
