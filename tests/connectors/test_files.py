import json
import lzma
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors import files
from connectors.files import read_threads
from summarizer.errors import InputError
from summarizer.thread import Thread


def record(name="one", **changes):
    comment = {"number": 0, "author": "zoë", "created": "2024-02-01T09:30:00Z", "url": "", "body": "Ça\u2028plante 💥"}
    thread = {"id": name, "tracker": "github", "url": "", "title": "Crash", "state": "open"}
    return thread | {"comments": [comment | changes]}


def line(name="one", **changes):
    return json.dumps(record(name, **changes), ensure_ascii=False)


def read(folder, name, content):
    """The threads in a file, and the complaint that follows them."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    threads = []
    try:
        for thread in read_threads(path):
            threads.append(thread)
    except InputError as error:
        return threads, str(error).replace(f"{folder}/", "")
    return threads, None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "T.JSONL", "t.json.xz", "t.jsonl.xz"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, end, name):
    rows = (
        ["", line("one"), "  ", line("two")] if "jsonl" in name.lower() else ["[", line("one"), ",", line("two"), "]"]
    )
    content = end.join(rows).encode(encoding)
    expected = [Thread.model_validate(record("one")), Thread.model_validate(record("two"))]
    assert read(tmp_path, name, lzma.compress(content, preset=0) if "xz" in name else content) == (expected, None)


@pytest.mark.parametrize("content", ["{0}\n{1}\n", "\ufeff{0}\r\n\r\n{1}", "[{0},\n{1}\n]"])
def test_a_pipe_holds_a_list_or_one_thread_a_line(tmp_path, content):
    threads, complaint = read(tmp_path, "stdin", content.format(line("one"), line("two")))
    assert ([thread.id for thread in threads], complaint) == (["one", "two"], None)


def test_bad_bugs_are_named_and_cost_no_other_thread(tmp_path):
    comment = "<long_desc><bug_when>2024-03-01 09:00</bug_when><thetext>It hangs.</thetext></long_desc>"
    good = f"<bug><bug_id>99</bug_id><short_desc>Hang</short_desc>{comment}</bug>"
    bad = "".join(f'<bug error="NotFound"><bug_id>{number}</bug_id></bug>' for number in range(1, 24))
    threads, complaint = read(tmp_path, "t.xml", f"<bugzilla>{bad}{good}</bugzilla>")
    assert [thread.id for thread in threads] == ["99"]
    assert complaint.splitlines() == [
        *(f"t.xml: bug {number} does not exist." for number in range(1, 21)),
        "t.xml has 3 more faults.",
    ]


def test_bad_lines_are_named_and_cost_no_other_thread(tmp_path):
    rows = [line("one").encode(), b'{"id": ', line("latin", body="é").encode("latin-1"), b"7", line("two").encode()]
    threads, complaint = read(tmp_path, "t.jsonl", b"\n".join(rows))
    assert [thread.id for thread in threads] == ["one", "two"]
    assert complaint.splitlines() == [
        "t.jsonl, line 2 is not valid JSON: Expecting value at column 7.",
        "t.jsonl, line 3 is not UTF-8, UTF-16 or UTF-32 text. Save the file as UTF-8.",
        "t.jsonl, line 4 is not a thread: expected a JSON object with a title and comments.",
    ]


def test_a_flood_of_bad_lines_is_cut_short(tmp_path):
    _, complaint = read(tmp_path, "t.jsonl", "no\n" * 1020)
    assert complaint.splitlines()[20:] == ["t.jsonl has 1,000 more faults."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.json", " \n", "t.json is empty"),
        ("t.json", "[]", "t.json holds no thread"),
        ("t.jsonl", "\n", "t.jsonl holds no thread"),
        ("t.json", '{\n"id": 1,\n}', "at line 3, column 1"),
        ("t.json", f"{line()}\n{line()}", "must be named .jsonl"),
        ("t.json", line(body="é").encode("cp1252"), "Save the file as UTF-8"),
        ("t.jsonl", json.dumps([record()], indent=1), "several lines must be named .json."),
        ("t.json", "[" * 100_000, "nested too deeply"),
        ("t.json", f"[{line(body=7)}]", "t.json, item 1 is not a thread: comments[0].body"),
        ("t.json", '{"id": "one", "tracker": "github"}', "url is missing (and 3 more)"),
        ("t.jsonl.xz", line(), "not a whole xz file"),
        ("t.jsonl.xz", lzma.compress(line().encode())[:60], "not a whole xz file"),
        ("t.xml", "<bugzilla>", "t.xml: "),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_is_refused_with_the_cause(tmp_path, name, content, cause):
    threads, complaint = read(tmp_path, name, content)
    assert not threads
    assert cause in complaint


@pytest.mark.parametrize("name", ["t.json.xz", "t.jsonl.xz"])
def test_the_size_limit_counts_what_a_file_unpacks_to(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_RECORD_SIZE", 1000)
    assert "larger than the limit" in read(tmp_path, name, lzma.compress(line(body="x" * 5000).encode()))[1]


def test_the_output_of_gh_is_read(tmp_path):
    export = {
        "title": "Crash",
        "body": "It crashes.",
        "comments": [{"body": "Same.", "createdAt": "2024-02-01T09:30Z"}],
    }
    [thread], _ = read(tmp_path, "issue.json", json.dumps(export))
    assert [comment.body for comment in thread.comments] == ["It crashes.", "Same."]


def test_keywords_are_read_in_any_case_and_ids_may_be_numbers(tmp_path):
    typed = record(7, role="Maintainer", id=12) | {"tracker": " Bugzilla", "state": "OPEN"}
    [thread], _ = read(tmp_path, "t.json", json.dumps(typed))
    assert (thread.id, thread.markup, thread.state) == ("7", "plain", "open")
    assert (thread.comments[0].id, thread.comments[0].role) == ("12", "maintainer")


def test_half_an_emoji_becomes_a_character_that_can_be_printed(tmp_path):
    [thread], _ = read(tmp_path, "t.json", json.dumps(record(body="Cut \ud83d")))
    assert thread.comments[0].body == "Cut \ufffd"


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-02-13 09:30",
        " 2024-02-13T11:30:00+02:00 ",
        "2024-02-13 09:30:00 UTC",
        "2024-02-13 04:30:00 -0500",
        "2024/02/13 09:30",
        "20240213T093000Z",
        "Tue, 13 Feb 2024 09:30:00 GMT",
        "Tue Feb 13 2024 10:30:00 GMT+0100 (Central European Standard Time)",
        "February 13, 2024 9:30 AM",
        "13.02.2024 09:30",
        "2/13/2024 9:30:00 AM",
        "/Date(1707816600000)/",
        "1707816600",
        1707816600,
        1707816600000,
    ],
)
def test_a_date_is_read_however_it_is_spelled(tmp_path, spelling):
    [thread], _ = read(tmp_path, "t.json", line(created=spelling))
    assert thread.comments[0].created == datetime(2024, 2, 13, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("01/02/2024", "more than one way"),
        ("Feb 13", "more than one way"),
        ("2024-02-13 09:30 IST", "time zone 'IST'"),
        ("yesterday", "is not a date"),
        ("0001-01-01T00:00:00+05:00", "out of range"),
    ],
)
def test_a_doubtful_date_is_refused_rather_than_guessed(tmp_path, spelling, cause):
    _, complaint = read(tmp_path, "t.json", line(created=spelling))
    assert "comments[0].created" in complaint
    assert cause in complaint


@given(st.integers(0, len(line())), st.binary(max_size=6), st.integers(0, 9))
def test_damage_to_one_line_never_loses_the_one_before(tmp_path_factory, start, noise, length):
    good = line().encode()
    damaged = good[:start] + noise + good[start + length :]
    threads, _ = read(tmp_path_factory.getbasetemp(), "damaged.jsonl", good + b"\n" + damaged)
    assert threads[0] == Thread.model_validate(record())
