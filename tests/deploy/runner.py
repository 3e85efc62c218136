"""Runs the steps of action.yml as GitHub's runner would, with a folder for its cache."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
MOST_IDLE_MEGABYTES = 150

_TOKEN = re.compile(r"'[^']*'|&&|\|\||[!=]=|[!(),]|[\w.-]+")
_OPERATORS = {"&&": "and", "||": "or", "!": "not"}
_FUNCTIONS = {
    "always": lambda: True,
    "contains": lambda text, part: part.lower() in text.lower(),
    "endsWith": lambda text, part: text.lower().endswith(part.lower()),
}


def evaluate(expression, context):
    """As much of GitHub's expressions as the Action and the example workflow use. What is missing is empty."""

    def python(token):
        if token in _FUNCTIONS or not token[0].isalpha():
            return _OPERATORS.get(token, token)
        return repr(reduce(lambda found, name: (found or {}).get(name, ""), token.split("."), context))

    return eval(" ".join(map(python, _TOKEN.findall(expression))), dict(_FUNCTIONS))


def _expand(text, context):
    return re.sub(r"\${{(.*?)}}", lambda found: str(evaluate(found[1], context)), str(text))


def _megabytes(folder):
    """Packages count even where they are only linked to. A virtual environment's own links do not."""
    follow = [*folder.glob("lib/*/site-packages/*")]
    sizes = subprocess.check_output(["du", "--bytes", "--total", "--dereference-args", folder, *follow], text=True)
    return int(sizes.splitlines()[-1].split()[0]) / 1e6


@dataclass
class Run:
    ok: bool = True
    log: str = ""
    restored: dict = field(default_factory=dict)
    """Megabytes, unpacked, by the name of the folder."""
    installed: list = field(default_factory=list)


class Runner:
    """Each call is one job on a new machine. Only the cache outlives it."""

    def __init__(self, folder, tracker, python, env=None):
        self.cache, self.temp, self.workspace = folder / "cache", folder / "temp", folder / "workspace"
        self.cache.mkdir()
        self.workspace.mkdir()
        self._python = python
        self._numbers = count(1)
        self._token = tracker.token
        self._env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | (env or {})
        self._env |= {"GITHUB_SERVER_URL": tracker.url, "GITHUB_REPOSITORY": tracker.project}
        self._env |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_OUTPUT": str(self.temp / "output")}
        self._env |= {"RUNNER_TEMP": str(self.temp), "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"}
        tracker.bot, tracker.tokens[tracker.token] = "github-actions[bot]", "installation"

    def __call__(self, event="schedule", **inputs):
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir()
        github = {"event_name": event, "token": self._token, "run_id": f"{next(self._numbers):06}", "run_attempt": 1}
        context = {"github": github, "runner": {"temp": str(self.temp)}, "env": self._env, "steps": {}}
        defaults = {name: _expand(each.get("default", ""), context) for name, each in ACTION["inputs"].items()}
        context["inputs"] = defaults | {name.replace("_", "-"): value for name, value in inputs.items()}
        assert context["inputs"].keys() == defaults.keys()
        run = Run()
        for step in ACTION["runs"]["steps"]:
            condition, result = step.get("if", "always()" * run.ok), {"outcome": "skipped"}
            if (run.ok or "always()" in condition) and evaluate(condition, context):
                result = {"outputs": self._take(step, context, run), "outcome": "success" if run.ok else "failure"}
            context["steps"][step.get("id")] = result
        present = (each.parent.name for each in sorted(self.temp.glob("bugbrief/*/pyvenv.cfg")))
        run.installed = [name for name in present if name not in run.restored]
        return run

    def _take(self, step, context, run):
        given = {name: _expand(value, context) for name, value in (step.get("with") or step.get("env", {})).items()}
        match step.get("uses", "").partition("@")[0]:
            case "":
                return self._shell(step["run"], given, run)
            case "actions/setup-python":
                return {"python-path": str(self._python)}
            case "actions/cache/restore":
                return self._restore(Path(given["path"]), given["key"], given.get("restore-keys"), run)
            case "actions/cache/save":
                assert context["github"]["event_name"] != "issue_comment"
                shutil.copytree(given["path"], self.cache / given["key"], symlinks=True)
                return {}
        raise NotImplementedError(step["uses"])

    def _shell(self, script, env, run):
        (output := self.temp / "output").write_text("")
        command = ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", script]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        result = subprocess.run(command, cwd=self.workspace, env=self._env | env, **pipes)
        run.log += result.stdout
        run.ok &= result.returncode == 0
        return dict(line.split("=", 1) for line in output.read_text().splitlines())

    def _restore(self, path, key, prefix, run):
        if found := sorted(self.cache.glob(key)) or (prefix and sorted(self.cache.glob(f"{prefix}*"))):
            shutil.copytree(found[-1], path, symlinks=True)
            run.restored[path.name] = _megabytes(path)
        return {"cache-hit": str((self.cache / key).exists()).lower(), "cache-primary-key": key}
