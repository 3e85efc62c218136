"""People, faults and the real bot on one local tracker, step by step, with every choice drawn from a seed."""

import random
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from unittest import mock

from bot.store.database import Database
from connectors.folder import connector as folder
from tests.bot.faults.story import LONG, BrokenPromise, Story
from tests.bot.harness import Bot, Crash
from tests.servers.loopback import FAULTS, HttpTracker

ROUND = 200
"""Steps between two calms, in which faults stop and the bot must settle."""

_REPORTS = 6
_MOST_COMMENTS = 30
_CALM = [timedelta(hours=hours) for hours in (0.1, 6.1, 1.1, 24.1, 0.2, 7 * 24.1, 1.1, 1.1)]
"""Long enough for a rate limit, a backoff, the cap, the slow recheck, a lull and the wait between reposts."""
_DEEDS = {"chat": 12, "claim": 18, "edit": 5, "remove": 9, "command": 20, "undo": 8}
_UPSETS = {"poll": 24, "crash": 6, "restart": 2, "lose_database": 0.5}
_COMMANDS = [
    *[("ana", verb) for verb in ("", "", "", "short", "long", "off")],
    *[("rita", verb) for verb in ("", "off", "on")],
    *[("mia", verb) for verb in ("", "", "drop", "reset", "off")],
]
_NO_CAPS = {f"commands_per_{each}": 10_000 for each in ("person_hour", "report_day", "tracker_hour")}


class Simulation:
    """`run` raises `BrokenPromise`, or returns a count of all that happened."""

    def __init__(self, tracker, folder, seed):
        self.tracker = tracker
        self.random = random.Random(seed)
        self.counts = Counter()
        self.stories = []
        self.calm = True
        self.missed = True
        """Whether a pass has failed since the last clean one, so that a report may be backed off."""
        tracker.set_time(datetime.now(UTC).replace(minute=0, second=0) + timedelta(hours=2))
        self.bot = Bot(tracker, folder)
        self.bot.keys |= _NO_CAPS | {"min_comments": LONG, "max_new_per_hour": 3}
        self.can = self.bot.worker.connect().capabilities
        if isinstance(tracker, HttpTracker):
            tracker.chaos = self._network_fault

    def run(self, steps):
        kinds = _DEEDS | _UPSETS
        try:
            for start in range(0, steps, ROUND):
                self._turn_over()
                self.calm = False
                for kind in self.random.choices([*kinds], [*kinds.values()], k=min(ROUND, steps - start)):
                    self.counts["step"] += 1
                    self.tracker.advance(seconds=self.random.choice([0, 1, 5, 20, 60, 300]))
                    getattr(self, f"_{kind}")(*[self.random.choice(self.stories)] * (kind in _DEEDS))
                self._settle()
        except BrokenPromise as error:
            raise BrokenPromise(f"At step {self.counts['step']}, {error}") from None
        finally:
            self.bot.restart()
        return self.counts

    def _turn_over(self):
        """Long reports are deleted and new ones filed, so that a step costs the same however many came before."""
        for story in [each for each in self.stories if len(self.tracker.bug(each.report).posts) > _MOST_COMMENTS]:
            self.tracker.remove(story.report)
            del self.tracker.bugs[story.report]
            self.stories.remove(story)
        while len(self.stories) < _REPORTS:
            self.counts["report"] += 1
            replies = self.random.choice([0, 0, LONG - 2, LONG])
            self.stories.append(Story(self.tracker, replies, can_edit=self.can.can_edit, can_react=self.can.can_react))

    # People

    def _chat(self, story):
        story.chat()

    def _claim(self, story):
        story.claim()

    def _edit(self, story):
        if story.claims and self.can.can_edit:
            self.counts["source edited or removed"] += 1
            story.edit(self.random.choice([*story.claims]))

    def _remove(self, story):
        if story.claims:
            self.counts["source edited or removed"] += 1
            story.remove(self.random.choice([*story.claims]), self.random.choice(["delete", "hide"]))

    def _command(self, story):
        author, verb = self.random.choice(_COMMANDS)
        if verb != "drop" or story.claims:
            self.counts["command"] += 1
            story.command(author, verb, self.random.choice([*story.claims]) if verb == "drop" else None)

    def _undo(self, story):
        """Only once the bot has seen its summary stand, and has no request left that would bring it back."""
        record = self.bot.record(story.report)
        at_rest = record.work == "recheck" and not (self.missed or story.stirred)
        if at_rest and [each.id for each in story.summaries()] == [record.comment_id]:
            self.counts["summary undone"] += 1
            story.undo(self.random.choice(["delete", "hide", "rewrite"][: 2 + self.can.can_edit]))

    # Faults

    def _network_fault(self, request):
        # Writes are few, and where a fault does most harm.
        if self.calm or self.random.random() > (0.03 if request.method == "GET" else 0.3):
            return None
        self.counts["fault"] += 1
        return self.random.choice(FAULTS)

    @contextmanager
    def _disk_faults(self):
        real = folder.replace_if_unchanged

        def flaky(*arguments):
            if self.calm or self.random.random() > 0.3:
                return real(*arguments)
            self.counts["fault"] += 1
            if self.random.random() < 0.5:
                real(*arguments)
            raise OSError(5, "Input/output error")

        with mock.patch.object(folder, "replace_if_unchanged", flaky):
            yield

    def _crash(self):
        """A pass that dies before one of its transactions. Each write to the tracker lies between two of those."""
        begin, lives = Database.begin, iter(range(self.random.randrange(40)))

        def begin_or_die(database):
            if next(lives, None) is None:
                self.counts["crash"] += 1
                raise Crash
            return begin(database)

        assert self.bot.worker
        with mock.patch.object(Database, "begin", begin_or_die):
            self._poll()
        self.bot.restart()

    def _restart(self):
        self.counts["restart"] += 1
        self.bot.restart()

    def _lose_database(self):
        self.counts["database lost"] += 1
        assert self.bot.worker
        self.bot.lose_database()
        self.missed = True
        for story in self.stories:
            story.forget()

    # The bot

    def _poll(self):
        """Returns the pass's writes."""
        clean = False
        with self._disk_faults(), suppress(Crash):
            outcome = self.bot.worker.run_pass()
            clean = not (outcome.errors or outcome.resume_at)
            if faults := [error for error in outcome.errors if self.calm or "Unexpected" in str(error)]:
                raise BrokenPromise(f"a pass failed for no outside reason: {faults[0]}")
        writes = self.tracker.writes.copy()
        self.tracker.writes.clear()
        getattr(self.tracker, "requests", []).clear()
        self.counts.update(["pass", *(write.kind for write in writes)])
        for story in self.stories:
            story.check_writes([write for write in writes if write.report == story.report])
            if clean and not self.missed:
                story.check_prompt()
            story.stirred = story.commanded = False
        self.missed = not clean
        return writes

    def _settle(self):
        self.calm = True
        for wait in _CALM:
            self.tracker.advance(seconds=wait.total_seconds())
            self._poll()
        for story in self.stories:
            story.check_settled()
        self.tracker.advance(days=8)
        if writes := self._poll():
            raise BrokenPromise(f"the bot does not settle: {writes[0]}")
