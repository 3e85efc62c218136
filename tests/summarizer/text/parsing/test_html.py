from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.text.parsing.html import masked, readable
from summarizer.text.parsing.units import parse


def units(body):
    return [(unit.kind, unit.text) for unit in parse(body, "html").units]


@pytest.mark.parametrize(
    ("body", "sentences"),
    [
        ("<p>It fails. It is\nslow.</p><P class='x'>Why</P>", ["It fails.", "It is\nslow.", "Why"]),
        ("A remark has no tags. It is short.", ["A remark has no tags.", "It is short."]),
        ("<p><strong>Do this.</strong> Then wait.</p>", ["<strong>Do this.</strong>", "Then wait."]),
        ("<p>It says &quot;No.&quot; Then it stops.</p>", ["It says &quot;No.&quot;", "Then it stops."]),
        ("<p>Call <code>a. Then</code> first.</p>", ["Call <code>a. Then</code> first."]),
        ('<p>See <a href="/x" title="One. Two">this</a>.</p>', ['See <a href="/x" title="One. Two">this</a>.']),
        ("<ol>\n<li>Open it</li>\n<li><p>Save<br/>Quit</p></li></ol>", ["Open it", "Save", "Quit"]),
        ("<p><del>Delete it all.</del> Keep it.</p><!-- <p>Hidden.</p> -->", ["Keep it."]),
        ('<p><a href="/x"><img src="a.png" alt="A. Picture"></a></p><hr>', []),
        ("<p>```</p><p>&gt; No quote</p>", ["&gt; No quote"]),
    ],
)
def test_prose_is_split_where_the_page_shows_an_end(body, sentences):
    assert units(body) == [("text", sentence) for sentence in sentences]


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("  if (a &lt; b)\n\n    go();", "code"),
        ("&lt;bean id=&quot;a&quot;&gt;\n&lt;/bean&gt;", "xml"),
        ("java.io.IOException: closed\n  at a.B.c(B.java:1)", "log"),
    ],
)
def test_pre_is_one_snippet_without_its_tags(code, kind):
    block = f'<pre class="lang-java"><code>{code}\n</code></pre>'
    assert units(f"<p>Look:</p>{block}\n<pre><code>{code}</code></pre>") == [("text", "Look:"), *[(kind, code)] * 2]


def test_quotes_and_headings_are_set_aside():
    parsed = parse("<h2>Fix</h2><blockquote><p>Old.</p><pre>old()</pre></blockquote><p>New.</p>", "html")
    assert parsed.quotes == ("Old. old()",)
    assert [(unit.text, unit.heading, unit.quote) for unit in parsed.units] == [("New.", "Fix", 0)]


def test_readable_text_has_backticks_for_code():
    assert readable("<em>Use</em> <code>List&lt;T&gt;</code> &amp; go") == "Use `List<T>` & go"


PARTS = (
    "<p> </p> <pre> </pre> <code> </code> <blockquote> </blockquote> <li> <s> </s> <!-- --> </b> &quot; < > & . It é 1."
)


@given(st.lists(st.sampled_from([*PARTS.split(), " ", "\n", "\r\n", "word"])).map("".join))
def test_any_tag_soup_gives_units_in_order_with_the_bodys_offsets(body):
    found = parse(body, "html").units
    assert len(masked(body)) == len(body)
    assert all(unit.text.strip() and unit.text == body[unit.start : unit.end] for unit in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert not any("<p>" in unit.text or "<pre>" in unit.text for unit in found)
