"""What people do on one report, and what they may then expect of the bot. It knows nothing of the bot's insides."""

import re
from collections import defaultdict
from datetime import timedelta
from itertools import count

from bot.render.comment import is_intact, same_content
from tests.bot.harness import make_thread, quoting

LONG = 8
"""The `min_comments` that stories are told under."""

_WORD = re.compile(r"(?:claim|aside|note|tick)\d+x")
_RANKS = {"mia": 2, "rita": 1}
_CORRECTIONS = ("drop link", "drop number", "drop words", "pin words", "unmark", "note")
_BODIES = {"claim": "Fix: try {}.", "aside": "Perhaps {} helps.", "tick": "Works: {} here."}
_numbers = count()


class BrokenPromise(AssertionError):
    pass


def words_in(text):
    return set(_WORD.findall(text))


class Story:
    """Each remark holds a word of its own, which shows whether a summary quotes it. Comments go by their number.

    A claim is quoted unless it is dropped, an aside only if it is pinned, and a tick marks the claim before it.
    """

    def __init__(self, tracker, replies, *, can_edit, can_react, needs_approval=False, scripted=True):
        self.tracker = tracker
        self.can_edit = can_edit
        self.can_react = can_react
        self.needs_approval = needs_approval
        self.scripted = scripted
        """False for a real reader, which may quote or pass over any remark that no command is about."""
        thread, earlier = make_thread(replies), timedelta(seconds=next(_numbers))
        plain = [
            each.model_copy(update={"body": "Same here."} if each.number else {"created": each.created - earlier})
            for each in thread.comments
        ]
        self.report = tracker.load(thread.model_copy(update={"comments": plain}))
        self.replies = replies
        self.words = {}
        """The word of each visible remark, by its comment."""
        self.dropped = {}
        """How each comment that is dropped whole was named."""
        self.struck, self.unmarked, self.pinned, self.notes, self.declined = set(), set(), set(), set(), set()
        self.opted_out = False
        self.edited = set()
        self.in_doubt = set()
        """The comments that the bot may or may not quote, for what it has forgotten."""
        self.cleared = set()
        """The words that a maintainer has approved or asked for, and None once that holds for a comment as such."""
        self.open_corrections = defaultdict(list)
        self.off = 0
        """The rank of whoever switched it off."""
        self.undone = False
        """How a person removed or rewrote the summary. None if the bot may or may not hold back."""
        self.owed = False
        """Whether a command calls for a summary."""
        self.unanswered = []
        self.stirred = self.commanded = False
        """Whether there is a comment, or a command, that no pass has had the chance to see."""
        self.sure_of_sources = True
        """False once the bot has forgotten what the sources of a rewritten summary said, or has new ids for them."""
        self.moved = self.just_moved = self.lost_stamp = False

    def remarks(self, *kinds):
        return [number for number, word in self.words.items() if word.startswith(kinds or tuple(_BODIES))]

    # What people do

    def chat(self):
        self.replies += 1
        self._say("ben", "Me too.")

    def remark(self, author, kind):
        self.replies += 1
        word = f"{kind}{next(_numbers)}x"
        self.words[self._say(author, _BODIES[kind].format(word))] = word

    def edit(self, number):
        self._lapse(number)
        kind = self.words[number].rstrip("0123456789x")
        self.words[number] = f"{kind}{next(_numbers)}x"
        self.edited.add(number)
        self.tracker.edit(self.report, self._post(number).id, _BODIES[kind].format(self.words[number]))

    def remove(self, number, how):
        """`how` is "delete" or "hide"."""
        self.replies -= 1
        self._lapse(number)
        del self.words[number]
        getattr(self.tracker, how)(self.report, self._post(number).id)

    def _lapse(self, number):
        """A correction whose words are gone before the bot sees it names nothing, and is owed no summary."""
        if self.open_corrections.pop(number, None):
            self.owed = self.commanded = False

    def command(self, author, verb="", target=None):
        """Rita is the reporter, Mia a maintainer, and anyone else a stranger. Returns whether it could be given."""
        if (text := self._typed(verb, target)) is None:
            return False
        comment, rank = self._say(author, text), _RANKS.get(author, 0)
        if verb == "optout":
            self.opted_out = True
        if (rank < self.off and not (verb == "off" and rank)) or (verb in ("off", "on") and not rank):
            return True
        if self.undone is False:
            self.unanswered.append(comment)
        if verb in ("dorp 3", "optout"):
            return True
        self._correct(verb, target, text)
        if target:
            self.open_corrections[target].append(comment)
        self.off = max(rank, self.off) if verb == "off" else self.off * (verb in (*_CORRECTIONS, "reset"))
        if author == "mia" and verb != "off":
            self.cleared |= {None, *self.words.values(), *self.notes}
        overrides = author == "mia" and (verb == "reset" or not self._is_rewritten())
        if overrides and self.undone:
            self.undone = None
        heard = overrides or self.undone is False
        self.owed = not self.off and (self.owed or heard)
        self.commanded |= heard
        return True

    def _typed(self, verb, target):
        if verb not in _CORRECTIONS or verb == "note":
            return f"/summarize {verb} {f'Mind note{next(_numbers)}x.' * (verb == 'note')}".strip()
        if verb == "drop link":
            return f"/summarize drop {self.tracker.link(self.report, self._post(target).id)}"
        if verb == "drop number":
            lines = (line for each in self.summaries() for line in each.body.split("\n") if self.words[target] in line)
            printed = re.search(r"(?:, |comment |comments/)(\d+)[])]", next(lines, ""))
            return printed and f"/summarize drop {printed[1]}"
        return quoting(self._post(target).body, {"drop words": "drop", "pin words": "pin cause"}.get(verb, verb))

    def _correct(self, verb, target, text):
        if verb == "reset":
            for each in (self.dropped, self.struck, self.unmarked, self.pinned, self.notes, self.declined):
                each.clear()
        elif verb in ("drop link", "drop number"):
            self.dropped.setdefault(target, verb)
        elif verb in _CORRECTIONS:
            sets = {"drop words": self.struck, "pin words": self.pinned, "unmark": self.unmarked, "note": self.notes}
            sets[verb] |= words_in(text)

    def undo(self, how):
        """Delete, hide or rewrite the summary."""
        (summary,) = self.summaries()
        if how == "rewrite":
            self.tracker.edit(self.report, summary.id, summary.body.replace("Summary of", "My summary of"))
        else:
            getattr(self.tracker, how)(self.report, summary.id)
        self.undone, self.owed, self.unanswered = how, False, []

    def approve(self, draft):
        self.cleared |= {None, *words_in(draft)}

    def move(self, to):
        self.report, self.moved, self.just_moved = to, True, True
        self.sure_of_sources = False
        self.open_corrections.clear()
        self.in_doubt |= set(self.dropped) if self.lost_stamp else set()

    def forget(self):
        """The database is lost, and with it the knowledge of who took a summary out of view."""
        self.stirred = self.commanded = False
        if any(post.author == self.tracker.bot for post in self._posts()) and not self.summaries():
            self.undone, self.owed = self.undone if self._is_rewritten() else None, False
        # A summary written after a request counts as its answer.
        self.unanswered.clear()
        self.sure_of_sources &= not self._is_rewritten()
        self.owed &= not self.needs_approval
        self.in_doubt |= {number for number, word in self.words.items() if word in self.declined}
        # On GitHub, only the summary tells what a number stood for, and what a link did before a transfer.
        if not self.summaries() and hasattr(self.tracker, "transfer"):
            self.lost_stamp = True
            self.in_doubt |= {number for number, verb in self.dropped.items() if self.moved or verb == "drop number"}

    def _say(self, author, body):
        self.stirred = True
        return self.tracker.post(self.report, self.tracker.comment(self.report, author, body)).number

    def _post(self, number):
        """In a folder, the number of a deleted last comment is used again."""
        return next(post for post in reversed(self._posts()) if post.number == number)

    def _is_rewritten(self):
        return len(self.tracker.bot_comments(self.report)) > len(self.summaries())

    # What they may expect

    def summaries(self):
        """Those in view that are as the bot wrote them."""
        return [post for post in self.tracker.bot_comments(self.report) if is_intact(post.body)]

    def check_writes(self, writes):
        """These hold after every pass, whatever failed in it."""
        summaries = self.summaries()
        # Where comments cannot be edited, an older one stays in view until it can be withdrawn.
        latest = [post for post in self._posts() if post.author == self.tracker.bot][-2:]
        repeated = summaries[1:] and summaries[-2:] == latest and same_content(*(post.body for post in latest))
        twins = len(summaries) > 1 if self.can_edit else repeated
        self._promise(not twins, "a twin was posted")
        for write in (each for each in writes if each.kind in ("post", "edit")):
            self._promise(not self.undone or "My summary" in write.body, "a person was overruled")
            if self.needs_approval:
                self._promise({None, *words_in(write.body)} <= self.cleared, "something unapproved was published")

    def check_prompt(self):
        """These hold after a pass that went well, for whatever was said since the pass before."""
        if self.stirred and not self.just_moved:
            self._check_private()
        if self.commanded and self.can_edit:
            self._check_answered(in_full=not self.needs_approval)

    def check_settled(self):
        """These hold once faults have stopped, every wait is over and every draft is approved."""
        self._promise(len(self.summaries()) <= 1, "a replaced summary is still in view")
        if self.summaries():
            self.undone = False
        self.just_moved = False
        self.owed |= self.replies >= LONG and self.undone is False and not self.off
        self._check_private()
        self._check_answered()
        for summary in self.summaries():
            self._check_current(summary)

    def check_taken_away(self):
        """This holds even where nothing may be added."""
        self._check_private()
        self._promise(not (self.off and self.summaries()), "`off` was lost")
        for summary in self.summaries():
            self._promise(
                self._shown(summary) - {*map(self.words.get, self.remarks("aside"))} <= self._wanted(),
                "a drop or an opt-out was lost",
            )
            lines = (line for line in summary.body.split("\n") if words_in(line.partition("✓")[0]) & self.unmarked)
            self._promise(not any("✓" in line for line in lines), "an `unmark` was lost")

    def _check_private(self):
        for summary in self.tracker.bot_comments(self.report) if self.sure_of_sources else self.summaries():
            lost = {word for word in words_in(summary.body) - {*self.words.values()} if not word.startswith("note")}
            self._promise(not lost, "lost text is left standing")

    def _check_answered(self, in_full=True):
        self.check_taken_away()
        if self.owed and in_full:
            self._promise(self.summaries(), "a command or a first summary was lost")
            self._check_current(self.summaries()[-1])
        if self.can_react:
            posts = map(self._post, self.unanswered)
            ignored = [
                post.id for post in posts if not (post.confused or (post.acknowledged and "dorp" not in post.body))
            ]
            self._promise(not ignored, f"the commands {ignored} were never acknowledged")
        self.unanswered.clear()
        self.open_corrections.clear()

    def _check_current(self, summary):
        shown, wanted = self._shown(summary), self._wanted()
        kept = shown == wanted if self.scripted else shown >= wanted & (self.pinned | self.notes)
        self._promise(kept, "an update was lost")

    def _wanted(self):
        claims = {self.words[each] for each in self.remarks("claim") if each not in self.dropped}
        pins = self.pinned & {*self.words.values()}
        return ((claims - self.struck - self.declined) | pins | self.notes) - self._open() - self._unwilling()

    def _shown(self, summary):
        return {word for word in words_in(summary.body) if not word.startswith("tick")} - self._open()

    def _open(self):
        """Where comments cannot be edited, what only takes a line out need not cause a new comment."""
        # All claims are alike, so once dropped words are gone, any edited claim may be taken for their rewording.
        reworded = self.edited if self.struck - {*self.words.values()} else set()
        doubted = {word for number, word in self.words.items() if number in self.in_doubt | reworded}
        return doubted | (set() if self.can_edit else self._unwilling() | self.declined)

    def _unwilling(self):
        return {word for number, word in self.words.items() if self.opted_out and self._post(number).author == "dee"}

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
