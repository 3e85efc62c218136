"""Which units of a comment belong together, so that no quotation can cut a thought in two.

Units are named by their positions among all the units of their comment.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, takewhile

from summarizer.summary import Omitted
from summarizer.text import cues
from summarizer.text.parsing.boilerplate import IMAGE
from summarizer.text.posts import Post

_ADJACENT = re.compile(
    r"(?:[\s>#*+•-]|&gt;|\[[xX!][A-Za-z]*\]|\(?\d{1,2}[.)]+|[`~]{3,}[^\n]*|</?(?!img|del)[a-z][^<>]*+>|<!--[^>]*+>)*+"
)
_FOOTNOTE = re.compile(r"\[(?:\^[^\]\s]{1,30}|\d{1,2})\]")
_WARNING_REACH = 2  # Paragraphs, lists and snippets.
_MOST_NOTES = 6  # More than this would never fit in a line.


@dataclass(frozen=True)
class Thought:
    """A run of units, and all else in their comment that their meaning hangs on."""

    run: range
    notes: tuple[int, ...]
    """Units outside the run: its lead-in, warnings, footnotes and later retraction."""
    heading: str
    withdrawn: bool
    """Its own author says that it did not help, or is not to be done."""
    part_of_list: bool
    """It shows steps or announces a list, and that goes on."""
    reach: int
    """Where that list stops."""
    announces: Omitted | None
    """What it leads into and does not hold."""
    goes_on: bool = False
    """A limit on it, or more of its rows, stands right below it."""
    tangled: bool = False
    """Prose and unfenced code take turns in it, where one is often mistaken for the other."""


class Thoughts:
    """The thoughts of one comment, each found in time that does not grow with the comment's length."""

    def __init__(self, post: Post) -> None:
        self._body, self._units = post.comment.body, post.parsed.units
        self._in_description = post.comment.number == 0
        self._starts = [unit.start for unit in self._units]
        self._ties = [0, *(at for at in range(1, len(self._units)) if not self._tied(at)), len(self._units)]
        """Where each run of units that cannot be parted starts."""

    def position(self, start: int) -> int:
        """That of the unit which starts at this offset."""
        return bisect_left(self._starts, start)

    def runs_around(self, first: int, last: int, *, widen: bool) -> Iterator[range]:
        """The runs that hold these units and cut no thought, the clearest first. Without `widen`, only the shortest."""
        run = self._closed(first + (first < last and self._greets(first)), last)
        if widen:
            wide = self._widened(run)
            yield from (self._with_list(wide), self._with_list(run), wide)
        yield run

    def adjoins(self, at: int) -> bool:
        """Whether only markup lies between this unit and the one before it."""
        if not 0 < at < len(self._units):
            return False
        end, start = self._units[at - 1].end, self._units[at].start
        return start - end < 300 and bool(_ADJACENT.fullmatch(self._body, end, start))

    def leans_on_nothing(self, run: range) -> bool:
        """Whether the run does not open with a word that points back at something outside it."""
        first = self._units[run.start]
        return first.kind != "text" or not cues.points_back(first.text)

    def _tied(self, at: int) -> bool:
        """Whether this unit and the one before it are never shown apart."""
        before, unit = self._units[at - 1 : at + 1]
        if unit.cut_above:
            return True
        if not self.adjoins(at):
            return False
        if unit.bullet is not None or self._greets(at - 1):
            return False
        same_paragraph = self._body.count("\n", before.end, unit.start) < 2 and not before.within
        if before.kind != "text":
            if unit.kind != "text":
                return unit.kind == before.kind != "log" or same_paragraph
            # With no fence to end it, a snippet may go on in a line that passed for prose.
            goes_on = same_paragraph and (before.text.endswith(":") or cues.may_be_output(unit.text))
            return goes_on or self._resumes(at) or self._awaits_main_clause(at - 1)
        if cues.is_lead_in(before.text) or cues.breaks_off(before.text):
            return True
        if unit.kind != "text" or cues.is_link(unit.text):
            return not cues.is_finished(before.text) or cues.points_on(before.text)
        if cues.is_finished(before.text):
            if before.block == unit.block and (cues.tells_of_a_try(before.text) or cues.is_key(before.text)):
                return True
            rows = before.block != unit.block and cues.may_be_output(before.text) and cues.may_be_output(unit.text)
            return same_paragraph and (rows or (self._resumes(at) and cues.ends_in_doubt(before.text)))
        # People break their lines anywhere, so only a full stop or a blank line is a sure end.
        return self._resumes(at) or (same_paragraph and not cues.is_field(unit.text) and not cues.is_field(before.text))

    def _greets(self, at: int) -> bool:
        """Whether it only addresses someone. A name that opens a comment may also be the start of a sentence."""
        text = self._units[at].text
        opens = at == 0 and len(self._units) > 1 and self._units[1].kind == "text" and self._units[1].text[0].isupper()
        return cues.is_greeting(text) or (opens and cues.is_only_names(text))

    def _resumes(self, at: int) -> bool:
        """Whether this is the rest of a sentence."""
        text = self._units[at].text
        return text[0].islower() or text[0] in ",;)" or (text[0] == "(" and text[1:2].islower())

    def _awaits_main_clause(self, snippet: int) -> bool:
        """Whether the sentence above this snippet cannot have ended with it."""
        above = (unit for unit in reversed(self._units[max(0, snippet - 4) : snippet]) if unit.kind == "text")
        return any(cues.opens_with_a_condition(unit.text) for unit in islice(above, 1))

    def _closed(self, first: int, last: int) -> range:
        run = range(self._ties[bisect_right(self._ties, first) - 1], self._ties[bisect_right(self._ties, last)])
        # A list's lead-in needs an item, though an item does not need the run to start at its lead-in.
        if self._leads_list(run[-1]):
            return range(run.start, self._ties[bisect_right(self._ties, run.stop)])
        return run

    def _leads_list(self, at: int) -> bool:
        unit = self._units[at]
        if not self.adjoins(at + 1) or self._units[at + 1].bullet is None or unit.kind != "text":
            return False
        return (
            cues.is_lead_in(unit.text)
            or cues.breaks_off(unit.text)
            or (unit.step is None and not cues.is_finished(unit.text))
        )

    def _widened(self, run: range) -> range:
        """With what its first word points back at, and with a limit that the next sentence puts on it."""
        start, stop = run.start, run.stop
        for _ in range(2):
            opens = self._units[start].bullet is not None or self._greets(start - 1)
            if self.adjoins(start) and not opens and not self.leans_on_nothing(range(start, stop)):
                start = self._closed(start - 1, start - 1).start
        return self._closed(start, stop - 1 + self._limits(stop))

    def _limits(self, at: int) -> bool:
        """Whether this unit puts a limit on the one before it."""
        if not self.adjoins(at):
            return False
        before, unit = self._units[at - 1 : at + 1]
        return (unit.block == before.block or before.kind == "code") and cues.qualifies(unit.text)

    def _is_next_row(self, at: int) -> bool:
        """Whether this unit opens the line right below the one before it, and no fence or list parts them."""
        if not self.adjoins(at):
            return False
        before, unit = self._units[at - 1 : at + 1]
        plain = not before.within and not unit.within and unit.step is None and unit.block != before.block
        return plain and self._body.count("\n", before.end, unit.start) == 1

    def _has_more_rows(self, run: range) -> bool:
        """Whether it stops amid the rows that stand below a lead-in, or in what was pasted."""
        if not self._is_next_row(run.stop):
            return False
        last, below = self._units[run[-1]], self._units[run.stop]
        if last.kind != "text":
            return not cues.is_finished(below.text) and not cues.is_lead_in(below.text)
        return any(cues.is_lead_in(self._units[at].text) and self._is_next_row(at + 1) for at in run[-_MOST_NOTES:])

    def _is_tangled(self, run: range) -> bool:
        pasted = [at for at in run[:50] if self._units[at].kind != "text" and not self._units[at].within]
        resumed = (self._is_next_row(at + 1) for at in pasted if at + 1 in run)
        return len({self._units[at].block for at in pasted}) > 1 or any(resumed)

    @cached_property
    def _lists(self) -> dict[int, range]:
        """For each unit of a list, the whole list, with the snippets under its items."""
        lists: dict[int, range] = {}
        at, units = 0, self._units
        while at < len(units):
            stop = at + 1
            if units[at].step is not None:
                step = units[at].step
                while goes_on := self._list_goes_on(stop, step):
                    stop, step = goes_on, units[goes_on - 1].step or step
                lists.update(dict.fromkeys(range(at, stop), range(at, stop)))
            at = stop
        return lists

    def _list_goes_on(self, at: int, step: int | None) -> int | None:
        """The position after the next unit of the list. A few remarks may stand between one number and the next."""
        units = self._units
        if self.adjoins(at) and (units[at].step is not None or units[at].kind != "text"):
            return at + 1
        ahead = takewhile(lambda each: units[each].heading == units[at - 1].heading, range(at, min(at + 6, len(units))))
        return next((each + 1 for each in ahead if step and units[each].step == step + 1), None)

    def _shown_list(self, run: range) -> range | None:
        """The list that the run shows as one: with its lead-in, by several items, or by one of its steps."""
        if not (whole := self._lists.get(run[-1])):
            return None
        items = [unit for unit in self._units[max(run.start, whole.start) : run.stop][:50] if unit.bullet is not None]
        steps = self._units[run[-1]].step and all(cues.is_step(self._units[at].text) for at in (whole.start, run[-1]))
        several = len(items) > (self._units[run.start].bullet is not None)
        return whole if run.start < whole.start or several or steps else None

    def _with_list(self, run: range) -> range:
        if not (whole := self._shown_list(run)):
            return run
        start = whole.start - (whole.start > 0 and self._leads_list(whole.start - 1))
        return self._closed(min(start, run.start), whole[-1])

    def of(self, run: range) -> Thought | None:
        """None if the run leads into something that is not there."""
        first, last = self._units[run.start], self._units[run[-1]]
        below = self._body[last.end : last.end + 1000].lstrip()
        follows: Omitted | None = "image" if IMAGE.match(below) else "quotation" if below.startswith(">") else None
        if last.kind == "text" and cues.needs_more(last.text) and not follows:
            return None
        unfinished = last.kind == "text" and (cues.needs_more(last.text) or cues.points_on(last.text))
        intro = self._intro(run)
        text = " ".join(unit.text[:300] for unit in self._units[run.start : run.stop][:8])
        advice = cues.advises(text) or last.kind == "code" or last.step is not None
        failed = self._failures(run)
        notes = {*intro, *self._footnotes(text), *(self._warnings(run) if advice else ())}
        # A description's update is about the bug, so its problem stands without it.
        notes.update(failed if advice or not self._in_description else ())
        closed = (
            {at for note in notes for at in self._closed(note, note)[:_MOST_NOTES]}
            if len(notes) < _MOST_NOTES
            else notes
        )
        heading = (
            first.heading
            if first.heading and cues.heading_matters(first.heading, text, in_description=self._in_description)
            else ""
        )
        lead_ins = (
            self._units[at].text
            for at in (*intro, *run[:_MOST_NOTES])
            if at in intro or cues.is_lead_in(self._units[at].text)
        )
        whole = self._shown_list(run)
        return Thought(
            run,
            tuple(sorted(at for at in closed if at not in run and (at in notes or at not in self._lists))),
            heading,
            withdrawn=bool(failed) or any(map(cues.negates, filter(None, [heading, *lead_ins]))),
            part_of_list=whole is not None and (run.start > whole.start or run.stop < whole.stop),
            reach=whole.stop if whole else run.stop,
            announces=(follows if unfinished else None) or self._paste_left_out(run, text),
            goes_on=run.stop not in closed and (self._limits(run.stop) or self._has_more_rows(run)),
            tangled=self._is_tangled(run),
        )

    def _paste_left_out(self, run: range, text: str) -> Omitted | None:
        """The snippet or log that the run announces, where other sentences stand between them."""
        if not cues.announces_a_paste(text) or any(self._units[at].kind != "text" for at in run[:_MOST_NOTES]):
            return None
        kinds = (unit.kind for unit in self._units[run.stop : run.stop + _MOST_NOTES] if unit.kind != "text")
        return next(("log" if kind == "log" else "snippet" for kind in kinds), None)

    def _intro(self, run: range) -> list[int]:
        """The sentence above the list or snippet that the run starts in, if that announces or negates it."""
        first = self._units[run.start]
        start = self._lists[run.start].start if run.start in self._lists else run.start
        if start == 0 or (first.kind == "text" and first.step is None) or self._units[start - 1].kind != "text":
            return []
        above = self._units[start - 1].text
        negated = (self.adjoins(start) or cues.is_lead_in(above)) and cues.negates(above)
        return [start - 1] * (negated or (first.bullet is not None and self.adjoins(start) and cues.is_lead_in(above)))

    def _footnotes(self, text: str) -> list[int]:
        return [self._definitions[mark] for mark in _FOOTNOTE.findall(text) if mark in self._definitions]

    @cached_property
    def _definitions(self) -> dict[str, int]:
        marks = ((_FOOTNOTE.match(unit.text), at) for at, unit in enumerate(self._units))
        return {mark[0]: at for mark, at in marks if mark and ("^" in mark[0] or "://" in self._units[at].text[:20])}

    def _warnings(self, run: range) -> list[int]:
        """Those near the run. One that is labelled as a warning holds for the whole of a reply."""
        labelled, all_of_them = self._warning_units
        first, last = self._places[run.start] - _WARNING_REACH, self._places[run[-1]] + _WARNING_REACH
        start = bisect_left(all_of_them, first, key=self._places.__getitem__)
        near = [at for at in all_of_them[start : start + 2 * _MOST_NOTES] if self._places[at] <= last]
        return near + labelled[:_MOST_NOTES] * (not self._in_description)

    @cached_property
    def _places(self) -> list[int]:
        """For each unit, how many paragraphs, lists and snippets stand above it."""
        keys = (self._lists.get(at) or unit.block for at, unit in enumerate(self._units))
        return [place for place, (_, members) in enumerate(groupby(keys)) for _ in members]

    @cached_property
    def _warning_units(self) -> tuple[list[int], list[int]]:
        prose = [(at, unit) for at, unit in enumerate(self._units) if unit.kind == "text"]
        alerts = {
            at
            for at, unit in prose
            if unit.quoted
            and re.search(r"\[!(?:WARNING|CAUTION)\][\s>]*$", self._body[max(0, unit.start - 24) : unit.start], re.I)
        }
        labelled = [at for at, unit in prose if at in alerts or cues.is_labelled_warning(unit.text)]
        # "Careful!" alone does not say of what.
        labelled += [at + 1 for at in labelled if len(self._units[at].text) < 25 and self.adjoins(at + 1)]
        return sorted(labelled), sorted({*labelled, *(at for at, unit in prose if cues.warns(unit.text))})

    def _failures(self, run: range) -> list[int]:
        """The sentences in which the author says that this did not help after all."""
        retractions, last = self._retractions, self._units[run[-1]]
        if (
            len(run) > 1
            and last.kind == "text"
            and (cues.says_the_last_failed(last.text) or _holds(retractions, run[-1]))
        ):
            return [run[-1]]
        following = self._units[run.stop] if self.adjoins(run.stop) else None
        if following and following.kind == "text" and cues.says_the_last_failed(following.text):
            return [run.stop]
        if (
            (whole := self._lists.get(run[-1]))
            and self.adjoins(whole.stop)
            and cues.says_the_last_failed(self._units[whole.stop].text)
        ):
            return [whole.stop]
        later = retractions[bisect_left(retractions, run.stop) :][:1]
        # A note at the very top is about all that stands below it.
        on_top = [
            at
            for at in retractions[:1]
            if self._places[at] == 0 < self._places[run.start] and cues.is_later_note(self._units[0].text)
        ]
        return later or on_top

    @cached_property
    def _retractions(self) -> list[int]:
        found, note_until = [], -1
        for at, unit in enumerate(self._units):
            if unit.kind == "text":
                # A bare "Edit:" is about the paragraph below it.
                note_until = unit.block + (len(unit.text) < 16) if cues.is_later_note(unit.text) else note_until
                in_note = unit.block <= note_until or cues.is_later_note(unit.heading)
                found += [at] * cues.takes_back(unit.text, in_later_note=in_note)
        return found


def _holds(ordered: list[int], value: int) -> bool:
    return bisect_left(ordered, value) != bisect_right(ordered, value)
