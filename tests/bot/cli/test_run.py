"""`bugbrief run` as a real process."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from tests.bot.harness import make_thread, on

ROOT = Path(__file__).parents[3]
RUN = [sys.executable, "-c", "from bot.cli import main; main()", "run", "--config"]


def run_once(config, **env):
    return subprocess.run([*RUN, config, "--once"], env=os.environ | env, capture_output=True, encoding="utf-8")


def assert_refused(result, code, words):
    assert (result.returncode, result.stdout) == (code, "")
    (message,) = result.stderr.splitlines()
    assert words in message


def test_the_root_config_prints_a_comment_for_each_example_and_changes_nothing():
    examples = {path: path.read_bytes() for path in (ROOT / "examples" / "threads").iterdir()}
    result = run_once(ROOT / "bot.toml")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("=== Would post") == len(examples)
    assert {path: path.read_bytes() for path in examples} == examples


@pytest.mark.parametrize(
    ("text", "words"), [(None, "No such file"), ("colour = 1", "`colour`: unknown key"), ("", "names no tracker")]
)
def test_a_bad_config_gets_one_message(tmp_path, text, words):
    if text is not None:
        (tmp_path / "bot.toml").write_text(text)
    assert_refused(run_once(tmp_path / "bot.toml"), 2, words)


@on("github", "bugzilla")
@pytest.mark.parametrize(("token", "code", "words"), [("", 2, "not set"), ("a-revoked-token", 1, "")])
def test_a_missing_or_bad_token_gets_one_message_that_does_not_show_it(tracker, bot, token, code, words):
    result = run_once(bot.write_config(), **dict.fromkeys(tracker.env, token))
    assert_refused(result, code, words)
    assert "a-revoked-token" not in result.stderr


@on("folder")
def test_a_model_that_cannot_be_loaded_gets_one_message(tracker, bot):
    tracker.load(make_thread())
    bot.keys["encoder"] = "no-such-encoder"
    assert_refused(run_once(bot.write_config()), 1, "no-such-encoder")


@on("folder")
def test_a_broken_thread_file_gets_one_message(tracker, bot):
    (tracker.folder / "half.json").write_text('{"id": ')
    assert_refused(run_once(bot.write_config()), 2, "half.json")


@on("github")
def test_an_idle_run_does_not_import_torch(tracker, bot, report):
    result = run_once(bot.path, PYTHONPROFILEIMPORTTIME="1", **tracker.env)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert {"github", "torch", "bugzilla", "launchpadlib"} & imported == {"github"}


@on("github")
def test_sigterm_lets_the_write_in_hand_finish(tracker, bot):
    for _ in range(2):
        tracker.load(make_thread())
    posting, signalled = Event(), Event()

    def hold_post(request):
        if request.method == "POST":
            posting.set()
            signalled.wait(60)

    tracker.chaos, bot.keys["post_when"] = hold_post, "always"
    command = [*RUN, bot.write_config()]
    with subprocess.Popen(command, env=os.environ | tracker.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not posting.wait(0.1):
                assert process.poll() is None, process.stderr.read()
            process.send_signal(signal.SIGTERM)
            assert any("stopping" in line for line in process.stderr)
            signalled.set()
            assert process.wait(60) == 0
        finally:
            process.kill()
    (write,) = tracker.writes
    assert bot.record(write.report).comment_id == write.comment
