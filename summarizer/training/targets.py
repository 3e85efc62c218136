"""Turn an answer key into what the network should say of a graph, and measure how far off it is."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from summarizer.readers.builtin.graph import Graph
from summarizer.readers.builtin.network import NEEDS, Logits
from summarizer.readers.reading import CLAIMS, FACTS, VERDICTS
from summarizer.training.keys import Key, Span

_LATER_EVIDENCE = 0.8  # A key lists a fact's best statement first.


@dataclass(frozen=True)
class Targets:
    """Laid out as `Logits` is: flags in `source` and `judged`, else distributions, or zeros where the key is silent."""

    fact: Tensor
    claim: Tensor
    verdict: Tensor
    needs: Tensor
    role: Tensor
    link: Tensor
    source: Tensor
    judged: Tensor


def units_in(graph: Graph, span: Span) -> list[int]:
    """The units that make up most of a span, or lie mostly within it."""
    number, start, end = span
    return [
        at
        for at, unit in enumerate(graph.discussion.units)
        if graph.discussion.comment_of(at).number == number
        and 2 * (min(end, unit.end) - max(start, unit.start)) >= min(end - start, unit.end - unit.start)
    ]


def targets_of(graph: Graph, key: Key) -> Targets:
    inputs, size = graph.inputs, len(graph.discussion.units)
    numbers = [post.comment.number for post in graph.discussion.posts]
    ends = zip(inputs.reply.tolist(), inputs.target.tolist(), strict=True)
    pair_of = {(numbers[reply], numbers[target]): at for at, (reply, target) in enumerate(ends)}
    fact, claim = torch.zeros(size, len(FACTS)), torch.zeros(size, len(CLAIMS))
    verdict, link = torch.zeros(size, len(VERDICTS)), torch.zeros(len(pair_of), 2)
    judged = torch.zeros(len(inputs.claims.unit), 2)
    for stated in key.facts:
        for rank, span in reversed(list(enumerate(stated.evidence))):
            fact[units_in(graph, span), FACTS.index(stated.kind)] = _LATER_EVIDENCE if rank else 1.0
    for reply, target, sign in key.links:
        if (reply, target) in pair_of:
            link[pair_of[reply, target], "+-".index(sign)] = 1.0
    for made in key.claims:
        units = units_in(graph, made.span)
        claim[units, CLAIMS.index(made.kind)] = 1.0
        verdict[units, VERDICTS.index(made.verdict)] = 1.0
        rows = torch.isin(inputs.claims.unit, torch.tensor(units, dtype=torch.long))
        for column, replies in enumerate((made.for_, made.against)):
            for reply in replies:
                judged[rows & (inputs.claims.pair == pair_of.get((reply, made.span[0]), -1)), column] = 1.0
    needs = torch.zeros(size, len(NEEDS))
    for span, needed in key.needs:
        needs[units_in(graph, span), NEEDS.index(needed)] = 1.0
    role = torch.zeros(size, 1 + len(FACTS))
    for span, heading in key.roles:
        role[units_in(graph, span), ("none", *FACTS).index(heading)] = 1.0
    source = torch.zeros(len(inputs.sources.unit), 2)
    for span, target, sign in key.grounds:
        rows = torch.isin(inputs.sources.unit, torch.tensor(units_in(graph, span)[:1], dtype=torch.long))
        source[rows & (inputs.sources.pair == pair_of.get((span[0], target), -1)), "+-".index(sign)] = 1.0
    return Targets(_with_none(fact), claim, _with_none(verdict), needs, role, _with_none(link), source, judged)


def _with_none(classes: Tensor) -> Tensor:
    classes = classes / classes.sum(1, keepdim=True).clamp_min(1)
    return torch.cat([1 - classes.sum(1, keepdim=True), classes], 1)


def losses(logits: Logits, targets: Targets, graph: Graph) -> dict[str, Tensor]:
    """Each head's summed cross-entropy. Which unit a link is about is asked only of the true links."""
    linked = targets.link[graph.inputs.claims.pair, 1:]
    judged = functional.binary_cross_entropy_with_logits(logits.judged, targets.judged, linked, reduction="sum")
    # A link's logit is the log-sum of its sources', so the difference is the log of one source's share.
    source = ((logits.link[graph.inputs.sources.pair, 1:] - logits.source) * targets.source).sum()
    return {"judged": judged, "source": source} | {
        name: functional.cross_entropy(getattr(logits, name), getattr(targets, name), reduction="sum")
        for name in ("fact", "claim", "verdict", "needs", "role", "link")
    }
