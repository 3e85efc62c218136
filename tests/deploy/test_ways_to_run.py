"""The Action, cron and systemd, as far as they can be tried without GitHub's runners or a booted system."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.bot.harness import on

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "deploy"
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"needs {program}")


@needs("actionlint")
def test_actionlint_passes_the_workflow_and_the_actions_own_steps(tmp_path, shell):
    workflows = tmp_path / ".github" / "workflows"
    workflows.mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path)
    # Only of a local action does it check the inputs, and only in a workflow does it check steps.
    example = (EXAMPLES / "workflow.yml").read_text()
    (workflows / "example.yml").write_text(example.replace("YOUR-ACCOUNT/bugbrief@COMMIT", "./"))
    called = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(json.dumps({"on": called, "jobs": {"action": job}}, indent=1))
    assert shell("git init -q && actionlint") == ""


@on("github")
def test_the_action_keeps_one_comment_when_its_cache_is_old_or_lost(tracker, report, shell, tmp_path):
    (step,) = (each for each in ACTION["runs"]["steps"] if each.get("id") == "run")
    tracker.bot, tracker.tokens[tracker.token] = "github-actions[bot]", "installation"
    env = {"LIVE": "true", "CONFIG": "", "GITHUB_TOKEN": tracker.token, "GH_ENTERPRISE_TOKEN": tracker.token}
    env["LOGIN"] = tracker.bot
    assert env.keys() == step["env"].keys()
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_SERVER_URL": tracker.url, "GITHUB_REPOSITORY": tracker.project}
    # The encoder stays where this machine has it.
    runner["HF_HOME"] = shell("python -c 'from huggingface_hub import constants; print(constants.HF_HOME)'").strip()
    state, saved = tmp_path / "bugbrief" / "state", tmp_path / "saved"

    def run():
        tracker.writes.clear()
        shell(step["run"], **env, **runner)
        return [write.kind for write in tracker.writes]

    tracker.update(report, locked=True)
    assert run() == []
    shutil.copytree(state, saved)
    tracker.update(report, locked=False)
    assert run() == ["post"]

    shutil.rmtree(state)
    saved.rename(state)
    assert run() == []

    shutil.rmtree(state)
    tracker.comment(report, "ana", "/summarize help")
    assert run() == ["edit", "react"]
    assert len(tracker.bot_comments(report)) == 1


@on("github")
def test_the_cron_line_is_silent_until_a_run_fails(tracker, shell, tmp_path):
    command = (EXAMPLES / "crontab").read_text().splitlines()[-1].split(maxsplit=6)[-1]
    command = command.replace("/var/lib/bugbrief", str(tmp_path))
    (tmp_path / "bot.toml").write_text("dry_run = false\n" + tracker.toml())
    (tmp_path / "tokens.env").write_text(f"LOCAL_GITHUB_TOKEN={tracker.token}\n")
    assert (shell(command), bool(tracker.requests)) == ("", True)
    tracker.tokens.clear()
    assert "401" in shell(command)


@needs("systemd-analyze")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "bugbrief.service"
    unit.write_text((EXAMPLES / unit.name).read_text().replace("/opt/bugbrief/bin", str(Path(sys.executable).parent)))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (result.returncode, [line for line in result.stderr.splitlines() if "bugbrief" in line]) == (0, [])
