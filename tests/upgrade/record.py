"""Has release 0.1.0 write the fixtures of these tests. The imports are that release's, so give it a checkout:

PYTHONPATH=CHECKOUT pg_virtualenv -t python tests/upgrade/record.py tests/upgrade/0.1.0
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
import yaml
from connectors.kinds import KINDS

import bot
import summarizer
from bot.cli import app
from tests.connectors.conftest import TRACKERS
from tests.connectors.threads import LONG_AGO, Poller, make_thread

RELEASE = Path(bot.__file__).parents[1]
POSTS = [
    ("ana", "The editor freezes every time I save a file on a network share."),
    ("mia", "The freeze happens because the write lock is never released when fsync times out."),
    ("ben", "As a workaround, turn off fsync in the settings."),
    ("ana", "@ben That works, thanks. The freeze is gone."),
]


def comment(thread, author, body, created):
    number = max((each["number"] for each in thread["comments"]), default=-1) + 1
    fields = {"number": number, "author": author, "created": f"{created:%Y-%m-%dT%H:%M:%SZ}", "body": body}
    role = {"role": "maintainer"} if author == "mia" else {}
    thread["comments"].append(fields | role | {"url": f"{thread['url']}#c{number}"})


def new_thread(name, posts=POSTS, start=LONG_AGO):
    url = f"https://bugs.example.org/{name}"
    thread = {"id": name, "tracker": "github", "url": url, "title": "Freeze on save", "state": "open", "comments": []}
    for at, (author, body) in enumerate(posts):
        comment(thread, author, body, start + timedelta(seconds=at))
    return thread


def live_through(home, database):
    """Three live runs, between which people act. Each thread is named for how it ends up."""
    (folder := home / "threads").mkdir()
    config = f'dry_run = false\ndatabase = "{database}"\n[policy]\nmin_comments = 3\n'
    (home / "bot.toml").write_text(config + '[[tracker]]\nkind = "folder"\nurl = "threads"\n')
    shutil.copy(RELEASE / "examples" / "threads" / "quillpad-2817.json", folder / "standing.json")
    file, now = folder / "others.jsonl", datetime.now(UTC)

    def run(threads):
        file.write_text("".join(json.dumps(each) + "\n" for each in threads.values()))
        command = [sys.executable, "-c", "from bot.cli import main; main()", "run", "--once"]
        subprocess.run(command, cwd=home, check=True)
        return {each["id"]: each for each in map(json.loads, file.read_text().splitlines())}

    threads = run({name: new_thread(name) for name in ("deleted", "off", "dropped", "optout", "purged")})
    del threads["deleted"]["comments"][-1], threads["purged"]["comments"][2]
    comment(threads["off"], "ana", "/summarize off", now)
    comment(threads["dropped"], "mia", "/summarize drop 2", now)
    comment(threads["optout"], "ben", "/summarize optout", now)
    threads |= {"short": new_thread("short", POSTS[:2]), "waiting": new_thread("waiting", start=now)}
    run(run(threads))


def record_state(out, kind):
    with TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        if kind == "sqlite":
            live_through(home, "sqlite:///bugbrief.db")
            dump = "\n".join(sqlite3.connect(home / "bugbrief.db").iterdump()) + "\n"
        else:
            live_through(home, "postgresql://")
            dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", "--no-privileges"], text=True)
            # Comments, psql's own commands and the dumping session's settings are no part of the data.
            dump = re.sub(r"(?m)^(?:(?:--|\\|SET |SELECT pg_catalog\.set_config).*)?\n", "", dump)
        shutil.copytree(home / "threads", out / kind / "threads", ignore=shutil.ignore_patterns(".*"))
        (out / kind / "database.sql").write_text(dump.replace(str(home), "HOME_FOLDER"))


def cursors():
    """Each remote tracker's cursor, just after a poll that listed one report."""
    for name in ("github", "bugzilla", "launchpad"):
        with TRACKERS[name]() as tracker:
            tracker.set_time(LONG_AGO + timedelta(days=1))
            tracker.load(make_thread())
            tracker.advance(minutes=1)
            os.environ.update(tracker.env)
            poll = Poller(tracker, KINDS[name].model_validate(tracker.table()).connect())
            poll()
            yield name, poll.cursor


def manual():
    """What the docs tell people to type."""
    text = "\n".join(path.read_text() for path in [RELEASE / "README.md", *sorted(RELEASE.glob("docs/*.md"))])
    blocks = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text)
    scripts = "\n".join(code for language, code in blocks if language in ("", "sh", "console"))
    lines = [line.partition("  #")[0].strip() for line in scripts.replace("\\\n", "").splitlines()]
    lines += re.findall(r"`(bugbrief [^`]+)`", text)
    commands = typer.main.get_command(app).commands
    ours = rf"\b(?:bugbrief (?:{'|'.join(commands)}|--version)\b|python -m benchmarks|pytest |^make )[^>]*"
    sample = (RELEASE / "bot.toml").read_text()
    return {
        "commands": sorted({found[0].strip() for line in lines if (found := re.search(ours, line))}),
        "options": {
            name: [each for one in command.params for each in one.opts if each.startswith("-")]
            for name, command in commands.items()
        },
        "comments": sorted(
            set(re.findall(r"`(/summarize(?: [^`]*)?)`", (RELEASE / "docs" / "commands.md").read_text()))
        ),
        "configs": [code for language, code in blocks if language == "toml"]
        + [sample, re.sub(r"(?m)^# (?=\w+ = |\[\[)", "", sample)],
        "keys": sorted(
            set(re.findall(r"(?m)^\| `(\w+)` \|.*\|.*\|$", (RELEASE / "docs" / "configuration.md").read_text()))
        ),
        "programs": [code for language, code in blocks if language == "python"]
        + [(RELEASE / "examples" / "api.py").read_text()],
        "thread": next(json.loads(code) for language, code in blocks if language == "json" and '"comments"' in code),
        "names": {package.__name__: sorted(package.__all__) for package in (bot, summarizer)},
        "action": sorted(yaml.safe_load((RELEASE / "action.yml").read_bytes())["inputs"]),
    }


if __name__ == "__main__":
    out = Path(sys.argv[1])
    for kind in ("sqlite", "postgresql"):
        record_state(out, kind)
    for name, value in {"cursors": dict(cursors()), "manual": manual()}.items():
        (out / f"{name}.json").write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n")
