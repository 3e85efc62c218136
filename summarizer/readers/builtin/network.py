"""The network that reads whole threads: first who judges what, then what each unit is worth in that light."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summarizer.readers.builtin.encoder import WIDTH
from summarizer.readers.builtin.features import PAIR_FEATURES, POST_FEATURES, SIDE_FEATURES, UNIT_FEATURES
from summarizer.readers.builtin.inputs import Inputs, Side
from summarizer.readers.reading import FACTS, VERDICTS

NEEDS = ("nothing", "previous", "next", "more")
HELD = ("settled", "decided", "suggested")
ENDS = ("opens", "closes")
WHOLE = ("request", "unsolved")

_WIDE = 160
_NARROW = 56
_VOICES = 5
_SIGNS = 4  # + and − for a mark, and the same for mere agreement.
_RIVALS = 6
_PIECE = 4096


class Logits(NamedTuple):
    """In `pick`, `fact`, `verdict`, `role`, `link` and `agrees`, class 0 is "none". + comes before −."""

    good: Tensor  # [units, FACTS]
    """For each unit and section, whether it is in a line that would serve there."""
    wrong: Tensor  # [units, FACTS]
    """The same for a line that would mislead there."""
    approved: Tensor  # [units, FACTS]
    faulted: Tensor  # [units, FACTS]
    """Whether a judge would call such a line good, and misleading, if the reader put it forward."""
    pick: Tensor  # [units, 1 + FACTS]
    """In which section the teacher's own summary has it."""
    warning: Tensor  # [units, 1]
    """Whether it is a refuted claim that is worth a line."""
    held: Tensor  # [units, HELD]
    """What the thread takes it for, if it is in a good cause or fix."""
    ends: Tensor  # [units, ENDS]
    """Whether a good line that holds it opens with it, and closes with it."""
    verdict: Tensor  # [units, 1 + VERDICTS]
    fact: Tensor  # [units, 1 + FACTS]
    """Which kind of key fact it states."""
    needs: Tensor  # [units, NEEDS]
    """What a reader must also see to make sense of it."""
    role: Tensor  # [units, 1 + FACTS]
    """Under which heading its wording would fit, whether or not a summary needs it."""
    whole: Tensor  # [threads, WHOLE]
    link: Tensor  # [pairs, 1 + signs]
    """For each pair, whether the reply confirms or disputes the target, as a mark would claim."""
    agrees: Tensor  # [pairs, 1 + signs]
    """Whether it agrees or disagrees in any way. This only helps the network to learn."""
    source: Tensor  # [rows, _SIGNS]
    """For each row of `Inputs.sources`, how strongly that unit says so."""
    judged: Tensor  # [rows, _SIGNS]
    """For each row of `Inputs.claims`, whether that unit is what such a link is about."""


def _in_pieces(rowwise: Callable[..., Tensor], *tables: Tensor) -> Tensor:
    """The same as `rowwise(*tables)`, in bounded memory: 10,000 comments make a million rows."""
    first = rowwise(*(table[:_PIECE] for table in tables))
    if (size := len(tables[0])) <= _PIECE:
        return first
    whole = first.new_empty(size, *first.shape[1:])
    for start in range(0, size, _PIECE):
        rows = slice(start, start + _PIECE)
        whole[rows] = rowwise(*(table[rows] for table in tables)) if start else first
    return whole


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
        posts = posts + torch.cat([self.run(thread)[0] for thread in self.drop(posts).split(inputs.sizes)])
        units = units + self.drop(functional.gelu(self.spread(torch.cat([units, posts[post_of]], 1))))
        return self.norm(units), functional.layer_norm(posts, (_WIDE,))


class UnitInPair(nn.Module):
    """Score each unit on one side of a pair, for each sign."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Linear(_WIDE, 2 * _NARROW)
        self.unit = nn.Linear(_WIDE, _NARROW)
        self.features = nn.Linear(len(SIDE_FEATURES) + 1, _NARROW)
        self.out = nn.Linear(_NARROW, _SIGNS)
        nn.init.constant_(self.out.bias, -3.5)

    def forward(self, pairs: Tensor, units: Tensor, side: Side, likeness: Tensor) -> Tensor:
        """From [pairs, _WIDE], [units, _WIDE] and [rows] to [rows, _SIGNS]."""
        of_pair, of_unit = self.pair(pairs), self.unit(units)

        def score(pair: Tensor, unit: Tensor, features: Tensor, near: Tensor) -> Tensor:
            shift, scale = of_pair.index_select(0, pair).chunk(2, 1)
            given = self.features(torch.cat([features, near[:, None]], 1))
            out: Tensor = self.out((shift + (1 + scale) * of_unit.index_select(0, unit) + given).relu())
            return out

        return _in_pieces(score, side.pair, side.unit, side.features, likeness)


class Rivals(nn.Module):
    """Let each unit see the thread's foremost units in several respects, and how far it falls short of them."""

    def __init__(self) -> None:
        super().__init__()
        self.score = nn.Linear(_WIDE, _RIVALS)
        self.value = nn.Linear(_WIDE, _NARROW)
        self.whole = nn.Linear(_RIVALS * _NARROW, _WIDE)
        self.mix = nn.Linear(2 * _WIDE + _RIVALS, _WIDE)

    def forward(self, units: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """From [units, _WIDE] to the same and [threads, _WIDE]."""
        thread_of, size, scores = inputs.thread_of[inputs.post_of], len(inputs.sizes), self.score(units)
        shares = (scores - _log_sum_by(scores, thread_of, size)[thread_of]).exp()  # [units, _RIVALS]
        whole = self.whole(_sum_by((shares[:, :, None] * self.value(units)[:, None]).flatten(1), thread_of, size))
        seen = whole.index_select(0, thread_of)
        return units + functional.gelu(
            self.mix(torch.cat([units + seen, units * seen, (shares + 1e-4).sqrt()], 1))
        ), whole


class Network(nn.Module):
    """From the encoder's vectors, [units, WIDTH] and the titles' [threads, WIDTH], and the `Inputs` to `Logits`."""

    def __init__(self, dropout: float = 0.1) -> None:
        super().__init__()
        self.drop = nn.Dropout(dropout)
        self.text = nn.Linear(WIDTH, _WIDE)
        self.title = nn.Linear(WIDTH, _NARROW // 4)
        self.given = nn.Linear(len(UNIT_FEATURES) + len(POST_FEATURES) + 4 + _NARROW // 4, _WIDE)
        self.first = Context(dropout)
        self.wording = nn.Linear(2 * _WIDE, len(NEEDS) + 1 + len(FACTS) + len(ENDS))
        self.as_reply = nn.Linear(_WIDE, 2 * _WIDE)
        self.as_target = nn.Linear(_WIDE, 2 * _WIDE)
        self.pair = nn.Sequential(nn.Linear(len(PAIR_FEATURES) + 1, _WIDE), nn.GELU(), nn.Linear(_WIDE, _WIDE))
        self.other_pairs = nn.Linear(_WIDE, _WIDE)
        self.source = UnitInPair()
        self.judged = UnitInPair()
        self.message = nn.Linear(_WIDE, _SIGNS * _NARROW // 2)
        self.heard = nn.Linear(_SIGNS * (2 * _VOICES + _NARROW // 2 + 2), _WIDE)
        self.rivals = Rivals()
        self.second = Context(dropout)
        self.lines = nn.Linear(_WIDE, 2 * len(FACTS) + 1)
        self.pick, self.fact = nn.Linear(_WIDE, 1 + len(FACTS)), nn.Linear(_WIDE, 1 + len(FACTS))
        self.verdict = nn.Linear(_WIDE, 1 + len(VERDICTS))
        self.held = nn.Linear(_WIDE, len(HELD))
        self.whole = nn.Linear(2 * _WIDE, len(WHOLE))
        self.grades = nn.Linear(_WIDE + 2 * len(FACTS) + 1, 2 * len(FACTS))
        with torch.no_grad():  # Most units are no line and no claim.
            self.lines.bias.fill_(-4.0)
            self.pick.bias[0] = self.fact.bias[0] = self.verdict.bias[0] = 4.0

    def forward(self, vectors: Tensor, titles: Tensor, inputs: Inputs) -> Logits:
        post_of, reply, target = inputs.post_of, inputs.reply, inputs.target
        meaning, gists, topical = _topics(vectors.detach(), titles.detach(), inputs)
        like_target, like_reply = (
            _likeness(meaning, gists, inputs.sources, target),
            _likeness(meaning, gists, inputs.claims, reply),
        )
        del meaning  # As with `pairs` below, a long thread's is too large to keep.
        named = 0.5 * self.title(self.drop(functional.layer_norm(titles, (WIDTH,)))).tanh()
        of_post = torch.cat([inputs.posts, named.index_select(0, inputs.thread_of)], 1)
        units = self.text(self.drop(functional.layer_norm(vectors, (WIDTH,))))
        units = units + 2 * self.given(torch.cat([inputs.units, of_post.index_select(0, post_of), topical], 1))
        alone = functional.gelu(units)
        units, posts = self.first(units, inputs)
        wording = self.wording(self.drop(torch.cat([alone, units], 1)))
        needs, role, ends = wording.split([len(NEEDS), 1 + len(FACTS), len(ENDS)], 1)

        pairs = self._pairs(posts, gists, inputs)
        source = self.source(pairs, units, inputs.sources, like_target)
        judged = self.judged(pairs, units, inputs.claims, like_reply)
        link, agrees = (
            functional.pad(x, (1, 0)) for x in _log_sum_by(source, inputs.sources.pair, len(pairs)).chunk(2, 1)
        )
        del pairs

        signs = torch.cat([link.softmax(1)[:, 1:], agrees.softmax(1)[:, 1:]], 1)
        units, foremost = self.rivals(units + self.heard(self._heard(signs, judged, posts, inputs)), inputs)
        units, posts = self.second(units, inputs)
        units = self.drop(units)
        good, wrong, warning = (lines := self.lines(units)).split(len(FACTS), 1)
        approved, faulted = self.grades(torch.cat([units, lines.detach() / 4], 1)).chunk(2, 1)
        whole = self.whole(self.drop(torch.cat([foremost, _max_by(posts, inputs.thread_of, len(titles))], 1)))
        return Logits(
            *(good, wrong, approved, faulted, self.pick(units), warning, self.held(units), ends, self.verdict(units)),
            *(self.fact(units), needs, role, whole, link, agrees, source, judged),
        )

    def _pairs(self, posts: Tensor, gists: Tensor, inputs: Inputs) -> Tensor:
        """From [posts, _WIDE] and [posts, WIDTH] to [pairs, _WIDE]."""
        as_reply, as_target = self.as_reply(posts), self.as_target(posts)

        def describe(reply: Tensor, target: Tensor, features: Tensor) -> Tensor:
            alike = (gists[reply] * gists[target]).sum(1, keepdim=True)
            says, asks = as_reply.index_select(0, reply).chunk(2, 1)
            said, offers = as_target.index_select(0, target).chunk(2, 1)
            return functional.gelu(says + said + asks * offers + 3 * self.pair(torch.cat([features, 2 * alike], 1)))

        pairs = _in_pieces(describe, inputs.reply, inputs.target, inputs.pairs)
        # A reply seldom judges several posts, so each pair is seen beside the reply's other pairs.
        others: Tensor = self.other_pairs(_max_by(pairs, inputs.reply, len(posts)))
        return others.index_select(0, inputs.reply).add_(pairs)

    def _heard(self, signs: Tensor, judged: Tensor, posts: Tensor, inputs: Inputs) -> Tensor:
        """For each unit: who confirms and disputes it, what they say, and how its own post judges and is judged."""
        claims, size = inputs.claims, len(inputs.units)
        against = _max_by(signs, inputs.target, len(posts))  # [posts, _SIGNS]
        own, reporter = (inputs.pairs[:, PAIR_FEATURES.index(name)] for name in ("same_author", "by_reporter"))
        replier = inputs.posts[inputs.reply]
        maintainer, lateness = (replier[:, POST_FEATURES.index(name)] for name in ("by_maintainer", "lateness"))
        voices = torch.stack([own, (1 - own) * reporter, maintainer, lateness, 1 - against[inputs.reply, 1]], 1)
        voiced = (signs[:, :, None] * voices[:, None]).flatten(1)  # [pairs, _SIGNS × _VOICES]
        on_unit = _weighted(voiced.index_select(0, claims.pair), judged.sigmoid())
        words = _weighted(self.message(posts).index_select(0, inputs.reply), signs)
        on_post = [
            _sum_by(voiced, inputs.target, len(posts)).log1p(),
            _sum_by(words, inputs.target, len(posts)).tanh(),
            *(against, _max_by(signs, inputs.reply, len(posts))),
        ]
        return torch.cat([4 * _sum_by(on_unit, claims.unit, size).log1p(), torch.cat(on_post, 1)[inputs.post_of]], 1)


def _weighted(rows: Tensor, signs: Tensor) -> Tensor:
    """[rows, _SIGNS × width] with each sign's part scaled by [rows, _SIGNS]."""
    return (torch.unflatten(rows, 1, (_SIGNS, -1)) * signs[:, :, None]).flatten(1)


def _topics(vectors: Tensor, titles: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor, Tensor]:
    """What each unit and post is about, and how near each unit is to the title, the opening, the whole and its end."""
    thread_of, size = inputs.thread_of[inputs.post_of], len(titles)
    usual = 0.5 * _sum_by(vectors, thread_of, size) / torch.bincount(thread_of)[:, None]
    meaning = functional.normalize(vectors - usual[thread_of], dim=1)
    gists = functional.normalize(_sum_by(meaning, inputs.post_of, len(inputs.posts)), dim=1)  # [posts, WIDTH]
    first, lateness = (inputs.posts[:, [POST_FEATURES.index(name)]] for name in ("is_first", "lateness"))
    parts = [titles - usual, *(_sum_by(gists * weight, inputs.thread_of, size) for weight in (first, 1, lateness**4))]
    near = [(meaning * functional.normalize(part, dim=1)[thread_of]).sum(1) for part in parts]
    return meaning, gists, torch.stack(near, 1)


def _likeness(meaning: Tensor, gists: Tensor, side: Side, other: Tensor) -> Tensor:
    """How near each unit of a side is to the pair's other post."""

    def near(units: Tensor, posts: Tensor) -> Tensor:
        few_units, unit_at = units.unique(return_inverse=True)
        few_posts, post_at = posts.unique(return_inverse=True)
        return (meaning[few_units] @ gists[few_posts].T)[unit_at, post_at]

    return 2 * _in_pieces(near, side.unit, other[side.pair])
