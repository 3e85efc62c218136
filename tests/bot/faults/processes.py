"""`bugbrief run` as real processes, with the scripted engine so that one starts in no time."""

import multiprocessing
import os
import sys
import time
from datetime import timedelta
from unittest import mock

from bot.cli import main
from bot.decide import policy
from tests.bot.harness import ScriptedEngine

# Each process is forked from one that has done the imports, so a kill at a random moment meets the bot's own code.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        "apscheduler.schedulers.background",
        "connectors.bugzilla.connector",
        "connectors.github.connector",
        "connectors.launchpad.connector",
    ]
)


def start(config, env, settle=policy.SETTLE):
    """Returns the running process. Its standard error is added to bot.log, beside the config."""
    process = _CONTEXT.Process(target=_run, args=(config, env, settle.total_seconds()), daemon=True)
    process.start()
    return process


def wait_until(condition, processes, seconds):
    """Returns whether the condition came to hold in time. No process may end meanwhile."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        assert [each.exitcode for each in processes] == [None] * len(processes), "a process ended by itself"
        time.sleep(0.2)
    return met


def _run(config, env, settle):
    os.environ.update(env)
    sys.argv = ["bugbrief", "run", "--config", str(config)]
    sys.stderr = config.with_suffix(".log").open("a", buffering=1)
    policy.SETTLE = timedelta(seconds=settle)
    with mock.patch("summarizer.engine.Summarizer", lambda *_: ScriptedEngine()):
        main()
