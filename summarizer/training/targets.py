"""Turn labels into what the network should say of a graph, and measure how far off it is."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nan
from torch.nn import functional

from summarizer.readers.builtin.graph import Graph
from summarizer.readers.builtin.inputs import Inputs, Side
from summarizer.readers.builtin.network import ENDS, HELD, NEEDS, WHOLE, Logits
from summarizer.readers.reading import FACTS, SECTION_OF_FACT, VERDICTS
from summarizer.training.keys import Key, Span
from summarizer.training.picks import Picks
from summarizer.training.verdicts import Verdicts

_LATER_EVIDENCE = 0.8  # Labels list the best passage first.
_CLASSES = ("pick", "held", "verdict", "fact", "needs", "role", "link", "agrees")
_FLAGS = ("good", "wrong", "approved", "faulted", "warning", "ends", "whole", "judged")
_MARK, _AGREEMENT = 0, 2  # Where each kind's two signs start in `source` and `judged`.


class Places:
    """Finds a label's spans and comments in a graph."""

    def __init__(self, graph: Graph) -> None:
        self._discussion, inputs = graph.discussion, graph.inputs
        numbers = [post.comment.number for post in self._discussion.posts]
        self._post_of = {number: at for at, number in enumerate(numbers)}
        ends = zip(inputs.reply.tolist(), inputs.target.tolist(), strict=True)
        self.pair_of = {(numbers[reply], numbers[target]): at for at, (reply, target) in enumerate(ends)}

    def units(self, span: Span) -> list[int]:
        """Those that make up most of a span, or lie mostly within it."""
        number, start, end = span
        return [
            at
            for at in self._discussion.units_of(self._post_of.get(number, -1))
            for unit in [self._discussion.units[at]]
            if 2 * (min(end, unit.end) - max(start, unit.start)) >= min(end - start, unit.end - unit.start)
        ]

    def rows(self, side: Side, reply: int, target: int, units: list[int]) -> Tensor:
        among = torch.isin(side.unit, torch.tensor(units, dtype=torch.long))
        return among & (side.pair == self.pair_of.get((reply, target), -1))


def targets_of(graph: Graph, key: Key | None, picks: Picks | None) -> Logits:
    """Distributions, which are all zeros where the labels are silent, and flags, which are NaN there."""
    inputs, size, places = graph.inputs, len(graph.discussion.units), Places(graph)
    flags = dict.fromkeys(("good", "wrong", "approved", "faulted"), len(FACTS)) | {"warning": 1, "ends": len(ENDS)}
    classes = dict.fromkeys(("pick", "fact", "role"), 1 + len(FACTS))
    classes |= {"held": len(HELD), "verdict": 1 + len(VERDICTS), "needs": len(NEEDS)}
    targets = Logits(
        **{name: torch.full((size, width), nan) for name, width in flags.items()},
        **{name: torch.zeros(size, width) for name, width in classes.items()},
        **{name: torch.zeros(len(inputs.pairs), 3) for name in ("link", "agrees")},
        whole=torch.full((1, len(WHOLE)), nan),
        source=torch.zeros(len(inputs.sources.unit), 4),
        judged=torch.full((len(inputs.claims.unit), 4), nan),
    )
    if key:
        _add_key(targets, key, places, inputs)
    if picks:
        _add_lines(targets, picks, places)
        _add_judgments(targets, picks, places, inputs)
    for name in ("pick", "fact", "verdict", "link", "agrees"):
        if name == "verdict" or (key if name in ("fact", "agrees") else picks):
            _complete(getattr(targets, name))
    return targets


def _complete(table: Tensor) -> None:
    """Give the class "none" what the others leave."""
    table /= table.sum(1, keepdim=True).clamp_min(1)
    table[:, 0] = 1 - table.sum(1)


def _add_key(targets: Logits, key: Key, places: Places, inputs: Inputs) -> None:
    for stated in key.facts:
        for rank, span in reversed(list(enumerate(stated.evidence))):
            targets.fact[places.units(span), 1 + FACTS.index(stated.kind)] = _LATER_EVIDENCE if rank else 1.0
    _add_links(targets.agrees, targets.judged[:, _AGREEMENT:], key.links, places, inputs)
    for made in key.claims:
        units = places.units(made.span)
        targets.verdict[units, 1 + VERDICTS.index(made.verdict)] = 1.0
        for column, replies in enumerate((made.for_, made.against), _AGREEMENT):
            for reply in replies:
                targets.judged[places.rows(inputs.claims, reply, made.span[0], units), column] = 1.0
    for span, needed in key.needs:
        targets.needs[places.units(span), NEEDS.index(needed)] = 1.0
    for span, heading in key.roles:
        targets.role[places.units(span), ("none", *FACTS).index(heading)] = 1.0
    for span, target, sign in key.grounds:
        rows = places.rows(inputs.sources, span[0], target, places.units(span)[:1])
        targets.source[rows, _AGREEMENT + "+-".index(sign)] = 1.0


def _add_links(
    table: Tensor, judged: Tensor, links: Iterable[tuple[int, int, str]], places: Places, inputs: Inputs
) -> None:
    """Which unit a link is about is asked only of the true links."""
    for reply, target, sign in links:
        if (pair := places.pair_of.get((reply, target))) is not None:
            table[pair, 1 + "+-".index(sign)] = 1.0
            judged[inputs.claims.pair == pair, "+-".index(sign)] = 0.0


def _add_lines(targets: Logits, picks: Picks, places: Places) -> None:
    for table in (targets.good, targets.wrong, targets.warning):
        table.zero_()
    targets.whole[0] = torch.tensor([picks.topic == "request", picks.unsolved])
    ends = defaultdict[int, list[tuple[bool, bool]]](list)
    for section, span in picks.wrong:
        targets.wrong[places.units(span), SECTION_OF_FACT.index(section)] = 1.0
    for line in [*picks.also, *picks.lines]:
        kind = SECTION_OF_FACT.index(line.section)
        for rank, units in reversed(list(enumerate(map(places.units, line.spans)))):
            for unit in units:
                ends[unit] += [(unit == units[0], unit == units[-1])] * (1 if rank else 2)
            if line.held == "refuted":
                targets.warning[units] = targets.wrong[units, kind] = 1.0
                continue
            targets.good[units, kind], targets.wrong[units, kind] = 1.0, 0.0
            if line in picks.lines:
                targets.pick[units, 1 + kind] = _LATER_EVIDENCE if rank else 1.0
            if line.section in ("cause", "solution"):
                targets.held[units] = torch.eye(len(HELD))[HELD.index(line.held)]
    for unit, seen in ends.items():
        targets.ends[unit] = torch.tensor(seen, dtype=torch.float32).mean(0)


def _add_judgments(targets: Logits, picks: Picks, places: Places, inputs: Inputs) -> None:
    links = [(reply[0], claim[0], sign) for claim, reply, sign in picks.judgments]
    _add_links(targets.link, targets.judged[:, _MARK:], links, places, inputs)
    targets.verdict.zero_()
    for claim, reply, sign in sorted(picks.judgments, key=lambda judgment: judgment[2]):
        units, column = places.units(claim), _MARK + "+-".index(sign)
        targets.judged[places.rows(inputs.claims, reply[0], claim[0], units), column] = 1.0
        targets.source[places.rows(inputs.sources, reply[0], claim[0], places.units(reply)[:1]), column] = 1.0
        stands = bool(targets.good[units].any())
        if sign == "-" or stands or not targets.wrong[units].any():
            verdict = "confirmed" if sign == "+" else "mixed" if stands else "refuted"
            targets.verdict[units] = torch.eye(1 + len(VERDICTS))[1 + VERDICTS.index(verdict)]


def with_verdicts(targets: Logits, graph: Graph, verdicts: Verdicts) -> Logits:
    """A unit that is in several judged lines gets their mean."""
    targets, places = Logits(*(table.clone() for table in targets)), Places(graph)
    grades = defaultdict[tuple[int, int], list[tuple[bool, bool]]](list)
    for span, section, disputed, grade in verdicts.lines:
        for unit in () if disputed else places.units(span):
            grades[unit, SECTION_OF_FACT.index(section)].append((grade == "good", grade == "misleads"))
    for place, seen in grades.items():
        targets.approved[place], targets.faulted[place] = torch.tensor(seen, dtype=torch.float32).mean(0)
    return targets


def losses(logits: Logits, targets: Logits, inputs: Inputs) -> dict[str, Tensor]:
    """Each head's summed cross-entropy."""
    # A link's logit is the log-sum of its sources', so the difference is the log of one source's share.
    links = torch.cat([logits.link[:, 1:], logits.agrees[:, 1:]], 1)
    found = {"source": ((links[inputs.sources.pair] - logits.source) * targets.source).sum()}
    for name in _CLASSES:
        found[name] = functional.cross_entropy(getattr(logits, name), getattr(targets, name), reduction="sum")
    for name in _FLAGS:
        known = ~(wanted := getattr(targets, name)).isnan()
        found[name] = functional.binary_cross_entropy_with_logits(
            getattr(logits, name)[known], wanted[known], reduction="sum"
        )
    return found
