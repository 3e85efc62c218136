"""All of the Action's steps, on the local GitHub. `benchmarks/action.py` takes them with the real pip."""

import shutil
import sys

import pytest
import yaml
from huggingface_hub.constants import HF_HOME

from tests.bot.harness import Bot, make_thread, on
from tests.deploy.runner import MOST_IDLE_MEGABYTES, ROOT, Runner, evaluate

pytestmark = on("github")

PYTHON = """#!/bin/sh
case ":$LD_LIBRARY_PATH:" in *":{home}/lib:"*) ;; *) echo "libpython: cannot open shared object file"; exit 127;; esac
if [ "$2 $3" = "-m pip" ]; then shift 3; exec '{real}' '{root}/tests/deploy/borrowing.py' "$@"; fi
exec '{real}' "$@"
"""


@pytest.fixture
def action(tracker, tmp_path):
    """A self-hosted runner, whose Python cannot start unless it is shown its own library."""
    python = tmp_path / "tools" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(PYTHON.format(home=tmp_path / "tools", real=sys.executable, root=ROOT))
    python.chmod(0o755)
    tracker.advance(hours=-2)
    # The encoder stays where this machine has it.
    return Runner(tmp_path, tracker, python, {"HF_HOME": HF_HOME})


def writes(tracker, run):
    assert run.ok, run.log
    kinds = [write.kind for write in tracker.writes]
    tracker.writes.clear()
    return kinds


def test_with_a_language_model_it_installs_no_torch_and_keeps_one_comment(tracker, action, endpoint):
    def run(*event):
        keys = {"llm_url": endpoint.url, "llm_model": "local", "llm_token": "sk-local", "llm_options": "{ seed = 7 }"}
        return action(*event, live="true", **keys)

    cold = run()
    assert (writes(tracker, cold), cold.restored, cold.installed) == ([], {}, ["light"])

    report = tracker.load(make_thread())
    tracker.comment(report, "ana", "/summarize")
    first = run()
    assert (writes(tracker, first), first.installed) == (["post", "react"], ["llm"])
    assert list(action.temp.glob("bugbrief/*/lib/*/site-packages/torch*")) == []
    assert (endpoint.requests[0].headers["Authorization"], endpoint.requests[0].json()["seed"]) == (
        "Bearer sk-local",
        7,
    )
    assert b"sk-local" not in b"".join(
        each.read_bytes() for each in action.cache.glob("bugbrief-state-*/*.*") if each.is_file()
    )

    # It reads the thread and its own comment, which takes no reader.
    idle = run()
    assert (writes(tracker, idle), list(idle.restored), idle.installed) == ([], ["light", "state"], [])
    assert "summaries  1" in idle.log

    for state in action.cache.glob("bugbrief-state-*"):
        shutil.rmtree(state)
    tracker.advance(minutes=1)
    tracker.comment(report, "ana", "/summarize help")
    warm = run("issue_comment")
    assert (writes(tracker, warm), list(warm.restored), warm.installed) == (["edit", "react"], ["light", "llm"], [])
    assert len(tracker.bot_comments(report)) == 1


def test_by_default_it_shows_the_built_in_reader_s_summary_and_posts_nothing(tracker, action, report):
    tracker.comment(report, "ana", "/summarize")
    (action.workspace / "bot").mkdir()
    (action.workspace / "bot" / "__init__.py").write_text("raise SystemExit('The workspace was imported.')")
    run = action()
    assert (writes(tracker, run), run.installed) == ([], ["builtin", "light"])
    before, _, after = run.log.partition("Would post on")
    assert f"::{before.rpartition('::stop-commands::')[2].split()[0]}::" in after


def test_an_idle_run_restores_little(tracker, action):
    action(live="true")
    idle = action(live="true")
    package = sum(
        path.stat().st_size for name in ("bot", "connectors", "summarizer") for path in (ROOT / name).rglob("*")
    )
    assert (writes(tracker, idle), idle.installed) == ([], [])
    assert 50 < sum(idle.restored.values()) + package / 1e6 < MOST_IDLE_MEGABYTES


def test_a_mistake_fails_the_job_in_one_line_and_brings_in_no_reader(tracker, action, endpoint):
    (action.workspace / "bot.toml").write_text(tracker.toml() + endpoint.toml())
    llm = {"llm_url": endpoint.url, "llm_model": "local"}
    for inputs, words in [
        ({"llm_token": "sk-local"}, "needs both of the inputs llm-url and llm-model"),
        (llm | {"llm_context": "8k"}, "The input llm-context"),
        (llm | {"config": "bot.toml"}, "The config has an [llm] table"),
        ({"token": "revoked"}, "401"),
    ]:
        run = action(**inputs)
        assert (run.ok, words in run.log, "Traceback" in run.log) == (False, True, False), run.log
        assert {*run.installed, *run.restored} <= {"light", "state"}


def test_a_command_starts_the_workflow_and_the_bot_s_own_comment_does_not(tracker, tmp_path):
    def starts(body, kind="User"):
        event = {"issue": {}, "comment": {"body": body, "user": {"type": kind}}}
        return bool(evaluate(condition, {"github": {"event_name": "issue_comment", "event": event}}))

    condition = yaml.safe_load((ROOT / "examples/deploy/workflow.yml").read_bytes())["jobs"]["summarize"]["if"]
    bot, report = Bot(tracker, tmp_path), tracker.load(make_thread())
    bot.poll()
    bot.restart()
    summary = bot.summary(report).body
    quoted = "".join(f"> {line}\n" for line in summary.splitlines())
    assert [starts(each) for each in ("/summarize", "/sumarize", f"{quoted}\n/summarize drop")] == [True] * 3
    assert [starts(summary), starts("Same here."), starts("/summarize", "Bot")] == [False] * 3
