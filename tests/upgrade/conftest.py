"""What release 0.1.0 stored and documented keeps working. `record.py` had it write the fixtures."""

import json
from pathlib import Path

from tests.bot.admin.conftest import cli  # noqa: F401
from tests.bot.conftest import bot, report, tracker, url  # noqa: F401
from tests.connectors.conftest import connect, connector  # noqa: F401

RELEASE = Path(__file__).with_name("0.1.0")


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_bytes())
