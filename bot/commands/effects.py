"""What one command comes to on this thread, or why it comes to nothing. Pure."""

from dataclasses import dataclass

from bot.commands.naming import Names
from bot.commands.parse import Command, Verb
from bot.commands.permissions import Ask, id_of
from bot.render.comment import NOTICE
from bot.render.lines import NO_FIX, borrows_address
from bot.render.mistakes import Mistake
from bot.render.quoted import Quoted, lines_in
from bot.render.readback import named
from summarizer.corrections.pinning import Match, is_all_in, matches, pin_of
from summarizer.corrections.rewording import most_like
from summarizer.summary import Corrections, Pin, Section, Words
from summarizer.thread import Comment, Thread

_SECTIONS: dict[str, Section] = {
    "problem": "problem",
    "steps": "reproduction",
    "reproduction": "reproduction",
    "cause": "cause",
    "fix": "solution",
    "workaround": "solution",
    "solution": "solution",
    "disputed": "disputed",
    "status": "status",
}


@dataclass(frozen=True)
class Effect:
    verb: Verb
    comments: tuple[Comment, ...] = ()
    """Those that it pins or drops whole."""
    corrections: Corrections = Corrections()  # noqa: RUF009 (it is a tuple)
    mistake: Mistake | None = None
    reworded: frozenset[int] = frozenset()
    """The comments that a pin has lost by an edit."""

    @property
    def about(self) -> set[int]:
        """The numbers of the comments that it pins or drops, whole or in part."""
        whole = (each.number for each in self.comments)
        return {*whole, *self.reworded, *(each.comment for each in self.corrections.displaced)}

    @property
    def void(self) -> bool:
        """A command that is wrong in part is carried out for the rest."""
        return self.mistake is not None and not (self.comments or any(self.corrections))


@dataclass(frozen=True)
class Effects:
    thread: Thread
    """As it is summarized."""
    names: Names

    def of(self, command: Command, ask: Ask) -> Effect:
        verb = command.verb
        if verb == "unknown":
            return Effect(verb, mistake="unknown")
        if verb == "note":
            return self._note(command.text, ask)
        if verb not in ("pin", "drop", "unmark"):
            return Effect(verb)
        words = [word.lower().strip(".,:;!") for word in command.targets if word.lower() not in ("as", "to", "under")]
        section = _SECTIONS.get(words[0]) if words else None
        if verb != "unmark" and (comments := self.names.of(command.targets, ask)):
            return self._whole(verb, comments, ask)
        if not command.quote:
            return Effect(verb, mistake="no_comment" if words and not section and verb != "unmark" else "no_target")
        if NOTICE in command.quote:
            return Effect(verb, mistake="whole_summary")
        if verb != "pin":
            return self._take_out(verb, command.quote, ask)
        return self._pin(command.quote, section, ask) if section else Effect(verb, mistake="no_section")

    def _whole(self, verb: Verb, comments: list[Comment | None], ask: Ask) -> Effect:
        found = [each for each in comments if each]
        mistake: Mistake | None = "no_comment" if len(found) < len(comments) else None
        if verb == "drop":
            return Effect(verb, tuple(found), mistake=mistake)
        unwilling = {each.number for each in self.thread.comments if each.opted_out}
        unedited = [each for each in found if not _edited_since(each, ask)]
        willing = tuple(each for each in unedited if each.number not in unwilling)
        mistake = "edited" if unedited != found else "opted_out" if len(willing) < len(found) else mistake
        reworded = frozenset(each.number for each in found if each not in unedited)
        return Effect(verb, willing, mistake=mistake, reworded=reworded)

    def _take_out(self, verb: Verb, quote: str, ask: Ask) -> Effect:
        fix_known = verb == "drop" and NO_FIX.rstrip(".") in quote
        found = [self._meant(line, ask) for line in lines_in(quote)]
        words = tuple(each for places in found for each in places)
        corrections = Corrections(dropped=words, fix_known=fix_known) if verb == "drop" else Corrections(unmarked=words)
        return Effect(verb, (), corrections, None if all(found) and any(corrections) else "no_words")

    def _meant(self, line: Quoted, ask: Ask) -> list[Words]:
        """The quoted words, or what their author has made of them since. So rewording undoes no drop."""
        words = [each for match in self._matches(line, ask) for each in match.words]
        earlier = [each for each in self.thread.comments if each.number < ask.number]
        edited = {each.number: each for each in earlier if _edited_since(each, ask)}
        cited = named(line.citation, earlier)
        if lost := [edited[each] for each in sorted(cited - {each.comment for each in words}) if each in edited]:
            return most_like(line.text, lost, self.thread) or [Words(each.number, 0, len(each.body)) for each in lost]
        if words or cited or not edited:
            return words
        return [each for each in most_like(line.text, earlier, self.thread) if each.comment in edited]

    def _pin(self, quote: str, section: Section, ask: Ask) -> Effect:
        results = {line: self._pinned(line, section, ask) for line in lines_in(quote)}
        pins = tuple(each for each in results.values() if isinstance(each, Pin))
        mistake = next((each for each in results.values() if isinstance(each, str)), None) if results else "no_words"
        edited = (each for line, result in results.items() if result == "edited" for each in self._meant(line, ask))
        return Effect("pin", (), Corrections(pins), mistake, frozenset(each.comment for each in edited))

    def _pinned(self, line: Quoted, section: Section, ask: Ask) -> Pin | Mistake:
        # Whoever said it first is meant, and anyone can edit the same words into an older comment.
        found = sorted(
            self._matches(line, ask), key=lambda match: match.post.comment.edited or match.post.comment.created
        )
        if not found:
            return "edited" if self._meant(line, ask) else "no_words"
        if (comment := found[0].post.comment).opted_out:
            return "opted_out"
        if not _edited_since(comment, ask):
            return pin_of(found[0], section, self.thread) or "unquotable"
        pins = (pin_of(found[0], section, self.thread, with_snippet=each) for each in (True, False))
        quoted = (pin for pin in pins if pin and is_all_in(pin, line.text))
        return next((pin for pin in quoted if not borrows_address(pin.item, comment, self.thread.markup)), "edited")

    def _note(self, text: str, ask: Ask) -> Effect:
        own = [each for each in self.thread.comments if id_of(each) == ask.comment]
        if not (found := matches(text, own, self.thread)):
            return Effect("note", mistake="no_text")
        if own[0].opted_out or not (pin := pin_of(found[0], "status", self.thread)):
            return Effect("note", mistake="opted_out" if own[0].opted_out else "unquotable")
        note = pin._replace(item=pin.item.model_copy(update={"pinned": "note"}))
        return Effect("note", (), Corrections((note,)))

    def _matches(self, line: Quoted, ask: Ask) -> list[Match]:
        earlier = [each for each in self.thread.comments if each.number <= ask.number]
        cited = named(line.citation, earlier)
        there = matches(line.text, [each for each in earlier if each.number in cited], self.thread)
        return there or matches(line.text, earlier, self.thread)


def _edited_since(comment: Comment, ask: Ask) -> bool:
    """Since the command was first written: mending a typo beside it vouches for nothing new."""
    return id_of(comment) != ask.comment and comment.edited is not None and comment.edited > ask.created
