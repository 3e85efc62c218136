import json
import os
import time
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors import registry
from connectors.base import ReportId
from connectors.errors import AccessError, GoneError, RefusedError, UnavailableError
from connectors.files import read_threads
from connectors.folder import contents, rewriting
from connectors.folder.settings import FolderSettings
from summarizer.errors import InputError
from tests.connectors.threads import make_thread

A_JSON = ReportId("threads", "a.json")


def record(name="a", **more):
    return make_thread(id=name).model_dump(mode="json", exclude_defaults=True) | more


def save(path, *records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def poll(connector, cursor=None):
    changes = connector.changes("threads", cursor, datetime.now(UTC) - timedelta(days=7), 0)
    return [change.report.number for change in changes.reports], changes.cursor


@pytest.fixture
def connector(tmp_path):
    return registry.connect(FolderSettings(url=tmp_path))


@pytest.fixture
def someone_saves(monkeypatch):
    """Runs a function each time that the connector has a new version of a file ready, but not yet in place."""
    return lambda action: monkeypatch.setattr(rewriting.os, "fsync", lambda descriptor: action())


def test_kind_and_url_are_enough_and_the_path_starts_at_the_config(tmp_path):
    settings = FolderSettings.model_validate({"kind": "folder", "url": "bugs"}, context={"folder": tmp_path})
    assert (settings.address, settings.projects) == (str(tmp_path / "bugs"), ("threads",))
    with pytest.raises(InputError, match=r"no folder at .*bugs"):
        registry.connect(settings)


def test_each_thread_of_each_thread_file_is_a_report(tmp_path, connector):
    save(tmp_path / "a.json", record())
    save(tmp_path / "copy.JSON", record())
    save(tmp_path / "list.json", [record("a"), record("b")])
    save(tmp_path / "many.jsonl", record("a"), record("x/y"))
    for other in ("notes.txt", ".a.json", "a.json~"):
        save(tmp_path / other, record())
    (tmp_path / "old.json").mkdir()
    names, _ = poll(connector)
    assert names == ["a.json", "copy.JSON", "list.json/a", "list.json/b", "many.jsonl/a", "many.jsonl/x/y"]
    for name in names:
        comment = connector.post(ReportId("threads", name), name)
        assert [(own.id, own.body) for own in connector.read(ReportId("threads", name)).own] == [(comment, name)]


def test_an_old_file_that_was_just_moved_in_is_active(tmp_path, connector):
    os.utime(save(tmp_path / "a.json", record()), (0, 0))
    assert poll(connector)[0] == ["a.json"]


def test_only_the_changed_line_is_listed(tmp_path, connector):
    save(tmp_path / "many.jsonl", record("a"), record("b"))
    _, cursor = poll(connector)
    save(tmp_path / "many.jsonl", record("b", title="New"), record("a"))
    assert poll(connector, cursor)[0] == ["many.jsonl/b"]


def test_a_settled_file_is_parsed_once_until_it_changes(tmp_path, connector, monkeypatch):
    path = save(tmp_path / "many.jsonl", *(record(str(number)) for number in range(5)))
    later, opened, read_records = time.time() + 60, [], contents.read_records
    monkeypatch.setattr(contents.time, "time", lambda: later)
    monkeypatch.setattr(contents, "read_records", lambda path: opened.append(path) or read_records(path))
    names, cursor = poll(connector)
    assert [connector.read(ReportId("threads", name)).thread.id for name in names] == list("01234")
    assert (poll(connector, cursor)[0], opened) == ([], [path])
    save(path, record("new"))
    assert poll(connector, cursor)[0] == ["many.jsonl/new"]


def test_bad_files_and_lines_are_named_at_each_poll_and_cost_no_other_thread(tmp_path, connector):
    (tmp_path / "broken.json").write_text('{"id": ')
    (tmp_path / "dangling.json").symlink_to("nowhere")
    lines = [json.dumps(record("a")), "{oops", json.dumps(record("a")), '{"tracker": 1}', json.dumps(record("b"))]
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    names, cursor = poll(connector)
    faults = connector.changes("threads", cursor, datetime.now(UTC), 0).faults
    assert names == ["many.jsonl/a", "many.jsonl/b"]
    expected = ["dangling.json", "broken.json", "line 2", "line 3 repeats", "line 4"]
    assert all(part in fault for part, fault in zip(expected, faults, strict=True))
    connector.post(ReportId("threads", "many.jsonl/b"), "Summary")
    assert (tmp_path / "many.jsonl").read_text().split("\n")[:4] == lines[:4]
    save(tmp_path / "broken.json", record())
    assert "broken.json" in poll(connector, cursor)[0]


def test_a_half_saved_file_is_waited_for_and_a_removed_thread_is_gone(tmp_path, connector):
    path = tmp_path / "a.json"
    path.write_text('{"id": ')
    for call in (lambda: connector.read(A_JSON), lambda: connector.post(A_JSON, "Summary")):
        with pytest.raises(UnavailableError, match=r"a\.json is not valid JSON"):
            call()
    assert path.read_text() == '{"id": '
    save(tmp_path / "many.jsonl", record("a"))
    with pytest.raises(GoneError):
        connector.read(ReportId("threads", "many.jsonl/b"))


def test_a_missing_folder_does_not_mean_that_its_threads_were_deleted(tmp_path, connector):
    tmp_path.rmdir()
    with pytest.raises(AccessError, match="Cannot read the folder"):
        poll(connector)
    with pytest.raises(UnavailableError):
        connector.read(A_JSON)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(("suffix", "indent"), [(".json", 2), (".json", "\t"), (".json", None), (".jsonl", None)])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_post_that_is_withdrawn_leaves_the_file_as_it_was(tmp_path, connector, encoding, suffix, indent, newline):
    thread = record(title="Größe \u2028 変更", priority={"unknown": [1, 2.5]})
    thread["comments"][1]["mood"] = "cross"
    text = json.dumps(thread, indent=indent, ensure_ascii=False) + "\n"
    if suffix == ".jsonl":
        text = f"\n{json.dumps(record('b'), separators=(',', ':'))}\n  \n{text}"
    path = tmp_path / f"a{suffix}"
    path.write_bytes(original := text.replace("\n", newline).encode(encoding))
    report = ReportId("threads", "a.json" if suffix == ".json" else "a.jsonl/a")
    comment = connector.post(report, "Summary ✓\nof it")
    last = list(read_threads(path))[-1].comments[-1]
    assert (last.number, last.author, last.bot, last.body) == (4, "bugbrief", True, "Summary ✓\nof it")
    connector.withdraw(report, comment)
    assert path.read_bytes() == original


@given(st.text(st.characters()), st.booleans())
def test_any_text_survives_a_rewrite_and_stays_on_its_line(text, lines):
    data = rewriting.with_record(b'{"body": ""}\n', 0, {"body": text}, lines=lines)
    assert json.loads(data.decode()) == json.loads(json.dumps({"body": text}))
    assert len(data.splitlines()) == 1


def test_a_link_stays_a_link_and_the_mode_is_kept(tmp_path, connector):
    target = save(tmp_path / "real.txt", record())
    target.chmod(0o640)
    (tmp_path / "a.json").symlink_to(target)
    connector.post(A_JSON, "Summary")
    assert (tmp_path / "a.json").is_symlink()
    assert (target.stat().st_mode & 0o777, "Summary" in target.read_text()) == (0o640, True)


def test_a_change_made_during_a_write_is_kept(tmp_path, connector, someone_saves):
    path = save(tmp_path / "a.json", record())
    titles = iter(["Retitled"])
    someone_saves(lambda: [save(path, record(title=title)) for title in titles])
    connector.post(A_JSON, "Summary")
    found = connector.read(A_JSON)
    assert (found.thread.title, len(found.own)) == ("Retitled", 1)


def test_a_write_waits_for_the_lock_and_clears_a_killed_writers_draft(tmp_path, connector, monkeypatch):
    path = save(tmp_path / "a.json", record())
    monkeypatch.setattr(rewriting, "_LOCK_SECONDS", 0)
    (tmp_path / ".bugbrief.tmp").write_text('{"id": ')
    with rewriting.locked(path), pytest.raises(UnavailableError, match="holds the lock"):
        connector.post(A_JSON, "Summary")
    connector.post(A_JSON, "Summary")
    assert (len(connector.read(A_JSON).own), list(tmp_path.glob("*.tmp"))) == (1, [])


def test_a_file_that_never_rests_is_left_alone(tmp_path, connector, someone_saves):
    path = save(tmp_path / "a.json", record())
    someone_saves(lambda: path.write_text(path.read_text() + "\n"))
    with pytest.raises(UnavailableError, match="keeps changing"):
        connector.post(A_JSON, "Summary")
    assert (connector.read(A_JSON).own, list(tmp_path.glob("*.tmp"))) == ((), [])


def test_a_full_disk_harms_no_file(tmp_path, connector, someone_saves):
    def fill():
        raise OSError(28, "No space left on device")

    original = save(tmp_path / "a.json", record()).read_bytes()
    someone_saves(fill)
    with pytest.raises(UnavailableError, match="No space left"):
        connector.post(A_JSON, "Summary")
    assert [path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".lock"] == [original]


def test_a_comment_without_an_id_goes_by_its_number_and_roles_make_maintainers(tmp_path, connector):
    thread = record()
    thread["comments"][2] |= {"author": "Dee", "role": "maintainer", "reactions": {"+1": 2}}
    save(tmp_path / "a.json", thread)
    connector.acknowledge(A_JSON, "2")
    found = connector.read(A_JSON)
    assert (found.thread.comments[2].id, found.thread.comments[2].reactions) == ("2", {"+1": 2, "eyes": 1})
    assert found.assignees == {"dee"}


def test_an_export_is_read_but_not_written_to(tmp_path, connector):
    save(tmp_path / "a.json", {"title": "Hang", "body": "It hangs.", "comments": []})
    assert "export" in connector.read(A_JSON).unwritable
    with pytest.raises(RefusedError, match="export"):
        connector.post(A_JSON, "Summary")


def test_a_write_keeps_events_as_the_file_has_them(connector, tmp_path):
    events = [{"kind": "Closed", "created": "1 May 2024 08:00", "ref": "#7", "note": "ours"}, {"kind": "labeled"}]
    ended = {"events": events, "milestone": {"title": "2.4"}, "tasks": [{"target": "acme", "status": "Invalid"}]}
    path = save(tmp_path / "a.json", record(**ended))
    connector.post(A_JSON, "Summary")
    assert ended.items() <= json.loads(path.read_bytes()).items()
    thread = connector.read(A_JSON).thread
    assert ([event.ref for event in thread.events], thread.milestone, len(thread.tasks)) == (["#7"], "2.4", 1)
