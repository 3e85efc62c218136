"""What the docs of release 0.1.0 tell people to type, with local servers in place of the real ones."""

import io
import json
import lzma
import os
import re
import shlex
import shutil
import sys
import tomllib
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import pytest
import typer
import yaml

from bot.cli import app
from bot.config.settings import Policy, SummarySettings, TopLevel
from bot.run import service
from connectors.stackexchange import api as stackexchange
from tests.bot.harness import make_thread, on
from tests.connectors.bugzilla.test_export import export
from tests.connectors.conftest import TRACKERS
from tests.connectors.github.test_export import EXPORT
from tests.connectors.stackexchange.test_saved import REPLIES
from tests.servers.stackexchange import StackExchangeServer
from tests.upgrade.conftest import recorded

ROOT = Path(__file__).parents[2]
MANUAL = recorded("manual")
COMMANDS = typer.main.get_command(app).commands
EXAMPLE = "examples/threads/quillpad-2817.json"


def commands(pattern):
    return pytest.mark.parametrize("command", [each for each in MANUAL["commands"] if re.match(pattern, each)])


@pytest.fixture
def servers(tmp_path, monkeypatch, summarizer):
    """A local tracker of each kind, with its credentials at hand, and a folder that holds what the docs mention."""
    shutil.copytree(ROOT / "examples" / "threads", tmp_path / "examples" / "threads")
    shutil.copytree(ROOT / "examples" / "threads", tmp_path / "threads")
    files = {"12.json": json.dumps(EXPORT), "bug.xml": export(), "discussion.json": json.dumps(REPLIES)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "threads.jsonl.xz").write_bytes(lzma.compress(json.dumps(MANUAL["thread"]).encode()))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("summarizer.workers.Summarizer", lambda *_: summarizer)
    monkeypatch.setattr(service, "serve", lambda workers, *_: service.run_once(workers))
    with ExitStack() as stack:
        found = {kind: stack.enter_context(TRACKERS[kind]()) for kind in ("github", "bugzilla", "launchpad")}
        stack.callback((site := StackExchangeServer()).stop)
        monkeypatch.setattr(stackexchange, "ROOT", site.url)
        token = found["github"].token
        for name, value in {"GITHUB_TOKEN": token, **found["github"].env, **found["bugzilla"].env}.items():
            monkeypatch.setenv(name, value)
        yield found


def filled_in(command, servers):
    """The command's arguments, with its placeholders and real addresses replaced."""
    github, bugzilla, launchpad = servers.values()
    issue, bug, launchpad_bug = (each.link(each.load(make_thread())) for each in servers.values())
    for pattern, value in {
        r"(?<=summarize)(?= --|$)|(?<=summarize) SOURCE\.\.\.": f" {EXAMPLE}",
        r"https://github\.com/\w+/\w+/issues/\d+|(?<=summarize )URL|\[URL\]": issue,
        # The local server's name does not show that it is GitHub, so the path must.
        r"https://(?:github\.com|HOST)/OWNER/REPO|URL": f"{github.url}/{github.project}/issues",
        r"https://bugzilla\.mozilla\.org/[^']*": bug,
        r"https://HOST/buglist\.cgi\?product=NAME": f"{bugzilla.url}/buglist.cgi?product={bugzilla.project}",
        r"https://bugs\.launchpad\.net/nova/\S+": launchpad_bug,
        r"https://bugs\.launchpad\.net/PROJECT": f"{launchpad.url}/{launchpad.project}/+bugs",
        r"(?<=login launchpad)": f" --url {launchpad.url}",
        r"\[?PROJECT\]?": github.project,
        r"FILE|/var/lib/bugbrief/bot\.toml": "bot.toml",
        r"(?<=/questions/)NUMBER": "100",
        r"(?<=/a/)NUMBER": "102",
    }.items():
        command = re.sub(pattern, value, command)
    assert not re.search(r"https://(?!stackoverflow)", command)
    return shlex.split(command)[1:]


@commands(r"bugbrief (?!train|evaluate|summarize -$)")
def test_each_command_runs(cli, servers, monkeypatch, command):
    arguments = filled_in(command, servers)
    if arguments[0] != "init":
        Path("bot.toml").write_text(servers["github"].toml())
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n"))
    code, output = cli(*arguments)
    assert code == 0, output
    assert output


def test_an_export_can_be_piped_in(cli, servers):
    with Path("12.json").open() as file, os.fdopen(os.dup(0)) as stdin:
        os.dup2(file.fileno(), 0)
        try:
            code, output = cli("summarize", "-")
        finally:
            os.dup2(stdin.fileno(), 0)
    assert (code, EXPORT["title"] in output) == (0, True)


@commands("bugbrief (train|evaluate) ")
def test_each_command_that_needs_the_data_folder_is_still_understood(tmp_path, command):
    _, name, _, *options = shlex.split(command)
    assert str(tmp_path) in map(str, COMMANDS[name].make_context(name, [str(tmp_path), *options]).params.values())


@commands("python|pytest|make")
def test_each_benchmark_test_folder_and_make_target_is_still_there(command):
    match command.split():
        case ["python", "-m", module, *arguments]:
            source = (ROOT / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")
            options = [each for each in arguments if each.startswith("--")]
            assert [each for each in options if f'"{each}"' not in source] == []
        case ["pytest", *paths, "-k", _]:
            assert all((ROOT / path).exists() for path in paths)
        case ["make", target]:
            assert re.search(f"(?m)^{target}:", (ROOT / "Makefile").read_text())
        case _:
            pytest.fail("It is of no known kind.")


@pytest.mark.parametrize("config", MANUAL["configs"], ids=range(len(MANUAL["configs"])))
def test_each_config_runs(cli, servers, tmp_path, config):
    github, bugzilla, launchpad = servers.values()
    config += "" if "[[tracker]]" in config else '[[tracker]]\nkind = "folder"\nurl = "threads"\n'
    remote = [table for table in tomllib.loads(config)["tracker"] if table["kind"] in servers]
    reports = [servers[t["kind"]].load(make_thread(30), project) for t in remote for project in t["projects"]]
    shutil.copy(launchpad.credentials_file, tmp_path)
    if "app_id" in config:
        config = config.replace("123456", str(github.make_app(tmp_path)["app_id"]))
        github.installed = [each.project.partition("/")[0] for each in reports]
    for pattern, local in {
        r'(?<=^kind = "github")': f'\nurl = "{github.api}"\nseconds_between_writes = 0',
        r'(?<=^kind = "launchpad")': f'\nurl = "{launchpad.url}"',
        r"https://\w+\.example\.org": bugzilla.url,
        r"summary-bot@example\.org": bugzilla.account(bugzilla.bot),
    }.items():
        config = re.sub(pattern, local, config, flags=re.MULTILINE)
    Path("bot.toml").write_text(config, encoding="utf-8")
    code, output = cli("run", "--once", "--live")
    assert code == 0, output
    assert sum(len(each.writes) for each in servers.values()) == len(reports)
    assert remote or "Summary of" in "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.json"))


@pytest.mark.parametrize("program", MANUAL["programs"], ids=range(len(MANUAL["programs"])))
def test_each_python_example_runs(servers, tmp_path, monkeypatch, capsys, program):
    monkeypatch.setattr(sys, "argv", ["api.py"])
    exec(program, {"__name__": "__main__", "__file__": str(tmp_path / "examples" / "api.py")})
    assert "freezes" in capsys.readouterr().out + "".join(path.read_text("utf-8") for path in tmp_path.glob("*.html"))


@on("folder")
@pytest.mark.parametrize("comment", MANUAL["comments"])
def test_each_command_in_a_comment_is_taken(tracker, bot, report, comment):
    given = tracker.comment(report, "mia", comment.replace("N", "3"))
    bot.poll()
    # Whether a drop finds a line to take out depends on the summary. It holds either way.
    idle = "drop" in comment and "took nothing out" in bot.summary(report).body
    assert tracker.post(report, given).acknowledged != idle


def test_every_option_key_name_and_input_is_still_there():
    for name, options in MANUAL["options"].items():
        assert set(options) <= {option for parameter in COMMANDS[name].params for option in parameter.opts}
    assert set(MANUAL["keys"]) <= {*TopLevel.model_fields, *SummarySettings.model_fields, *Policy.model_fields}
    for package, names in MANUAL["names"].items():
        assert set(names) <= set(import_module(package).__all__)
    assert set(MANUAL["action"]) <= yaml.safe_load((ROOT / "action.yml").read_bytes())["inputs"].keys()
