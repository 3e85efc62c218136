"""Real processes serve every kind of tracker at once, and are killed with SIGKILL while people go on writing."""

import random
import signal
import time
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from threading import Event

from bot.decide.policy import SETTLE
from connectors.folder.rewriting import locked
from tests.bot.faults import processes
from tests.bot.faults.story import LONG, BrokenPromise, Story
from tests.connectors.conftest import TRACKERS

_LONGEST_LIFE = 1.0
"""Seconds. A process takes about half of that to start and to serve what is waiting."""
_CONFIG = """\
database = "{database}"
dry_run = false
poll_every = "0.5s"

[policy]
min_comments = {long}
quiet_for = "0"
max_new_per_hour = 10000
"""


class Kills:
    """Every other kill waits for a write to reach a tracker, and strikes before the reply. The rest come at random."""

    def __init__(self, folder, database, size, seed, settle=SETTLE):
        self.config = folder / "bot.toml"
        self.database = database.render_as_string(hide_password=False)
        self.size = size
        self.random = random.Random(seed)
        self.settle = settle
        self.counts = Counter()
        self.stories = []
        self.running = []
        self.aiming, self.struck = Event(), Event()

    def run(self, kills):
        """Raises `BrokenPromise`, or returns a count of all that happened."""
        with ExitStack() as stack:
            trackers = {name: stack.enter_context(make()) for name, make in TRACKERS.items()}
            stack.callback(lambda: [(each.kill(), each.join()) for each in self.running])
            start = self._set_up(trackers.values())
            self.running += [start() for _ in range(self.size)]
            for number in range(kills):
                for name in self.random.sample([*trackers], 2):
                    self._write_on(name, trackers[name])
                self._kill(aimed=number % 2 == 1)
                # The last to die is not replaced, if there are others to take over.
                if number < kills - 1 or not self.running:
                    self.running.append(start())
            processes.wait_until(self._all_served, self.running, seconds=120)
            self._stop_and_check(trackers.values())
        return self.counts

    def _set_up(self, trackers):
        tables = (tracker.toml(maintainers=[tracker.account("mia")]) for tracker in trackers)
        self.config.write_text("\n".join([_CONFIG.format(database=self.database, long=LONG), *tables]))
        for tracker in trackers:
            tracker.chaos = self._strike_at_write
        env = {name: value for tracker in trackers for name, value in tracker.env.items()}
        return partial(processes.start, self.config, env, self.settle)

    def _write_on(self, name, tracker):
        """A new report that is owed a summary, and a claim with a maintainer's command on some report."""
        can = {"can_edit": name != "bugzilla", "can_react": name in ("github", "folder")}
        with locked(tracker.folder / "any.json") if name == "folder" else nullcontext():
            self.stories.append(new := Story(tracker, self.random.choice([0, LONG]), **can))
            if not new.replies:
                new.command("mia")
                self.counts["command"] += 1
            old = self.random.choice([each for each in self.stories if each.tracker is tracker])
            old.remark("cy", "claim")
            old.command("mia")
        self.counts.update(["report", "command"])

    def _kill(self, *, aimed):
        self.random.shuffle(self.running)
        if aimed:
            self.struck.clear()
            self.aiming.set()
            self.counts["kill during a write"] += self.struck.wait(10)
            self.aiming.clear()
        else:
            time.sleep(self.random.uniform(0, _LONGEST_LIFE))
        victim = self.running.pop()
        victim.kill()
        victim.join()
        assert victim.exitcode == -9, f"a process ended by itself:\n{self._log()[-2000:]}"
        self.counts["kill"] += 1

    def _strike_at_write(self, request):
        """Of several processes, the one that is hit may be another than the writer."""
        if request.method != "GET" and self.aiming.is_set():
            self.aiming.clear()
            self.running[-1].kill()
            self.struck.set()

    def _all_served(self):
        with suppress(BrokenPromise):
            self._check_stories()
            return True
        return False

    def _check_stories(self):
        for story in self.stories:
            story.check_settled()

    def _stop_and_check(self, trackers):
        for each in self.running:
            each.terminate()
            each.join()
            # With nothing left to serve, the newest may be stopped before it has a handler, or anything to finish.
            clean = (0, -signal.SIGTERM) if each is self.running[-1] else (0,)
            assert each.exitcode in clean, (each.exitcode, self._log()[-2000:])
        self._check_stories()
        assert "Traceback" not in self._log(), self._log()
        for story in self.stories:
            _check_no_repeat(story)
        self.counts.update(write.kind for tracker in trackers for write in tracker.writes)

    def _log(self):
        return self.config.with_suffix(".log").read_text()


def _check_no_repeat(story):
    """A twin that was withdrawn again has still been mailed to people."""
    writes = [write for write in story.tracker.writes if write.report == story.report and write.body]
    posts = sum(write.kind == "post" for write in writes)
    if len({write.body for write in writes}) < len(writes) or (story.can_edit and posts != 1):
        raise BrokenPromise(f"{story.report}: a write was made twice: {writes}")
