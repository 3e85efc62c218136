"""A folder of thread files, steered like the other local trackers."""

import json
import os
import shutil
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from connectors.base import ReportId
from tests.servers.base import REACTIONS, Post, Tracker, Write


def _is_shown(fix):
    return not (fix.private or fix.draft or fix.foreign)


class FolderServer(Tracker):
    """Writes the model to files, and reads back what a client changed before each look at it.

    A hidden comment, a private fix and the like are left out of the file. No file's change time can be set
    back, so `load(updated=...)` does not take a report out of `lookback`. There is one project.
    """

    project = "threads"
    bot = "bugbrief"

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(prefix="bugbrief-threads-"))
        self._texts = {}

    def stop(self):
        shutil.rmtree(self.folder, ignore_errors=True)

    def table(self):
        return {"kind": "folder", "url": str(self.folder)}

    def link(self, report, comment=None):
        return f"https://bugs.example.org/{Path(report.number).stem}" + (f"#c{comment}" if comment else "")

    def new_report_id(self, project):
        return ReportId(self.project, f"bug-{super().new_report_id(project).number}.json")

    def cite(self, report, other):
        return f"#{Path(other.number).stem.removeprefix('bug-')}"

    def present_fix(self, bug, fix):
        fix.ref, fix.url = f"#{fix.number}", f"https://bugs.example.org/pull/{fix.number}"

    def set_time(self, moment):
        self._absorb_all()
        super().set_time(moment)

    def bug(self, report):
        self._absorb(self.bugs[report])
        return self.bugs[report]

    @property
    def writes(self):
        self._absorb_all()
        return self._writes

    def save(self, bug):
        path = self.folder / bug.id.number
        if bug.gone:
            path.unlink(missing_ok=True)
            return
        record = {
            "id": path.stem,
            "tracker": "github",
            "url": self.link(bug.id),
            "title": bug.title,
            "state": bug.state,
            "resolution": bug.resolution,
            "milestone": bug.milestone,
            "events": [*self._fix_events(bug), *(self._event(bug, turn) for turn in bug.turns)],
            "labels": sorted(bug.labels),
            "restricted": bug.restricted,
            "comments": [self._record(bug, post) for post in bug.posts if post.visible],
        }
        self._texts[bug.id] = json.dumps(record, default=datetime.isoformat)
        draft = self.folder / ".draft"
        draft.write_text(self._texts[bug.id], encoding="utf-8")
        os.utime(draft, (bug.updated.timestamp(),) * 2)
        draft.replace(path)

    def _fix_events(self, bug):
        for fix in filter(_is_shown, bug.fixes):
            link = {"ref": fix.ref, "url": fix.url}
            role = "maintainer" if fix.approved or self.is_maintainer(fix.author) else None
            yield {"kind": "fix_linked", "created": fix.created, "actor": fix.author, "role": role} | link
            if fix.ended:
                role = "maintainer" if fix.merger else None
                yield {"kind": f"fix_{fix.state}", "created": fix.ended, "actor": fix.merger, "role": role} | link

    def _event(self, bug, turn):
        event = {"kind": turn.kind, "created": turn.at, "actor": turn.actor, "reason": turn.resolution}
        if turn.original and not self.bugs[turn.original].restricted:
            return event | {"ref": self.cite(bug.id, turn.original), "url": self.link(turn.original)}
        return event | ({"ref": turn.fix.ref, "url": turn.fix.url} if turn.fix and _is_shown(turn.fix) else {})

    def _record(self, bug, post):
        keys = ("number", "id", "created", "edited", "name", "role", "bot", "body")
        return {key: getattr(post, key) for key in keys} | {
            "author": post.author or "ghost",
            "url": self.link(bug.id, post.id),
            "reactions": post.reactions | {name: 1 for name, field in REACTIONS.items() if getattr(post, field)},
        }

    def _absorb_all(self):
        for bug in self.bugs.values():
            self._absorb(bug)

    def _absorb(self, bug):
        if bug.gone or (text := (self.folder / bug.id.number).read_text(encoding="utf-8")) == self._texts[bug.id]:
            return
        self._texts[bug.id] = text
        # A client stamps the real time. If a test has set the clock, put that in its place.
        restamp = abs(self.now - datetime.now(UTC)) > timedelta(seconds=2)
        found = {each["id"]: each for each in json.loads(text)["comments"]}
        for post in [post for post in bug.posts if post.visible]:
            self._compare(bug, post, found.pop(post.id, None), restamp)
        for each in found.values():
            created = self.now if restamp else datetime.fromisoformat(each["created"])
            bug.posts.append(Post(each["id"], each["number"], each["author"], each["body"], created, bot=each["bot"]))
            self._writes.append(Write("post", bug.id, each["id"], each["body"]))
        bug.updated = self.now
        if restamp:
            self.save(bug)

    def _compare(self, bug, post, record, restamp):
        if record is None:
            post.deleted = True
            self._writes.append(Write("withdraw", bug.id, post.id))
            return
        if record["body"] != post.body:
            post.body, post.edited = record["body"], self.now if restamp else datetime.fromisoformat(record["edited"])
            self._writes.append(Write("edit", bug.id, post.id, post.body))
        for name, field in REACTIONS.items():
            if name in record.get("reactions", {}) and name not in post.reactions and not getattr(post, field):
                setattr(post, field, True)
                self._writes.append(Write("react", bug.id, post.id))
