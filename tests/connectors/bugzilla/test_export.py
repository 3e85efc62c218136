"""Reading the XML of show_bug.cgi."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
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
STRAYS = ["\udceb", "\udcc3", "\udcf0\udc9f", "\x00", "\x1b", "\ufffe", "&#27;", "&#x1B;", "&#8;"]
# More errors than libxml2 logs.
NOISY = BUG.replace("It hangs", "It\udceb" + "\x1b" * 120 + " hangs")


def export(bugs=BUG, doctype=""):
    return f'<?xml version="1.0"?>{doctype}\n<bugzilla urlbase="https://a.org/bugs/">{bugs}</bugzilla>'


def read(text, encoding="utf-8"):
    """The threads, if all can be read. A lone surrogate, such as U+DCEB, stands for a stray byte, such as EB."""
    found = list(threads_from_xml(text.encode(encoding, "surrogateescape")))
    for each in found:
        if isinstance(each, InputError):
            raise each
    return found


def test_a_bug_is_read_without_private_comments_or_addresses():
    (thread,) = read(export())
    first, last = thread.comments
    assert (thread.id, thread.title) == ("text-editor-12", "Hang & crash")
    assert (thread.state, thread.resolution) == ("closed", "FIXED")
    assert (first.author, first.known_as, first.body, first.id) == ("ana", "Ana Müller", "It hangs\nat <save>.", "70")
    assert (last.number, last.role, last.url) == (2, "contributor", "https://a.org/bugs/show_bug.cgi?id=12#c2")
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


@pytest.mark.parametrize("bug", [BUG, NOISY], ids=["clean", "noisy"])
@pytest.mark.parametrize("external", [True, False])
def test_entities_are_refused_and_not_expanded(tmp_path, external, bug):
    (tmp_path / "text").write_text("dirigible")
    value = f'SYSTEM "{(tmp_path / "text").as_uri()}"' if external else '"dirigible"'
    with pytest.raises(InputError, match="entities") as caught:
        read(export(bug.replace("Fixed.", "&e;"), f"<!DOCTYPE bugzilla [<!ENTITY e {value}>]>"))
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


@pytest.mark.parametrize(("groups", "restricted"), [("", False), ('<group id="3">security</group>', True)])
@pytest.mark.parametrize("bug", [BUG, NOISY], ids=["clean", "noisy"])
def test_a_bug_in_a_group_is_restricted(bug, groups, restricted):
    (thread,) = read(export(bug.replace("<resolution>", f"{groups}<resolution>")))
    assert thread.restricted is restricted


def test_an_archived_bug_needs_no_bugzilla_element():
    assert read(BUG) == read(f"<bugzilla>{BUG}</bugzilla>")


@pytest.mark.parametrize("stray", STRAYS, ids=ascii)
@pytest.mark.parametrize("start", ["", "\ufeff", '<?xml version="1.0" encoding="UTF-8"?>'], ids=ascii)
def test_the_text_around_a_stray_byte_is_kept(start, stray):
    text = f"a{stray}b é 日本 &lt;&amp;lt;&gt; &quot;&apos; &#64;{stray}"
    (thread,) = read(start + BUG.replace("Hang", text).replace("Ana", f"Zo{stray}").replace("Fixed.", text))
    first, last = thread.comments
    assert re.fullmatch("a.{0,2}b é 日本 <&lt;> \"' @.{0,2}", last.body)
    assert re.fullmatch("Zo.{0,2} Müller", first.known_as)
    assert (thread.title, first.body) == (f"{last.body} & crash", "It hangs\nat <save>.")


def test_colour_codes_stay_whole():
    (thread,) = read(export(BUG.replace("Fixed.", "It \x1b[31mfailed&#27;[0m.")))
    assert thread.comments[-1].body == "It \x1b[31mfailed\x1b[0m."


@pytest.mark.parametrize(("declared", "name"), [("", "Ana M\ufffdller"), (' encoding="ISO-8859-1"', "Ana Müller")])
def test_latin_1_is_read_only_where_it_is_declared(declared, name):
    (thread,) = read(export().replace('"1.0"', f'"1.0"{declared}'), "iso-8859-1")
    assert thread.comments[0].known_as == name


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "windows-1252"])
def test_a_control_character_is_passed_over_in_other_encodings(encoding):
    text = export().replace('"1.0"', f'"1.0" encoding="{encoding}"').replace("Hang", "Ha\x08ng")
    assert read(text, encoding) == read(export())


@pytest.mark.parametrize(
    "text",
    [
        export(BUG.replace("Fixed.", "<![CDATA[Not \x1b fixed.]]>")),
        export(BUG.replace("Fixed.", "Fixed \udc81 or not.")).replace('"1.0"', '"1.0" encoding="windows-1252"'),
        export(NOISY.replace("Fixed.", "Fixed &#xD800;")),
        export(NOISY.replace("Fixed.", "Fixed by R&D")),
    ],
    ids=["cdata", "undecodable", "surrogate", "ampersand"],
)
def test_a_file_is_refused_if_recovery_would_lose_text(text):
    with pytest.raises(InputError, match="not valid XML"):
        read(text)


@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from([*STRAYS, "é", "&lt;", "\x1b" * 120]), max_size=4), st.booleans())
@example([], False)
@example(["\udceb", "\x1b" * 120], False)
@example(["\udceb", "\x1b" * 120], True)
def test_a_file_cut_off_anywhere_gives_no_thread(pieces, bare):
    bug = BUG.replace("hangs", "".join(pieces))
    content = (bug if bare else export(bug + BUG)).encode(errors="surrogateescape")
    assert next(threads_from_xml(content)).comments
    for cut in range(len(content)):
        with pytest.raises(InputError):
            next(threads_from_xml(content[:cut]))


@pytest.mark.parametrize("junk", ["", "\udceb", "\x00", "\x1b", "&#0;", "&#27;", "<", '"'], ids=ascii)
def test_recovery_neither_shows_a_private_comment_nor_merges_two(junk):
    text = export(NOISY)
    damaged = [text[:at] + junk + text[at:] for at in range(len(text))]
    damaged += [text[: tag.start()] + junk + text[tag.end() :] for tag in re.finditer("<[^>]*>", text)]
    for each in damaged:
        with suppress(InputError):
            (thread,) = read(each)
            assert "zepp" not in thread.model_dump_json()
            assert {comment.id for comment in thread.comments} <= {"70", "72"}
            assert not any("save" in comment.body and "Fixed" in comment.body for comment in thread.comments)


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        ('<bug error="NotPermitted"><bug_id>5</bug_id></bug>', "bug 5 is restricted"),
        ('<bug error="NotFound"><bug_id>5</bug_id></bug>', "bug 5 does not exist"),
        ("<bug><bug_id>5</bug_id></bug>", "bug 5 lacks"),
        ("<bug/>", "the bug in position 2 lacks"),
        (BUG.replace(">12<", ">5<").replace("2024-03-03", "2024\udceb"), "bug 5 has a comment"),
    ],
    ids=["restricted", "missing", "empty", "unnumbered", "garbled"],
)
def test_an_unreadable_bug_costs_no_other(bad, fault):
    first, error, last = threads_from_xml(export(BUG + bad + BUG).encode(errors="surrogateescape"))
    assert [first] == [last] == read(export())
    assert str(error).startswith(fault)


def test_a_real_export_is_read(data):
    (thread,) = threads_from_xml((data / "samples" / "bugzilla-show_bug.xml").read_bytes())
    assert [comment.number for comment in thread.comments] == list(range(22))
    assert (thread.resolution, thread.comments[0].created) == ("FIXED", datetime(2006, 3, 3, 4, 35, 15, tzinfo=UTC))
    assert all(comment.known_as and comment.body for comment in thread.comments)


def attachment(number, attacher="ben", flag="", **marks):
    marks = " ".join(f'{name}="{value}"' for name, value in ({"ispatch": 1, "isprivate": 0} | marks).items())
    return f"""<attachment {marks}><attachid>{number}</attachid><date>2024-03-0{number} 09:00:00 +0000</date>
    <desc>Patch</desc><attacher>{attacher}@example.org</attacher>{flag}</attachment>"""


def test_an_export_tells_its_milestone_its_public_patches_and_when_it_was_resolved():
    review = '<flag name="review" id="1" status="+" setter="ben@example.org"/>'
    more = [
        "<target_milestone>2.4</target_milestone><cf_last_resolved>2024-03-09 09:00:00</cf_last_resolved>",
        *(attachment(1, isobsolete=1), attachment(2, isprivate=1), attachment(3, ispatch=0)),
        *(attachment(4, "eve"), attachment(5, "eve", review), "<attachment ispatch='1'><date>?</date></attachment>"),
    ]
    (thread,) = read(export(BUG.replace("</bug>", "".join(more) + "</bug>")))
    assert [(e.kind, e.created.day, e.actor, e.role, e.ref) for e in thread.events] == [
        ("fix_linked", 1, "ben", "contributor", "attachment 1"),
        ("fix_dropped", 1, None, None, "attachment 1"),
        ("fix_linked", 4, "eve", None, "attachment 4"),
        ("fix_linked", 5, "eve", "maintainer", "attachment 5"),
        ("closed", 9, None, None, None),
    ]
    assert (thread.milestone, thread.events[0].url) == ("2.4", "https://a.org/bugs/attachment.cgi?id=1")


@pytest.mark.parametrize(("groups", "ref"), [("", "bug 7"), ("<group>security</group>", None)])
def test_a_duplicate_names_its_original_unless_the_file_shows_that_to_be_restricted(groups, ref):
    duplicate = BUG.replace("FIXED</resolution>", "DUPLICATE</resolution><dup_id>7</dup_id>")
    thread, _ = read(export(duplicate + BUG.replace("12</bug_id>", f"7</bug_id>{groups}")))
    assert [(event.kind, event.ref) for event in thread.events] == [("duplicate", ref)]
