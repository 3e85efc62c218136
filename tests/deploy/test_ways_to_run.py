"""The Action, cron and systemd, as far as they can be tried without GitHub's runners or a booted system."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bot.harness import on
from tests.deploy.runner import ACTION, ROOT

EXAMPLES = ROOT / "examples" / "deploy"


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"needs {program}")


@needs("actionlint")
@needs("shellcheck")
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
    assert shell(f"cd '{ROOT}' && shellcheck action/install action/run") == ""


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
