"""What all commands share, tried on real processes."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples" / "threads"
COMMANDS = [["summarize", EXAMPLES, "--method", "holirank"], ["run", "--once"], ["status"]]


@pytest.fixture
def bugbrief(tmp_path):
    (tmp_path / "bot.toml").write_text(
        f"[[tracker]]\nkind = 'folder'\nurl = '{EXAMPLES}'\nlookback = '3650d'\nmethod = 'holirank'"
    )

    def run(*arguments, stdout=subprocess.PIPE, **env):
        """The exit code, the output, and all that it says besides the log of a dry run that goes well."""
        command = [Path(sys.executable).with_name("bugbrief"), *arguments]
        result = subprocess.run(
            command, cwd=tmp_path, env=os.environ | env, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8"
        )
        return result.returncode, result.stdout, [line for line in result.stderr.splitlines() if "[info" not in line]

    return run


def test_it_tells_its_version(bugbrief):
    assert bugbrief("--version") == (0, f"bugbrief {version('bugbrief')}\n", [])


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_it_ends_in_silence_when_its_reader_has_gone(bugbrief, command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert bugbrief(*command, stdout=pipe) == (1, None, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_full_disk_gets_one_message(bugbrief, command):
    with Path("/dev/full").open("w") as full:
        code, _, [message] = bugbrief(*command, stdout=full)
    assert (code, "No space left" in message) == (1, True)


def test_a_dry_run_shows_any_character_whatever_the_encoding_of_the_pipe(bugbrief, tmp_path):
    (tmp_path / "t.json").write_text((EXAMPLES / "quillpad-2817.json").read_text().replace(" the ", " 這 "), "utf-8")
    (tmp_path / "bot.toml").write_text("[[tracker]]\nkind = 'folder'\nurl = '.'\nmethod = 'holirank'")
    code, output, errors = bugbrief("run", "--once", PYTHONIOENCODING="cp1252")
    assert (code, "這" in output, errors) == (0, True, [])
