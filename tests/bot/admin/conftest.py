import logging
import os
import signal
from unittest import mock

import pytest
import structlog

from bot.cli import main
from tests.bot.harness import ScriptedEngine


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in this process and in `tmp_path`, with the predictable summarizer. Returns (exit, output)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr("bot.cli.session._engine", lambda *_: ScriptedEngine())

    def cli(*arguments, **env):
        monkeypatch.setattr("sys.argv", ["bugbrief", *map(str, arguments)])
        with mock.patch.dict(os.environ, env), pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, "".join(capsys.readouterr())

    yield cli
    structlog.reset_defaults()


@pytest.fixture
def admin(cli, tracker, bot):
    """The same, on the config and database of `bot`."""

    def admin(*arguments, **env):
        bot.restart()
        bot.write_config()
        return cli(*arguments, **tracker.env | env)

    return admin
