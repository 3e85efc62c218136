"""The whole bot on a local tracker and that tracker's clock, with a summarizer that tests can predict."""

import os
from collections import deque
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from threading import Event
from unittest import mock

import pytest
from sqlalchemy import select

from bot.admin.review import Review
from bot.cli.session import engine_for
from bot.config.load import load_config
from bot.run.service import open_workers
from bot.store import tables
from bot.store.database import Database
from summarizer.corrections.applying import corrected
from summarizer.outcome import outcome_of
from summarizer.summary import Item, Reply, Summary
from summarizer.thread import Comment, Thread

SECTIONS = {"Steps:": "reproduction", "Cause:": "cause", "Fix:": "solution"}


class Crash(BaseException):
    """Like a kill, it runs none of the bot's handling of errors."""


def on(*trackers):
    return pytest.mark.parametrize("tracker", trackers, indirect=True)


editable = on("github", "bugzilla-mozilla", "launchpad", "folder")
unpurgeable = on("github", "bugzilla", "bugzilla-mozilla", "folder")
"""Where the bot cannot delete old revisions, and so tells the admin to."""
remote = on("github", "bugzilla", "bugzilla-mozilla", "launchpad")


def make_thread(replies=15, state="open"):
    """Reply 2 holds a fix, and the other replies nothing worth quoting."""
    bodies = ["The editor hangs on save.", *(f"Same here on machine {each}." for each in range(1, replies + 1))]
    if replies >= 2:
        bodies[2] = "Fix: turn fsync off."
    start = datetime(2024, 1, 1, tzinfo=UTC)
    comments = [
        Comment(number=at, author=f"user{at}" if at else "rita", created=start + timedelta(hours=at), url="", body=body)
        for at, body in enumerate(bodies)
    ]
    return Thread(id="hang", tracker="github", url="", title="Hang on save", state=state, comments=comments)


def quoting(words, command):
    """A quote reply with a command below it."""
    return "".join(f"> {line}\n" for line in words.split("\n")) + f"\n/summarize {command}"


class ScriptedEngine:
    """Quotes the description, pinned comments, and those that start with a key of `SECTIONS`.

    A reply that starts with "Works:" confirms the line before it.
    """

    def __init__(self):
        self.requests = deque(maxlen=50)

    def load(self, method):
        pass

    def attempt(self, requests):
        for request in requests:
            self.requests.append(request)
            items = []
            for each in request.thread.comments:
                text = each.body.strip()
                if "POISON" in text:
                    raise RuntimeError("the model choked")
                fallback = "problem" if each.number == 0 or each.number in request.pinned else None
                if (section := SECTIONS.get(text.partition(" ")[0], fallback)) and each.number not in request.dropped:
                    items.append(Item(section=section, kind="text", text=text, comment=each.number))
                elif text.startswith("Works:") and items[1:] and each.number not in request.dropped:
                    mark = {"confirmation": Reply(comment=each.number, text=text), "confirmed_by": (each.number,)}
                    items[-1] = items[-1].model_copy(update=mark)
            summary = Summary(id=request.thread.id, items=items, sure=True, outcome=outcome_of(request.thread))
            yield corrected(summary, request)


class Bot:
    """Starts at its first poll, so a test can load its projects and set `keys` before."""

    def __init__(self, tracker, folder, engine=None):
        self.tracker = tracker
        self.path = folder / "bot.toml"
        self.database = folder / "bugbrief.db"
        self.engine = engine or ScriptedEngine()
        self.dry_run = False
        self.ahead = timedelta()
        """How far the bot's clock is ahead of the tracker's."""
        self.tables = ""
        self.keys = {"maintainers": [tracker.account("mia")]}
        self.shown = []
        self.stop = Event()
        self._stack = ExitStack()
        self._worker = None

    def now(self):
        return self.tracker.now + self.ahead

    def write_config(self):
        self.path.write_text(f"dry_run = {str(self.dry_run).lower()}\n" + self.tracker.toml(**self.keys) + self.tables)
        return self.path

    @property
    def worker(self):
        if self._worker is None:
            self._stack.enter_context(mock.patch.dict(os.environ, self.tracker.env))
            config = load_config(self.write_config())
            workers = open_workers(
                config, self.stop, self.shown.append, lambda *given: self.engine or engine_for(*given), self.now
            )
            (self._worker,) = self._stack.enter_context(workers)
        return self._worker

    def try_poll(self, **later):
        """Move the clock on, make a pass, and return its errors."""
        self.tracker.advance(**later or {"minutes": 1})
        errors = self.worker.run_pass().errors
        self.tracker.advance(seconds=1)
        return [str(error) for error in errors]

    def poll(self, **later):
        """Make a pass that must go well, and return the kinds of its writes, reactions aside."""
        before = len(self.tracker.writes)
        assert self.try_poll(**later) == []
        return [write.kind for write in self.tracker.writes[before:] if write.kind != "react"]

    def settle(self):
        """Poll at once, and again after a lull."""
        return self.poll() + self.poll(minutes=11)

    def say(self, report, author, body):
        """Comment, and return the writes of the next poll."""
        self.tracker.comment(report, author, body)
        return self.poll()

    def summary(self, report):
        (comment,) = self.tracker.bot_comments(report)
        return comment

    def record(self, report):
        return self.worker.store.record(report)

    def review(self, report):
        return Review(self.worker, report.project)

    def notices(self):
        database = Database(load_config(self.path).database)
        with database.begin() as connection:
            texts = connection.scalars(select(tables.notices.c.text)).all()
        database.close()
        return texts

    def restart(self, **keys):
        self._stack.close()
        self._worker = None
        self.keys |= keys

    def lose_database(self):
        self.restart()
        self.database.unlink()
