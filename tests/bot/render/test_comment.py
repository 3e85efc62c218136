import re
from dataclasses import replace

import pytest

from bot.render.comment import cited, is_intact, is_summary, lost_sources, material, same_content
from tests.bot.render.examples import (
    BUGZILLA,
    DIALECTS,
    ISSUE,
    LAUNCHPAD,
    STORY,
    item,
    page_of,
    render,
    thread,
)

every_dialect = pytest.mark.parametrize("dialect", DIALECTS, ids=["github", "bugzilla", "launchpad"])


def entry(body):
    """The one item of a comment, less its link."""
    return re.search(r"^- (.*?)\n\n(?:<sub>)?Quoted", body, re.S | re.M)[1].replace(f" ([ana, 1]({ISSUE}#c1))", "")


def test_markdown_shows_each_section_with_sources_and_verdicts():
    assert render(*STORY).replace(ISSUE, "").splitlines()[:-1] == [
        "**Summary of 6 comments**",
        "",
        "**Problem**",
        "- The editor hangs on every save. ([description](#c0))",
        "",
        "**Cause**",
        "- The lock is taken before `fsync`. ([ana, 2](#c2)) ✓ confirmed in [4](#c4)",
        "",
        "**Fix or workaround**",
        "- `set nofsync` ([ana, 3](#c3)) ✓ “That did it.” ([5](#c5), [4](#c4))",
        "",
        "**Disputed**",
        "- Remove your plugins. ([1](#c1)) ✗ “Same hang without” ([2](#c2))",
        "",
        "**Status**",
        "- Fixed in 2.4.1. (1 Jan 1970, [ana, 6](#c6))",
        "",
        "<sub>Quoted automatically from the thread, and may be wrong. `/summarize help`</sub>",
        "",
    ]


def test_each_tracker_gets_citations_that_it_links():
    assert "- “Fixed in 2.4.1.” (1 Jan 1970, ana, comment 6)" in render(*STORY, dialect=BUGZILLA)
    assert f"- “Fixed in 2.4.1.” (1 Jan 1970, ana, {ISSUE}#c6)" in render(*STORY, dialect=LAUNCHPAD)


@pytest.mark.parametrize("dialect", [BUGZILLA, LAUNCHPAD])
def test_no_html_goes_where_it_would_show_as_text(dialect):
    assert "<" not in render(*STORY, dialect=dialect, usage=True)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It is **really** _slow_ in `a*b`.", "It is really slow in `a*b`."),
        ("Vec<Foo> in __init__ and a_b", r"Vec\<Foo> in \_\_init\_\_ and a_b"),
        ("Look in /a/*/b/*/c", r"Look in /a/\*/b/\*/c"),
        ("~~Use 2.1~~ Use 2.2", r"\~\~Use 2.1\~\~ Use 2.2"),
        ("### Cause\nPress <kbd>Esc</kbd><!-- hint -->.", "Cause: Press `Esc`."),
        ("Ask @ana or &#64;acme/core.", "Ask `@ana` or `@acme/core`."),
        ("Fixed by #12.", "Fixed by [#12](https://redirect.github.com/acme/editor/issues/12)."),
        ("See https://github.com/o/r/pull/3.", "See [o/r#3](https://redirect.github.com/o/r/pull/3)."),
        ("It hangs.\n\nAlways.", "It hangs. Always."),
        ("Keep the zone\n\n\nThis patch does.", "Keep the zone\n\n  This patch does."),
        ("Since 675e8d6.", "Since `675e8d6`."),
        ("Read [the docs](https://example.org/a).", "Read the docs (<https://example.org/a>)."),
        ("(https://example.org/A_(b))", "(<https://example.org/A_%28b%29>)"),
        ("Like ![this](https://example.org/a.png)", "Like (image)"),
        ("Do this:\n1. Open\n   it\n2. Save", "Do this:\n  1. Open it\n  2. Save"),
        ("3) Open\n4) Save", "*Steps*\n  - 3\\. Open\n  - 4\\. Save"),
        ("Run:\n\n```sh\nmake clean\n\tmake", "Run:\n  ```sh\n  make clean\n  \tmake\n  ```"),
        ("Run:\n```\n/bin/x\n  y\n```", "Run:\n\n  `/bin/x`\\\n  `   y `"),
    ],
)
def test_quoted_markdown_still_reads_well(text, shown):
    assert entry(render(item(text))) == shown


def test_plain_text_is_not_read_as_markdown():
    assert entry(render(item(r"a *b* \_ &amp;"), on=thread("bugzilla"))) == r"a \*b\* \\\_ \&amp;"


def test_html_is_read_as_html():
    text = "<p>Use <code>a &lt; b</code>:</p><pre><code>x &amp;&amp; y\nz</code></pre>"
    assert entry(render(item(text), on=thread("stackoverflow"))) == "Use `a < b`:\n  ```\n  x && y\n  z\n  ```"


def test_an_unfenced_snippet_stays_a_block():
    lines = item("Add this:\n    if a:\n        b()", snippet=10)
    assert entry(render(lines)) == "Add this:\n  ```\n  if a:\n      b()\n  ```"
    assert entry(render(lines, dialect=BUGZILLA)) == "“Add this:” (ana, comment 1)\n      if a:\n          b()"


@pytest.mark.parametrize("code", ["/close\n  `x` \\\n\n// y", "a\n````\nb", "@bors r+\nz"])
def test_code_copies_as_it_was_written(code):
    [line] = page_of(render(item(code, kind="code"))).iter("li")
    assert line[-1].text_content().strip() == code


def test_references_on_an_enterprise_server_become_code():
    issue = "https://git.example.org/acme/editor/issues"
    assert f"`#3` `{issue}/4`" in render(item(f"#3 {issue}/4"), on=thread(url=f"{issue}/7"))


def test_launchpad_keeps_links_that_it_would_not_watch():
    text = "CVE-2014-0160 https://bugzilla.example.org/show_bug.cgi?id=1 https://review.example.org/4"
    shown = "CVE\u20112014-0160 bugzilla.example.org/show_bug.cgi?id=1 https://review.example.org/4"
    assert shown in render(item(text), dialect=LAUNCHPAD)
    assert text in render(item(text), dialect=BUGZILLA)


@pytest.mark.parametrize(
    ("author", "name", "shown"),
    [
        ("ab", "Ana Bell [:ab] (away)", "(Ana Bell, comment 1)"),
        ("ana@example.org", None, "” (comment 1)"),
        ("ana", "ana@example.org", "” (comment 1)"),
    ],
)
def test_an_author_is_named_but_never_by_address(author, name, shown):
    assert shown in render(item("Reboot."), dialect=BUGZILLA, on=thread(author=author, name=name))


@every_dialect
def test_an_empty_summary_says_so(dialect):
    body = render(dialect=dialect)
    assert "Nothing in this thread" in body
    assert is_intact(body)


def test_the_footer_offers_help_only_where_an_edit_can_give_it():
    assert "/summarize help" not in render(*STORY, can_edit=False)
    body = render(*STORY, docs_url="https://example.org/docs")
    assert "https://example.org/docs" in body
    assert "/summarize help" not in body


def test_usage_lists_the_commands_and_is_no_line():
    assert "pin fix" in render(*STORY, usage=True)
    assert "pin N" in render(*STORY, dialect=BUGZILLA, usage=True)
    assert material(render(*STORY, usage=True)) == material(render(*STORY))


def test_a_long_comment_loses_its_least_needed_lines():
    extra = item("Or you could try another file system.", comment=2)
    whole = render(*STORY, dialect=LAUNCHPAD)
    assert render(*STORY, extra, dialect=replace(LAUNCHPAD, max_chars=len(whole))) == whole
    assert render(item("x" * 4000, "problem"), *STORY, dialect=LAUNCHPAD) == whole
    tight = render(*STORY, dialect=replace(LAUNCHPAD, max_chars=300))
    assert len(tight) <= 300
    assert "set nofsync" in tight


@every_dialect
def test_the_marker_survives_a_tracker_but_shows_a_rewrite(dialect):
    body = render(*STORY, dialect=dialect)
    stored = body.replace("\n", " \r\n") + "\n"
    assert is_intact(stored)
    assert same_content(body, stored)
    for rewritten in (body.replace("2.4.1", "2.4.2"), f"{body}\n\nNote: wrong."):
        assert is_summary(rewritten)
        assert not is_intact(rewritten)
        assert not same_content(body, rewritten)
    assert not is_summary("> " + body.replace("\n", "\n> "))


def test_a_new_count_or_shifted_positions_are_no_change():
    shifted = render(item("Reboot.", comment=5, confirmed_by=(9,)), on=thread(numbers=[0, 5, 9]), count=1200)
    assert same_content(shifted, render(item("Reboot.", confirmed_by=(2,)), count=1))
    assert not same_content(shifted, render(item("Reboot.", confirmed_by=(3,))))


@every_dialect
def test_only_a_new_cause_fix_dispute_or_status_is_material(dialect):
    def of(*items):
        return material(render(*items, dialect=dialect))

    assert len(of(*STORY)) == 4
    assert of(*STORY, item("It is slow too.", "problem")) == of(*STORY)
    assert of(item("Reboot.", comment=2, confirmed_by=(3,))) == of(item("Reboot."))
    assert of(item("Reboot.", "disputed")) != of(item("Reboot."))
    assert of(item("Run:\n```\na\n```")) != of(item("Run:\n```\nb\n```"))


@every_dialect
def test_citations_are_read_back_but_numbers_in_quotations_are_not(dialect):
    reply = {"comment": 4, "text": "Not so (comment 6)"}
    body = render(item(f"See (ana, comment 5) and {ISSUE}#c5", confirmed_by=(2,), reply=reply), dialect=dialect)
    assert cited(body, thread()) == {1, 2, 4}


@every_dialect
def test_an_old_line_is_news_only_through_a_new_confirmation(dialect):
    news = thread().comments[4:]
    assert not material(render(item("Reboot.", confirmed_by=(2,)), dialect=dialect), news)
    assert material(render(item("Reboot.", confirmed_by=(4,)), dialect=dialect), news)


@every_dialect
def test_a_quoted_comment_that_is_gone_is_a_lost_source_but_a_confirmation_is_not(dialect):
    body = render(item("Reboot.", confirmed_by=(2,), reply={"comment": 4, "text": "Not so"}), dialect=dialect)
    for gone, lost in ((1, 1), (2, 0), (4, 1)):
        rest = tuple(each for each in thread().comments if each.number != gone)
        assert len(lost_sources(body, thread().model_copy(update={"comments": rest}))) == lost


@every_dialect
def test_a_mention_in_prose_is_silenced_and_a_package_name_is_not_spoiled(dialect):
    body = render(item("Ask @ana (or @ben.b) about @acme/core."), dialect=dialect)
    assert not re.search(r"(?<!`)@(ana|ben)", body)
    assert "@acme/core" in body
