"""The network that reads a whole thread: first who judges what, then what each unit is worth in that light."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summarizer.readers.builtin.encoder import WIDTH
from summarizer.readers.builtin.features import PAIR_FEATURES, POST_FEATURES, SIDE_FEATURES, UNIT_FEATURES
from summarizer.readers.builtin.graph import Inputs, Side
from summarizer.readers.reading import CLAIMS, FACTS, VERDICTS

NEEDS = ("nothing", "previous", "next", "more")

_WIDE = 128
_NARROW = 48
_VOICES = 5


class Logits(NamedTuple):
    """In `fact`, `verdict`, `role` and `link`, class 0 is "none". Where there are two signs, + comes before −."""

    fact: Tensor  # [units, 1 + FACTS]
    """For each unit, which of `FACTS` it states."""
    claim: Tensor  # [units, CLAIMS]
    """For each unit, which of `CLAIMS` it is, if it is one."""
    verdict: Tensor  # [units, 1 + VERDICTS]
    """For each unit, which of `VERDICTS` the thread gives it."""
    needs: Tensor  # [units, NEEDS]
    """For each unit, which of `NEEDS` a reader must also see to make sense of it."""
    role: Tensor  # [units, 1 + FACTS]
    """For each unit, under which of `FACTS` its wording would fit, whether or not a summary needs it."""
    link: Tensor  # [pairs, 1 + signs]
    """For each pair, whether the reply confirms or disputes the target."""
    source: Tensor  # [rows, signs]
    """For each row of `Inputs.sources` and each sign, how strongly that unit says so."""
    judged: Tensor  # [rows, signs]
    """For each row of `Inputs.claims` and each sign, whether that unit is what such a link is about."""


def _sum_by(values: Tensor, index: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, values.shape[1]).index_add(0, index, values)


def _max_by(values: Tensor, index: Tensor, size: int) -> Tensor:
    spread = index[:, None].expand_as(values)
    return values.new_zeros(size, values.shape[1]).scatter_reduce(0, spread, values, "amax", include_self=False)


def _log_sum_by(values: Tensor, index: Tensor, size: int) -> Tensor:
    peak = _max_by(values.detach(), index, size)
    return peak + _sum_by((values - peak[index]).exp(), index, size).clamp_min(1e-9).log()


class Context(nn.Module):
    """Let each unit see its neighbours, its post and, through a Bi-LSTM over the posts, the whole thread."""

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.near = nn.Linear(3 * _WIDE, _WIDE)
        self.attend = nn.Linear(_WIDE, 1)
        self.pool = nn.Linear(2 * _WIDE + len(POST_FEATURES), _WIDE)
        self.run = nn.LSTM(_WIDE, _WIDE // 2, bidirectional=True)
        self.spread = nn.Linear(2 * _WIDE, _WIDE)
        self.norm = nn.LayerNorm(_WIDE)
        self.drop = nn.Dropout(dropout)

    def forward(self, units: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """From [units, _WIDE] to the same and [posts, _WIDE]."""
        post_of, size = inputs.post_of, len(inputs.posts)
        joined = (post_of[1:] == post_of[:-1])[:, None]
        before = functional.pad(units[:-1] * joined, (0, 0, 1, 0))
        after = functional.pad(units[1:] * joined, (0, 0, 0, 1))
        units = units + self.drop(functional.gelu(self.near(torch.cat([before, units, after], 1))))
        scores = self.attend(units)
        mean = _sum_by(units * (scores - _log_sum_by(scores, post_of, size)[post_of]).exp(), post_of, size)
        posts = self.pool(torch.cat([mean, _max_by(units, post_of, size), inputs.posts], 1))
        posts = posts + self.run(self.drop(posts))[0]
        units = units + self.drop(functional.gelu(self.spread(torch.cat([units, posts[post_of]], 1))))
        return self.norm(units), functional.layer_norm(posts, (_WIDE,))


class UnitInPair(nn.Module):
    """Score each unit on one side of a pair, for both signs."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Linear(_WIDE, 2 * _NARROW)
        self.unit = nn.Linear(_WIDE, _NARROW)
        self.features = nn.Linear(len(SIDE_FEATURES) + 1, _NARROW)
        self.out = nn.Linear(_NARROW, 2)
        nn.init.constant_(self.out.bias, -2.5)

    def forward(self, pairs: Tensor, units: Tensor, side: Side, likeness: Tensor) -> Tensor:
        """From [pairs, _WIDE], [units, _WIDE] and [rows] to [rows, signs]."""
        shift, scale = self.pair(pairs).index_select(0, side.pair).chunk(2, 1)
        given = self.features(torch.cat([side.features, likeness[:, None]], 1))
        out: Tensor = self.out((shift + (1 + scale) * self.unit(units).index_select(0, side.unit) + given).relu())
        return out


class Network(nn.Module):
    """From the encoder's vectors, [units, WIDTH], and a thread's `Inputs` to `Logits`."""

    def __init__(self, dropout: float = 0.1) -> None:
        super().__init__()
        self.drop = nn.Dropout(dropout)
        self.text = nn.Linear(WIDTH, _WIDE)
        self.given = nn.Linear(len(UNIT_FEATURES) + len(POST_FEATURES) + 2, _WIDE)
        self.first = Context(dropout)
        self.wording = nn.Linear(2 * _WIDE, len(NEEDS) + 1 + len(FACTS))
        self.as_reply = nn.Linear(_WIDE, 2 * _WIDE)
        self.as_target = nn.Linear(_WIDE, 2 * _WIDE)
        self.pair = nn.Sequential(nn.Linear(len(PAIR_FEATURES) + 1, _WIDE), nn.GELU(), nn.Linear(_WIDE, _WIDE))
        self.rivals = nn.Linear(_WIDE, _WIDE)
        self.source = UnitInPair()
        self.judged = UnitInPair()
        self.message = nn.Linear(_WIDE, 2 * _NARROW)
        self.heard = nn.Linear(4 * _VOICES + 2 * _NARROW + 4, _WIDE)
        self.second = Context(dropout)
        self.out = nn.Linear(_WIDE, len(FACTS) + len(CLAIMS) + len(VERDICTS) + 2)
        with torch.no_grad():  # Most units are no fact and no claim.
            self.out.bias[[0, 1 + len(FACTS) + len(CLAIMS)]] = 4.0

    def forward(self, vectors: Tensor, inputs: Inputs) -> Logits:
        post_of, reply, target = inputs.post_of, inputs.reply, inputs.target
        meaning = functional.normalize(vectors - 0.5 * vectors.mean(0), dim=1).detach()
        gists = functional.normalize(_sum_by(meaning, post_of, len(inputs.posts)), dim=1)  # [posts, WIDTH]
        topical = meaning @ torch.stack([gists[0], functional.normalize(gists.sum(0), dim=0)], 1)
        units = self.text(self.drop(functional.layer_norm(vectors, (WIDTH,))))
        units = units + 2 * self.given(torch.cat([inputs.units, inputs.posts[post_of], topical], 1))
        alone = functional.gelu(units)
        units, posts = self.first(units, inputs)
        needs, role = self.wording(self.drop(torch.cat([alone, units], 1))).split([len(NEEDS), 1 + len(FACTS)], 1)

        alike = (gists[reply] * gists[target]).sum(1, keepdim=True)
        says, asks = self.as_reply(posts).index_select(0, reply).chunk(2, 1)
        said, offers = self.as_target(posts).index_select(0, target).chunk(2, 1)
        pairs = functional.gelu(says + said + asks * offers + 3 * self.pair(torch.cat([inputs.pairs, 2 * alike], 1)))
        # A reply seldom judges several posts, so each pair is seen beside the reply's other pairs.
        pairs = pairs + self.rivals(_max_by(pairs, reply, len(posts))).index_select(0, reply)
        source = self.source(pairs, units, inputs.sources, _likeness(meaning, gists, inputs.sources, target))
        judged = self.judged(pairs, units, inputs.claims, _likeness(meaning, gists, inputs.claims, reply))
        link = functional.pad(_log_sum_by(source, inputs.sources.pair, len(pairs)), (1, 0))

        units, _ = self.second(units + self.heard(self._heard(link, judged, posts, inputs)), inputs)
        fact, claim, verdict = self.out(self.drop(units)).split([1 + len(FACTS), len(CLAIMS), 1 + len(VERDICTS)], 1)
        return Logits(fact, claim, verdict, needs, role, link, source, judged)

    def _heard(self, link: Tensor, judged: Tensor, posts: Tensor, inputs: Inputs) -> Tensor:
        """For each unit: who confirms and disputes it, what they say, and how its own post judges and is judged."""
        claims, size = inputs.claims, len(inputs.units)
        signs = link.softmax(1)[:, 1:]  # [pairs, signs]
        against = _max_by(signs, inputs.target, len(posts))  # [posts, signs]
        own, reporter = (inputs.pairs[:, PAIR_FEATURES.index(name)] for name in ("same_author", "by_reporter"))
        replier = inputs.posts[inputs.reply]
        maintainer, lateness = (replier[:, POST_FEATURES.index(name)] for name in ("by_maintainer", "lateness"))
        voices = torch.stack([own, (1 - own) * reporter, maintainer, lateness, 1 - against[inputs.reply, 1]], 1)
        voiced = (signs[:, :, None] * voices[:, None]).flatten(1)  # [pairs, signs × _VOICES]
        on_unit = voiced.index_select(0, claims.pair) * judged.sigmoid().repeat_interleave(_VOICES, 1)
        words = self.message(posts).index_select(0, inputs.reply) * signs.repeat_interleave(_NARROW, 1)
        on_post = [
            _sum_by(voiced, inputs.target, len(posts)).log1p(),
            _sum_by(words, inputs.target, len(posts)).tanh(),
            *(against, _max_by(signs, inputs.reply, len(posts))),
        ]
        return torch.cat([4 * _sum_by(on_unit, claims.unit, size).log1p(), torch.cat(on_post, 1)[inputs.post_of]], 1)


def _likeness(meaning: Tensor, gists: Tensor, side: Side, other: Tensor) -> Tensor:
    """How near each unit of a side is to the pair's other post, worked out in pieces to bound the memory."""
    pieces = zip(side.unit.split(4096), other[side.pair].split(4096), strict=True)
    near = []
    for units, posts in pieces:
        (few_units, unit_at), (few_posts, post_at) = (
            units.unique(return_inverse=True),
            posts.unique(return_inverse=True),
        )
        near.append((meaning[few_units] @ gists[few_posts].T)[unit_at, post_at])
    return 2 * torch.cat(near)
