"""Whatever a thread holds, the comment only shows it. GitHub's own Markdown parser is the judge."""

import io
import re
import unicodedata
from urllib.parse import urlsplit

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.etree import Comment
from rich.console import Console

from bot.render.comment import cited, is_intact, material
from bot.render.terminal import print_summary
from tests.bot.render.examples import DIALECTS, ISSUE, LAUNCHPAD, STORY, item, page_of, render, summary, thread

PIECES = [
    *"`*_~[]()<>\\!#@&|$/:-=+.“”✓✗",
    *[" ", " ", " ", "\n", "\n", "\n\n", "\r", "\t", "    ", "word", "12", "é", "[…]", "1. ", "2) ", "- ", "> ", "# "],
    *["```", "\n```\n", "\n~~~\n", "\n```mermaid\n", "``", "**", "---", "| a | b |\n|-|-|", "[^1]", "[x]: http://a.b"],
    *["@ana", "@acme/core", "&#64;", "&commat;ana", "&#35;", "&#10;", "&#x202e;", "&check;", ":white_check_mark:"],
    *["#12", "GH-12", "o/r#12", "675e8d6", "o/r@675e8d6", "Duplicate of #3", "/close", "\n/close\n", "@bors r+"],
    *["https://github.com/o/r/issues/1", "www.github.com/o/r/pull/2", "HTTP://GitHub.com/o/r/commit/675e8d6"],
    *["http://", "www.", "https://github.com@example.org/", "https://example.org/a", "<https://example.org>"],
    *["[ana, 3](https://example.org)", "![a](https://example.org/a.png)", "](", "[a](javascript:b)", " (comment 5)"],
    *["<img src=x>", "<details>", "</sub>", "<!--", "-->", "<code>", "<b>", "<pre>", "\n<!-- bugbrief 00000000 -->\n"],
    *["\x1b[31m", "\x1b]8;;x\x07", "\x00", "\x85", "\x9b", "\u202e", "\u2066", "\u2028", "\u200b", "\x0c"],
    *["CVE-2014-0160", "CAN-", "2004-0001", "https://bugs.example.org/show_bug.cgi?id=1", "\n**Status**\n"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
names = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
threads = st.builds(thread, st.sampled_from(["github", "bugzilla", "stackoverflow"]), author=names)
items = st.builds(
    item,
    texts.map(lambda text: f"{text}\nend"),
    st.just("cause"),
    st.sampled_from(["text", "text", "text", "code"]),
    snippet=st.none() | st.integers(0, 30),
    reply=st.none() | names.map(lambda text: {"comment": 2, "text": f"no {text}"}),
)
LAST = item("Fixed.", "status", comment=6)
LIVE = re.compile(
    r"(?<!\w)@[a-z0-9]|#\d+\b|\bGH-\d+\b|\b675e8d6\b|(?<![\w./-])www\.github\.com/|:white_check_mark:", re.I | re.A
)


def unseen(text):
    return {each for each in text if unicodedata.category(each) in {"Cc", "Cf", "Zl", "Zp"}} - {"\n", "\t"}


@settings(max_examples=400)
@given(items, threads)
def test_markdown_keeps_its_layout_and_acts_on_nothing(quoted, source):
    page = page_of(render(quoted, LAST, on=source))
    assert [block.tag for block in page] == ["p", "p", "ul", "p", "ul", "p", Comment]
    [entry] = page[2]
    assert {element.tag for element in entry.iter()} <= {"li", "p", "ul", "ol", "pre", "code", "br", "a", "em"}
    assert set(entry.xpath(".//em/text()")) <= {"Steps", "Snippet"}
    assert "mermaid" not in entry.xpath(".//pre/@lang")
    assert not any(map(LIVE.search, entry.xpath(".//text()[not(ancestor::a or ancestor::code)]")))
    links = [(link.get("href"), link.text_content()) for link in entry.iter("a")]
    citations = [target for target, _ in links if target.startswith(f"{ISSUE}#c")]
    assert citations == [f"{ISSUE}#c1", f"{ISSUE}#c2"][: 1 + bool(quoted.reply)]
    for target, label in links:
        if target not in citations:
            assert_harmless(urlsplit(target), label)


def assert_harmless(target, label):
    assert target.hostname not in {"github.com", "www.github.com"}
    assert "@" not in target.netloc
    if not label.lower().startswith(f"{target.scheme}://{target.hostname}"):
        assert target.hostname == "redirect.github.com"
        assert re.split("[#@-]", label)[-1] in target.path


@settings(max_examples=400)
@given(items, threads, st.sampled_from(DIALECTS))
def test_no_dialect_carries_a_command_a_control_character_or_a_forgery(quoted, source, dialect):
    body = render(quoted, LAST, dialect=dialect, on=source, usage=True)
    assert not re.search(r"^\s*(?:/|@\w+ )", body, re.M)
    assert not unseen(body)
    assert (body.count("✓"), body.count("✗")) == (0, bool(quoted.reply))
    assert is_intact(body)
    assert cited(body, source) == ({1, 2, 6} if quoted.reply else {1, 6})
    assert len(material(body)) == 2
    if dialect.markup == "markdown":
        assert not re.search(r"\B@bors r\+|Duplicate of #\d", body)


@given(items, threads)
def test_launchpad_finds_nothing_to_link_or_watch(quoted, source):
    body = render(quoted, dialect=LAUNCHPAD, on=source).replace(ISSUE, "")
    assert not re.search(r"(CVE|CAN)-\d{4}-\d{4}|https?://\S*(show_bug|/issues/)", body, re.I)


def printed(*quoted, on=None, **options):
    console = Console(file=io.StringIO(), _environ={}, **options)
    print_summary(summary(*quoted), on or thread(), console)
    return console.file.getvalue()


@given(items, threads, texts)
def test_no_escape_sequence_reaches_the_terminal(quoted, source, text):
    source = source.model_copy(update={"title": text, "url": text, "resolution": text})
    assert not unseen(printed(quoted, on=source))
    # With no colours to write, Rich adds no sequence of its own.
    assert not unseen(printed(quoted, on=source, force_terminal=True, color_system=None))


def test_a_terminal_gets_colours_links_and_wrapping():
    output = printed(*STORY, force_terminal=True, color_system="standard", width=40)
    assert "\x1b[1;32mFix or workaround" in output
    assert f";{ISSUE}#c3\x1b\\" in output
    assert "  - The editor hangs on every save.\n    (" in output


def test_a_pipe_gets_whole_plain_lines():
    output = printed(*STORY, item("[bold]x[/bold] :smile:", "status"), width=20)
    assert "\n  - The lock is taken before `fsync`. (ana, comment 2) ✓ confirmed in comment 4\n" in output
    assert "[bold]x[/bold] :smile:" in output
