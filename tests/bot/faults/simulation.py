"""People, faults and the real bot on one local tracker, step by step, with every choice drawn from a seed."""

import random
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from unittest import mock

from bot.store.database import Database
from connectors.folder import connector as folder
from summarizer.errors import BugbriefError
from tests.bot.faults.story import LONG, BrokenPromise, Story, words_in
from tests.bot.harness import Bot, Crash
from tests.servers.loopback import FAULTS, HttpTracker, Reply

ROUND = 200
"""Steps between two calms, in which faults stop and the bot must settle."""

_REPORTS = 6
_MOST_COMMENTS = 30
_CALM = [timedelta(hours=hours) for hours in (0.1, 6.1, 1.1, 24.1, 0.2, 7 * 24.1, 1.1, 1.1)]
"""Long enough for a rate limit, a backoff, the cap, the slow recheck, a lull and the wait between reposts."""
_DEEDS = {"chat": 8, "remark": 24, "edit": 5, "remove": 9, "command": 22, "undo": 8, "move": 3, "lock": 3}
_UPSETS = {"poll": 24, "crash": 6, "restart": 2, "lose_database": 0.5, "rename": 0.5, "jump": 0.5}
_COMMANDS = [
    *[("ana", verb) for verb in ("", "", "", "short", "long", "off", "dorp 3")],
    *[("rita", verb) for verb in ("", "", "off", "on", "on")],
    *[("mia", verb) for verb in ("", "", "on", "reset", "off", "dorp 3", "note")],
    *[("mia", verb) for verb in ("drop link", "drop number", "drop number", "drop words", "pin words", "unmark")],
    ("dee", "optout"),
]
_TARGETS = {
    "drop link": "claim",
    "drop number": "claim",
    "drop words": "claim",
    "unmark": "claim",
    "pin words": "aside",
}
_OTHER_PROJECT = "acme/server"
_NO_CAPS = {f"commands_per_{each}": 10_000 for each in ("person_hour", "report_day", "tracker_hour")}


class Simulation:
    """`run` raises `BrokenPromise`, or returns a count of all that happened."""

    def __init__(self, tracker, folder, seed, *, approvals=False, engine=None):
        self.tracker = tracker
        self.random = random.Random(seed)
        self.counts = Counter()
        self.stories = []
        self.approvals = approvals
        self.is_github = hasattr(tracker, "transfer")
        self.spelled = str
        """How the config writes a project's name."""
        tracker.projects += [_OTHER_PROJECT] * self.is_github
        self.calm = True
        self.missed = True
        """Whether a pass has failed since the last clean one, so that a report may be backed off."""
        self.unseen_fault = False
        """Whether the bot has met a passing 404, which it cannot tell from a deletion."""
        tracker.set_time(datetime.now(UTC).replace(minute=0, second=0) + timedelta(hours=2))
        self.bot = Bot(tracker, folder, engine)
        self.scripted = engine is None
        self.bot.keys |= _NO_CAPS | {"min_comments": LONG, "max_new_per_hour": 3}
        self.bot.keys |= {"post_when": "approved" if approvals else "sure" if self.scripted else "always"}
        self.can = self.bot.worker.connect().capabilities
        if isinstance(tracker, HttpTracker):
            tracker.chaos = self._network_fault

    def run(self, steps):
        kinds = _DEEDS | _UPSETS | {"review": 16 * self.approvals}
        try:
            for start in range(0, steps, ROUND):
                self._turn_over()
                self.calm = False
                for kind in self.random.choices([*kinds], [*kinds.values()], k=min(ROUND, steps - start)):
                    self.counts["step"] += 1
                    self.tracker.advance(seconds=self.random.choice([0, 1, 5, 20, 60, 300]))
                    getattr(self, f"_{kind}")(*[self.random.choice(self.stories)] * (kind not in _UPSETS))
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
            can = {"can_edit": self.can.can_edit, "can_react": self.can.can_react, "needs_approval": self.approvals}
            self.stories.append(Story(self.tracker, replies, scripted=self.scripted, **can))

    # People

    def _chat(self, story):
        story.chat()

    def _remark(self, story):
        kind = self.random.choice(["claim"] * 4 + ["aside", "tick"])
        story.remark(self.random.choice(["cy", "cy", "cy", "dee"]) if kind != "aside" else "cy", kind)

    def _edit(self, story):
        if story.words and self.can.can_edit:
            self.counts["source edited or removed"] += 1
            story.edit(self.random.choice(story.remarks()))

    def _remove(self, story):
        if story.words:
            self.counts["source edited or removed"] += 1
            story.remove(self.random.choice(story.remarks()), self.random.choice(["delete", "hide"]))

    def _command(self, story, among=_COMMANDS):
        author, verb = self.random.choice(among)
        targets = story.remarks(_TARGETS[verb]) if verb in _TARGETS else [None]
        if targets and story.command(author, verb, self.random.choice(targets)):
            self.counts.update(["command", *["correction"] * (verb in _TARGETS or verb == "note")])

    def _undo(self, story):
        """Only once the bot has seen its summary stand, and has no request left that would bring it back."""
        record = self.bot.record(self._named(story))
        if self._at_rest(story) and [each.id for each in story.summaries()] == [record.comment_id]:
            self.counts["summary undone"] += 1
            story.undo(self.random.choice(["delete", "hide", "rewrite"][: 2 + self.can.can_edit]))

    def _move(self, story):
        if self.is_github and self._at_rest(story) and not story.moved:
            self.counts["transfer"] += 1
            story.move(self.tracker.transfer(story.report, _OTHER_PROJECT))

    def _lock(self, story):
        """A maintainer locks the report and takes something away. Faults stop meanwhile, so that it must go at once."""
        if self.is_github and self._at_rest(story) and story.summaries():
            self.counts["lock"] += 1
            self.tracker.update(story.report, locked=True)
            before = story.owed
            self._command(story, [("mia", each) for each in ("off", "drop number", "drop words", "unmark")])
            story.owed, story.commanded, story.unanswered = before and not story.off, False, []
            self.calm = True
            self._poll()
            story.check_taken_away()
            self.calm = False
            self.tracker.update(story.report, locked=False)

    def _at_rest(self, story):
        record = self.bot.record(self._named(story))
        return record.work in ("recheck", None) and record.url and not (self.missed or story.stirred or record.review)

    def _named(self, story):
        return replace(story.report, project=self.spelled(story.report.project))

    def _review(self, story, answer=None):
        """A maintainer looks at a draft, and someone may comment before they answer."""
        report = self._named(story)
        if not self.bot.record(report).review:
            return
        review = self.bot.review(report)
        # A review would sit a rate limit out, on the real clock.
        with self._disk_faults(), suppress(BugbriefError), mock.patch.object(review, "patiently", lambda call: call()):
            if not isinstance(draft := review.proposal(report), str):
                if not answer and self.random.random() < 0.2:
                    self._remark(story)
                self._answer(story, review, draft, answer or self.random.choice(["approve"] * 4 + ["skip", "drop"]))
        self.missed |= not self.calm
        self._checked_writes()

    def _answer(self, story, review, draft, answer):
        self.counts[f"draft to {answer}"] += 1
        claims = [item for item in draft.summary.items if item.text.startswith("Fix:")]
        if answer == "approve":
            story.approve(draft.body)
            review.approve(draft)
        elif answer == "skip":
            story.owed = False
            review.skip(draft)
        elif claims:
            item = self.random.choice(claims)
            story.declined |= words_in(item.text)
            review.drop(draft, item)

    # Faults

    def _network_fault(self, request):
        # Writes are few, and where a fault does most harm.
        if self.calm or self.random.random() > (0.03 if request.method == "GET" else 0.3):
            return None
        self.counts["fault"] += 1
        fault = self.random.choice([*FAULTS, Reply(404)])
        self.unseen_fault |= isinstance(fault, Reply)
        return fault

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

    def _rename(self):
        """The config spells the projects in another letter case."""
        if self.is_github:
            self.counts["rename"] += 1
            self.spelled = str.upper if self.spelled is str else str
            self.bot.restart(projects=[*map(self.spelled, self.tracker.projects)])
            self._poll()

    def _jump(self):
        """One pass with the bot's clock far ahead. A folder has no other clock."""
        if isinstance(self.tracker, HttpTracker):
            self.counts["clock jump"] += 1
            self.bot.ahead = self.random.choice([timedelta(hours=25), timedelta(days=30)])
            self._poll()
            self.bot.ahead = timedelta()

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
            clean = not (outcome.errors or outcome.resume_at or self.unseen_fault)
            if faults := [error for error in outcome.errors if self.calm or "Unexpected" in str(error)]:
                raise BrokenPromise(f"a pass failed for no outside reason: {faults[0]}")
        self.counts["pass"] += 1
        writes = self._checked_writes()
        for story in self.stories:
            if clean and not self.missed:
                story.check_prompt()
            story.stirred = story.commanded = False
        self.missed, self.unseen_fault = not clean, False
        return writes

    def _checked_writes(self):
        writes = self.tracker.writes.copy()
        self.tracker.writes.clear()
        getattr(self.tracker, "requests", []).clear()
        self.counts.update(write.kind for write in writes)
        for story in self.stories:
            story.check_writes([write for write in writes if write.report == story.report])
        return writes

    def _settle(self):
        self.calm = True
        for wait in _CALM:
            self.tracker.advance(seconds=wait.total_seconds())
            self._poll()
            for story in self.stories * self.approvals:
                self._review(story, "approve")
        for story in self.stories:
            story.check_settled()
        self.tracker.advance(days=8)
        if writes := self._poll():
            raise BrokenPromise(f"the bot does not settle: {writes[0]}")
