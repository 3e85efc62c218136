"""Reading the XML of show_bug.cgi."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.bugzilla.export import threads_from_xml
from summarizer.errors import InputError

BUG = """<bug><bug_id>12</bug_id><product>Text Editor</product><short_desc>Hang &amp; crash</short_desc>
<resolution>FIXED</resolution><assigned_to name="Ben">ben@example.org</assigned_to>
<long_desc isprivate="0"><commentid>70</commentid><comment_count>0</comment_count>
  <who name="Ana Müller">ana@example.org</who><bug_when>2024-03-01 04:00:00 -0500</bug_when>
  <thetext>It hangs
at &lt;save&gt;.</thetext></long_desc>
<long_desc isprivate="1"><commentid>71</commentid><comment_count>1</comment_count>
  <who>cho@example.org</who><bug_when>2024-03-02 09:00:00 +0000</bug_when><thetext>zeppelin</thetext></long_desc>
<long_desc isprivate="0"><commentid>72</commentid><comment_count>2</comment_count>
  <who>ben@example.org</who><bug_when>2024-03-03 09:00:00 +0000</bug_when><thetext>Fixed.</thetext></long_desc>
</bug>"""


def export(bugs=BUG, doctype=""):
    return f'<?xml version="1.0"?>{doctype}\n<bugzilla urlbase="https://a.org/bugs/">{bugs}</bugzilla>'


def read(text, encoding="utf-8"):
    return threads_from_xml(text.encode(encoding))


def test_a_bug_is_read_without_private_comments_or_addresses():
    (thread,) = read(export())
    first, last = thread.comments
    assert (thread.id, thread.title) == ("text-editor-12", "Hang & crash")
    assert (thread.state, thread.resolution) == ("closed", "FIXED")
    assert (first.author, first.name, first.body, first.id) == ("ana", "Ana Müller", "It hangs\nat <save>.", "70")
    assert (last.number, last.role, last.url) == (2, "maintainer", "https://a.org/bugs/show_bug.cgi?id=12#c2")
    assert "@" not in thread.model_dump_json()


@pytest.mark.parametrize("when", ["04:00:00 -0500", "04:00 EST", "01:00:00 PST", "09:00:00", "09:00:00 UTC"])
def test_times_are_in_utc(when):
    (thread,) = read(export().replace("04:00:00 -0500", when))
    assert thread.comments[0].created == datetime(2024, 3, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize("declared", ['"1.0"', '"1.0" encoding="UTF-8"'])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_gives_the_same_thread(encoding, declared):
    assert read(export().replace('"1.0"', declared).replace("\n", "\r\n"), encoding) == read(export())


def test_several_bugs_and_leading_blank_lines_are_read():
    threads = read("\n\n" + export(BUG + BUG.replace(">12<", ">13<").replace("FIXED", "")))
    assert [(thread.id, thread.state) for thread in threads] == [
        ("text-editor-12", "closed"),
        ("text-editor-13", "open"),
    ]


def test_comments_saved_newest_first_are_put_in_order():
    head, *comments = BUG.removesuffix("</bug>").split("<long_desc ")
    assert read(export("<long_desc ".join([head, *reversed(comments)]) + "</bug>")) == read(export())


def test_the_dtd_is_not_loaded(tmp_path):
    (tmp_path / "bugzilla.dtd").write_text("This would not parse.")
    assert read(export(doctype=f'<!DOCTYPE bugzilla SYSTEM "{(tmp_path / "bugzilla.dtd").as_uri()}">')) == read(
        export()
    )


@pytest.mark.parametrize("external", [True, False])
def test_entities_are_refused_and_not_expanded(tmp_path, external):
    (tmp_path / "text").write_text("dirigible")
    value = f'SYSTEM "{(tmp_path / "text").as_uri()}"' if external else '"dirigible"'
    with pytest.raises(InputError, match="entities") as caught:
        read(export(BUG.replace("Fixed.", "&e;"), f"<!DOCTYPE bugzilla [<!ENTITY e {value}>]>"))
    assert "dirigible" not in str(caught.value)


@pytest.mark.parametrize("depth", [1, 6])
def test_nested_entities_in_an_attribute_are_refused(depth):
    nested = "".join('<!ENTITY e{} "{}">'.format(level + 1, f"&e{level};" * 10) for level in range(depth))
    doctype = f'<!DOCTYPE bugzilla [<!ENTITY e0 "ha">{nested}]>'
    with pytest.raises(InputError, match="entit"):
        read(export(BUG.replace("Ana Müller", f"&e{depth};"), doctype))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid XML"),
        (export()[:400], "not valid XML"),
        ("<html><body/></html>", "no Bugzilla bug"),
        (export('<bug error="NotPermitted"><bug_id>5</bug_id></bug>'), "bug 5 is restricted"),
        (export("<bug><bug_id>5</bug_id></bug>"), "lacks"),
        (export().replace("2024-03-03", "yesterday"), "bug 12 has a comment"),
        (export().replace("count>2<", "count>0<"), "repeated"),
    ],
)
def test_bad_input_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.integers(0, len(export())), st.integers(0, 12), st.text('<>/&"=-9²: \nZ', max_size=12))
def test_a_damaged_file_gives_threads_or_an_input_error(start, length, junk):
    with suppress(InputError):
        assert read(export()[:start] + junk + export()[start + length :])


def test_a_real_export_is_read(data):
    (thread,) = threads_from_xml((data / "samples" / "bugzilla-show_bug.xml").read_bytes())
    assert [comment.number for comment in thread.comments] == list(range(22))
    assert (thread.resolution, thread.comments[0].created) == ("FIXED", datetime(2006, 3, 3, 4, 35, 15, tzinfo=UTC))
    assert all(comment.name and comment.body for comment in thread.comments)
