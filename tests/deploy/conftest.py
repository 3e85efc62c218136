import os
import subprocess
import sys
from pathlib import Path

import pytest

from summarizer.thread import Thread
from tests.bot.conftest import tracker  # noqa: F401

ROOT = Path(__file__).parents[2]


@pytest.fixture
def report(tracker):  # noqa: F811
    thread = Thread.model_validate_json((ROOT / "examples" / "threads" / "harbormaster-2061442.json").read_bytes())
    # Without the workaround, whose line adds risk, the reader is sure by a wide margin on any CPU.
    kept = [*thread.comments[:12], *thread.comments[16:]]
    comments = tuple(comment.model_copy(update={"number": at}) for at, comment in enumerate(kept))
    return tracker.load(thread.model_copy(update={"state": "open", "resolution": None, "comments": comments}))


@pytest.fixture
def shell(tmp_path):
    """Runs a script that must succeed in an empty folder. BUGBRIEF_BIN names another install to try."""
    path = os.pathsep.join([os.environ.get("BUGBRIEF_BIN", str(Path(sys.executable).parent)), os.environ["PATH"]])

    def shell(script, **env):
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        options = {"cwd": tmp_path, "input": "\n", "capture_output": True, "encoding": "utf-8"}
        result = subprocess.run(command, env=os.environ | {"PATH": path} | env, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return shell
