"""What people do on one report, and what they may then expect of the bot. It knows nothing of the bot's insides."""

import re
from collections import defaultdict
from itertools import count

from bot.render.comment import is_intact, same_content
from tests.bot.harness import make_thread

LONG = 8
"""The `min_comments` that stories are told under."""

_CLAIM = re.compile(r"claim\d+")
_numbers = count()


class BrokenPromise(AssertionError):
    pass


class Story:
    """Each claim holds a word of its own, which shows whether a summary quotes it."""

    def __init__(self, tracker, replies, *, can_edit, can_react):
        self.tracker = tracker
        self.can_edit = can_edit
        self.can_react = can_react
        thread = make_thread(replies)
        plain = [each.model_copy(update={"body": "Same here."}) if each.number else each for each in thread.comments]
        self.report = tracker.load(thread.model_copy(update={"comments": plain}))
        self.replies = replies
        self.claims = {}
        """The word of each visible claim, by its comment."""
        self.dropped = set()
        self.open_drops = defaultdict(list)
        self.off = False
        self.undone = False
        """Whether a person removed or rewrote the summary. None if the bot may or may not hold back."""
        self.owed = False
        """Whether a command calls for a summary."""
        self.unanswered = []
        self.stirred = self.commanded = False
        """Whether there is a comment, or a command, that no pass has had the chance to see."""

    # What people do

    def chat(self):
        self.replies += 1
        self._say("ben", "Me too.")

    def claim(self):
        self.replies += 1
        word = f"claim{next(_numbers)}"
        self.claims[self._say("cy", f"Fix: try {word}.")] = word

    def edit(self, comment):
        self.claims[comment] = f"claim{next(_numbers)}"
        self.tracker.edit(self.report, comment, f"Fix: try {self.claims[comment]}.")

    def remove(self, comment, how):
        """`how` is "delete" or "hide"."""
        self.replies -= 1
        del self.claims[comment]
        # A `drop` whose comment is gone before the bot sees it names nothing, and is owed no answer.
        if lapsed := self.open_drops.pop(comment, None):
            self.unanswered = [each for each in self.unanswered if each not in lapsed]
            self.owed = self.commanded = False
        getattr(self.tracker, how)(self.report, comment)

    def command(self, author, verb="", target=None):
        """Rita is the reporter, Mia a maintainer, and anyone else a stranger."""
        link = self.tracker.link(self.report, target) if target else ""
        comment = self._say(author, f"/summarize {verb} {link}".strip())
        if author not in ("mia", "rita") and (self.off or verb in ("off", "on")):
            return
        self.dropped = {"drop": self.dropped | {target}, "reset": set()}.get(verb, self.dropped)
        if target:
            self.open_drops[target].append(comment)
        self.off = verb == "off" or (self.off and verb in ("drop", "reset"))
        if author == "mia" and self.undone:
            self.undone = None
        heard = author == "mia" or self.undone is False
        self.owed = not self.off and (self.owed or heard)
        self.commanded |= heard
        if self.undone is False:
            self.unanswered.append(comment)

    def undo(self, how):
        """Delete, hide or rewrite the summary."""
        (summary,) = self.summaries()
        if how == "rewrite":
            self.tracker.edit(self.report, summary.id, summary.body.replace("hangs", "freezes"))
        else:
            getattr(self.tracker, how)(self.report, summary.id)
        self.undone, self.owed, self.unanswered = True, False, []

    def forget(self):
        """The database is lost, and with it the knowledge of who took a summary out of view."""
        self.stirred = self.commanded = False
        if any(post.author == self.tracker.bot for post in self._posts()) and not self.summaries():
            self.undone, self.owed = None, False
        # A summary written after a request counts as its answer.
        self.unanswered.clear()

    def _say(self, author, body):
        self.stirred = True
        return self.tracker.comment(self.report, author, body)

    # What they may expect

    def summaries(self):
        """Those in view that are as the bot wrote them."""
        return [post for post in self.tracker.bot_comments(self.report) if is_intact(post.body)]

    def check_writes(self, writes):
        """These hold after every pass, whatever failed in it."""
        summaries = self.summaries()
        twins = len(summaries) > 1 and (self.can_edit or same_content(summaries[-1].body, summaries[-2].body))
        self._promise(not twins, "a twin was posted")
        self._promise(not (self.undone and {"post", "edit"} & {each.kind for each in writes}), "a person was overruled")

    def check_prompt(self):
        """These hold after a pass that went well, for whatever was said since the pass before."""
        if self.stirred:
            self._check_private()
        if self.commanded and self.can_edit:
            self._check_answered()

    def check_settled(self):
        """These hold once faults have stopped and every wait is over."""
        self._promise(len(self.summaries()) <= 1, "a replaced summary is still in view")
        if self.summaries():
            self.undone = False
        self.owed |= self.replies >= LONG and self.undone is False and not self.off
        self._check_private()
        self._check_answered()
        for summary in self.summaries():
            self._check_current(summary)

    def _check_private(self):
        for summary in self.summaries():
            self._promise(set(_CLAIM.findall(summary.body)) <= {*self.claims.values()}, "lost text is left standing")

    def _check_answered(self):
        summaries = self.summaries()
        self._promise(not (self.off and summaries), "`off` was lost")
        if self.owed:
            self._promise(summaries, "a command or a first summary was lost")
            self._check_current(summaries[-1])
        if self.can_react:
            ignored = [post.id for post in self._posts() if post.id in self.unanswered and not post.acknowledged]
            self._promise(not ignored, f"the commands {ignored} were never acknowledged")
        self.unanswered.clear()
        self.open_drops.clear()

    def _check_current(self, summary):
        wanted = {word for comment, word in self.claims.items() if comment not in self.dropped}
        self._promise(set(_CLAIM.findall(summary.body)) == wanted, "an update was lost")

    def _posts(self):
        return self.tracker.bug(self.report).posts

    def _promise(self, kept, breach):
        if not kept:
            told = (
                f"{post.created:%d %H:%M:%S} {post.id} {post.author}"
                f"{'' if post.visible and not post.withdrawn else ' (out of view)'}: {' '.join(post.body.split())}"
                for post in self._posts()
            )
            raise BrokenPromise("\n".join([f"{self.report}: {breach}", *told]))
