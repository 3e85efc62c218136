"""The command as users run it, with the real model and real SDKs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.cli import main, printing
from connectors.files import read_threads
from summarizer import limits
from tests.bot.render.examples import page_of
from tests.servers.bugzilla import BugzillaServer
from tests.servers.github import GitHubServer
from tests.servers.launchpad import LaunchpadServer

EXAMPLES = Path(__file__).parents[3] / "examples" / "threads"
EXAMPLE = EXAMPLES / "quillpad-2817.json"
[THREAD] = read_threads(EXAMPLE)


@pytest.fixture
def summarize(monkeypatch, capsys):
    """Runs the command, and gives its exit code, its output and its lines of complaint."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bugbrief", "summarize", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        output, errors = capsys.readouterr()
        assert "Traceback" not in errors
        return exit.value.code, output, errors.splitlines()

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def configured(tracker, folder, monkeypatch):
    for name, value in tracker.env.items():
        monkeypatch.setenv(name, value)
    (folder / "bot.toml").write_text(tracker.toml())
    return folder / "bot.toml"


def test_json_has_a_line_for_each_thread_of_a_folder_and_no_nulls(summarize):
    code, output, errors = summarize(EXAMPLES, "--format", "json")
    assert (code, errors) == (0, [])
    assert [record["id"] for record in records(output)] == sorted(path.stem for path in EXAMPLES.iterdir())
    assert all(record["items"] for record in records(output))
    assert all(None not in item.values() for record in records(output) for item in record["items"])


def test_a_long_job_reports_progress_apart_from_its_results(summarize, monkeypatch):
    monkeypatch.setattr(printing, "_SECONDS_BETWEEN_NOTES", -1)
    _, output, errors = summarize(EXAMPLE, EXAMPLE, "--format", "json")
    assert len(records(output)) == 2
    assert errors[-1] == "2 threads summarized"


def test_text_and_markdown_name_the_report_and_cite_it(summarize):
    _, text, _ = summarize(EXAMPLE)
    assert text.startswith(f"{THREAD.title}\n22 comments. Open.")
    assert "(description, comment 0)" in text
    page = page_of(summarize(EXAMPLE, "--format", "markdown")[1])
    assert page.findtext("h3") == THREAD.title
    assert THREAD.url in page.xpath("//li//a/@href")


def test_the_word_budget_comes_from_the_option_before_the_config(summarize, tmp_path):
    def words(*options):
        [record] = records(summarize(EXAMPLE, "--format", "json", "--config", tmp_path / "bot.toml", *options)[1])
        return sum(len(item["text"].split()) for item in record["items"])

    (tmp_path / "bot.toml").write_text("[summary]\nmax_words = 40")
    assert 0 < words() <= 40 < words("--words", 200) <= 200


def test_a_budget_that_holds_no_line_is_named_as_the_cause(summarize):
    code, output, [note] = summarize(EXAMPLE, "--words", 1, "--format", "json")
    assert (code, records(output)[0]["items"], "--words 1" in note) == (0, [], True)


def test_commands_and_earlier_summaries_are_not_summarized(summarize, tmp_path):
    _, before, _ = summarize(EXAMPLE, "--format", "markdown")
    record = json.loads(EXAMPLE.read_text())
    last = record["comments"][-1]
    record["comments"] += [last | {"number": 30, "body": "/summarize"}, last | {"number": 31, "body": before}]
    (tmp_path / "t.json").write_text(json.dumps(record))
    assert summarize(tmp_path / "t.json", "--format", "markdown")[1] == before


def test_bad_sources_are_named_while_the_others_are_summarized(summarize, tmp_path):
    record = json.loads(EXAMPLE.read_text())
    huge = record | {"id": "huge", "comments": [record["comments"][0] | {"body": "x" * (limits.MAX_COMMENT_CHARS + 1)}]}
    (tmp_path / "t.jsonl").write_text(f"{{\n{json.dumps(huge)}\n{json.dumps(record | {'id': 'good'})}")
    code, output, errors = summarize(tmp_path / "absent.json", tmp_path / "t.jsonl", EXAMPLE, "--format", "json")
    assert code == 2
    assert [record["id"] for record in records(output)] == ["good", THREAD.id]
    for error, cause in zip(errors, ["absent.json: No such file", "thread huge", "line 1 is not"], strict=True):
        assert cause in error


@pytest.mark.parametrize(
    ("arguments", "expected_code", "cause"),
    [
        (["absent.json"], 2, "Cannot read absent.json: No such file"),
        (["broken.json"], 2, "broken.json is not valid JSON"),
        (["empty"], 2, "holds no .json"),
        ([""], 2, "A source is empty"),
        (["ftp://127.0.0.1/1"], 2, "is not the address of a GitHub issue"),
        ([EXAMPLE, "--config", "bot.toml"], 2, "did you mean `max_words`?"),
        ([EXAMPLE, "--encoder", "empty"], 1, "Cannot load the model"),
    ],
    ids=["missing file", "broken JSON", "empty folder", "unset variable", "other URL", "unknown key", "no model"],
)
def test_a_failure_gives_one_clear_message(summarize, tmp_path, monkeypatch, arguments, expected_code, cause):
    monkeypatch.chdir(tmp_path)
    Path("broken.json").write_text('{"id": ')
    Path("bot.toml").write_text("[summary]\nmax_word = 90")
    Path("empty").mkdir()
    code, output, [error] = summarize(*arguments)
    assert (code, output) == (expected_code, "")
    assert cause in error


@pytest.mark.parametrize("server", [GitHubServer, BugzillaServer, LaunchpadServer])
def test_a_url_is_read_with_or_without_a_config_and_nothing_is_written(summarize, server, tmp_path, monkeypatch):
    with server() as tracker:
        url = tracker.link(tracker.load(THREAD))
        config = configured(tracker, tmp_path, monkeypatch)
        for options in ([url], [f"{url}/#top", "--config", config]):
            code, output, errors = summarize(*options)
            assert (code, errors) == (0, [])
            assert output.startswith(f"{THREAD.title}\n22 comments")
        assert not tracker.writes


def test_a_token_goes_only_to_its_own_server(summarize, tmp_path, monkeypatch):
    with GitHubServer() as ours, GitHubServer() as other:
        monkeypatch.setenv("GITHUB_TOKEN", ours.token)
        urls = [tracker.link(tracker.load(THREAD)) for tracker in (ours, other)]
        code, output, _ = summarize(*urls, "--format", "json", "--config", configured(ours, tmp_path, monkeypatch))
        assert (code, len(records(output))) == (0, 2)
        assert all(ours.token in request.headers["Authorization"] for request in ours.requests)
        assert {request.headers["Authorization"] for request in other.requests} == {None}


def test_a_bad_token_gives_one_message_that_does_not_show_it(summarize, tmp_path, monkeypatch):
    with GitHubServer() as tracker:
        tracker.tokens.clear()
        url = tracker.link(tracker.load(THREAD))
        code, _, [error] = summarize(url, "--config", configured(tracker, tmp_path, monkeypatch))
    assert code == 1
    assert "token" in error.lower()
    assert tracker.token not in error


def test_bad_input_from_a_pipe_is_refused_before_torch_is_imported():
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("bugbrief"), "summarize", "-"]
    result = subprocess.run(command, input="[1]", capture_output=True, text=True)
    assert result.returncode == 2
    assert "item 1 is not a thread" in result.stderr
    assert "torch" not in result.stderr
