"""`summarize --since` and `digest` as users run them, with the real SDKs."""

import json
import logging
import os
import sys
from datetime import timedelta
from threading import Event
from unittest import mock

import pytest
import structlog

from bot.cli import backlog, main, printing
from connectors.base import Quota
from connectors.github.connector import GitHubConnector
from tests.bot.harness import make_thread, on, remote
from tests.summarizer.brief.test_overturned import FAILED, as_instructed
from tests.summarizer.test_digest import CAUSE, FIX, REMARK, STILL, WORKS, after, report
from tests.summarizer.threads import EXAMPLES


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, endpoint):
    """Gives the exit code, the output and the errors. The language model reads, unless `llm` is off."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(*arguments, llm=True):
        reader = ["--llm-url", endpoint.url, "--llm-model", "m"] * llm
        monkeypatch.setattr(sys, "argv", ["bugbrief", *map(str, arguments), *reader])
        with pytest.raises(SystemExit) as exit:
            main()
        output, errors = capsys.readouterr()
        assert "Traceback" not in errors, errors
        return exit.value.code, output, errors

    yield run
    structlog.reset_defaults()


@pytest.fixture
def saved(tmp_path):
    def saved(*threads):
        named = (each.model_copy(update={"id": f"t{at}"}) for at, each in enumerate(threads))
        (tmp_path / "threads.jsonl").write_text("\n".join(each.model_dump_json() for each in named), "utf-8")
        return "threads.jsonl"

    return saved


@pytest.fixture
def configured(tracker, tmp_path):
    (tmp_path / "bot.toml").write_text("dry_run = false\n" + tracker.toml())
    with mock.patch.dict(os.environ, tracker.env):
        yield tracker


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("output", ["text", "markdown"])
def test_since_shows_the_news_with_the_problem_and_nothing_old(run, saved, output):
    file = saved(report(FIX, CAUSE, WORKS, closed_after=3))
    code, text, _ = run("summarize", file, "--since", after(2).isoformat(), "--format", output)
    assert code == 0
    assert all(part in text for part in ("hangs on every save", "News since 1 Mar 2024", "Outcome", "stops the hang"))
    assert "never released" not in text


@pytest.mark.parametrize("output", ["text", "markdown", "json"])
def test_since_shows_advice_that_has_left_the_summary_for_being_refuted(run, saved, endpoint, output):
    endpoint.model, options = as_instructed, (saved(report(FIX, FAILED)), "--format", output)
    assert "nofsync" not in run("summarize", *options)[1]
    text = run("summarize", *options, "--since", after(1).isoformat())[1]
    assert ("nofsync" in text, "it did not help" in text) == (True, True)


def test_no_news_is_said_plainly_and_is_sure_only_if_nothing_was_said(run, saved):
    file = saved(report(CAUSE, REMARK, ("cy", "+1")))
    assert "No sure news since 1 Mar 2024" in run("summarize", file, "--since", after(1).isoformat())[1]
    assert "Nothing new since 1 Mar 2024." in run("summarize", file, "--since", after(2).isoformat())[1]
    [record] = records(run("summarize", file, "--since", "7d", "--format", "json")[1])
    assert (record["items"], record["news"]["found"], record["news"]["comments"]) == ([], False, [])


def test_both_commands_count_the_comments_of_a_new_report_alike(run, saved):
    file, since = saved(report(CAUSE, ("cy", "+1"), (*REMARK, {"bot": True}), REMARK)), after(-1).isoformat()
    assert "from 3 new comments" in run("summarize", file, "--since", since)[1]
    [row] = records(run("digest", file, "--since", since, "--min-comments", 1, "--format", "json")[1])
    assert (row["comments"], row["news"]["comments"], row["news"]["read_on"]) == (3, [1, 2, 4], 0)


@pytest.mark.parametrize("site", ["git.example.org", "github.com"])
def test_read_on_is_a_link_to_the_first_new_comment_that_says_something(run, saved, tmp_path, site):
    file = tmp_path / saved(report(CAUSE, ("cy", "+1"), REMARK))
    file.write_text(file.read_text().replace("git.example.org", site))
    url, options = f"https://{site}/acme/editor/issues/7#issuecomment-903", (file, "--since", after(1).isoformat())
    assert f"Read on from [comment 3]({url})\n" in run("summarize", *options, "--format", "markdown")[1]
    assert f"Read on from {url}\n" in run("summarize", *options)[1]


@pytest.mark.parametrize("command", ["summarize", "digest"])
@pytest.mark.parametrize("since", ["", "soon", "2024", "03/04/2024", "2024-13-01", "2999-01-01"])
def test_a_date_that_is_unclear_or_in_the_future_is_refused(run, saved, command, since):
    code, output, errors = run(command, saved(report()), "--since", since)
    assert (code, output) == (2, "")
    assert errors.startswith("bugbrief: --since: ")


def test_rows_come_by_group_with_the_problem_the_outcome_and_the_marked_fix(run, saved):
    file = saved(report(FIX, closed_after=1), report(CAUSE), report(FIX, STILL, closed_after=1), report(FIX, WORKS))
    rows = records(run("digest", file, "--min-comments", 1, "--format", "json")[1])
    assert [(row["id"], row["group"]) for row in rows] == [
        ("t3", "confirmed_fix"),
        ("t2", "disputed"),
        ("t1", "cause"),
        ("t0", "settled"),
    ]
    assert (rows[0]["fix"]["confirmed_by"], rows[1]["objection"]["text"]) == ([2], STILL[1])
    text = run("digest", file, "--min-comments", 1)[1]
    assert "== Closed, but disputed since (1) ==" in text
    assert "✓ “Yes to 1.1, that stops the hang here.”" in text


def test_short_unchanged_and_restricted_reports_are_counted_and_never_read(run, saved, endpoint):
    private = report(FIX, WORKS, REMARK).model_copy(update={"restricted": True, "title": "Secret hole"})
    file = saved(report(), report(FIX, WORKS), private)
    code, text, _ = run("digest", file, "--min-comments", 2, "--since", after(2).isoformat())
    assert (code, endpoint.requests) == (0, [])
    assert text.split("\n\n") == [
        "No long reports changed since 1 Mar 2024",
        "Left out: 1 too short (see --min-comments), 1 unchanged, 1 restricted (see --include-restricted).\n",
    ]
    code, _, errors = run("digest", saved(private), "--min-comments", 2, "--include-restricted")
    assert (code, endpoint.requests) == (2, [])
    assert "send_restricted" in errors


def test_the_built_in_reader_denies_no_fix_that_it_may_overlook_and_lists_restricted_reports_if_asked(run, saved):
    german = report(("ben", "Bei mir hilft es, die Synchronisierung in den Einstellungen ganz abzuschalten. " * 9))
    file = saved(german.model_copy(update={"restricted": True}), *EXAMPLES)
    code, output, _ = run("digest", file, "--min-comments", 1, "--include-restricted", "--format", "json", llm=False)
    rows = {row["id"]: row for row in records(output)}
    assert (code, len(rows), rows["t0"]["restricted"]) == (0, 1 + len(EXAMPLES), True)
    assert rows["t0"]["group"] not in ("nothing", "cause")


@pytest.mark.parametrize("command", [["digest", "--min-comments", 1], ["summarize"], ["summarize", "--since", "7d"]])
def test_a_title_stays_text_and_gives_no_secret_away(run, saved, command):
    titles = ["@ana [x](https://evil.example) <img src=x> \x1b[31m", f"token ghp_{'aB3x' * 9}"]
    file = saved(*(report(CAUSE).model_copy(update={"title": title}) for title in titles))
    for output in ("text", "json", "markdown"):
        text = run(*command, file, "--format", output)[1]
        assert "ghp_" not in text
        assert "\x1b" not in text
    assert " <img" not in text
    assert " [x](" not in text
    assert " @ana " not in text


def test_a_bad_source_or_ctrl_c_leaves_the_other_rows_and_says_that_some_are_missing(run, saved, monkeypatch):
    file = saved(report(CAUSE), report(REMARK))
    code, text, errors = run("digest", "absent.json", file, "--min-comments", 1)
    assert (code, text.startswith("2 long reports"), "absent.json" in errors) == (2, True, True)
    assert "Not every report could be read." in text
    first = backlog.row_of
    monkeypatch.setattr(backlog, "row_of", mock.Mock(wraps=first, side_effect=[mock.DEFAULT, KeyboardInterrupt]))
    code, text, _ = run("digest", file, "--min-comments", 1)
    assert (code, text.startswith("1 long report\n"), "Not every report" in text) == (130, True, True)


def test_without_a_source_or_a_config_it_says_what_to_give(run):
    code, _, errors = run("digest")
    assert (code, "bugbrief init URL" in errors) == (2, True)


@remote
def test_the_configured_projects_are_read_with_progress_and_nothing_is_written(run, configured, tmp_path, monkeypatch):
    monkeypatch.setattr(printing, "_SECONDS_BETWEEN_NOTES", -1)
    first, *_ = map(configured.load, (make_thread(), make_thread(state="closed"), make_thread(3)))
    code, output, errors = run("digest", "--format", "json")
    assert code == 0, errors
    assert [row["state"] for row in records(output)] == ["open", "closed"]
    assert " reports read" in errors
    configured.restrict(first)
    _, output, errors = run("digest", "--format", "json")
    assert "open" not in [row["state"] for row in records(output)]
    assert " restricted (see" in errors
    assert (configured.writes, list(tmp_path.glob("*.db"))) == ([], [])


def test_a_broken_file_in_a_configured_folder_is_named(run, saved, tmp_path):
    (tmp_path / "bot.toml").write_text('[[tracker]]\nkind = "folder"\nurl = "."')
    (tmp_path / "broken.json").write_text("{")
    saved(make_thread())
    code, text, errors = run("digest")
    assert (code, text.startswith("1 long report"), "broken.json" in errors) == (2, True, True)


@on("github")
def test_it_waits_for_a_new_quota_before_it_takes_the_bots_share(run, configured, monkeypatch):
    configured.load(make_thread())
    quota, waits = Quota(900, 5000, configured.now + timedelta(days=9999)), []
    monkeypatch.setattr(GitHubConnector, "quota", lambda *_: quota)
    stop = mock.Mock(Event, wait=waits.append)
    monkeypatch.setattr(backlog, "Event", lambda: stop)
    code, text, errors = run("digest")
    assert (code, text.startswith("1 long report"), max(waits)) == (0, True, 3600)
    assert "quota" in errors


@on("github")
def test_a_tracker_that_keeps_to_the_built_in_reader_sends_nothing(run, tracker, endpoint, tmp_path):
    tracker.load(make_thread())
    (tmp_path / "bot.toml").write_text(f'[llm]\nurl = "{endpoint.url}"\nmodel = "m"\n{tracker.toml(reader="builtin")}')
    with mock.patch.dict(os.environ, tracker.env):
        code, text, _ = run("digest", llm=False)
    assert (code, text.startswith("1 long report"), endpoint.requests) == (0, True, [])
