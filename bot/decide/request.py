"""What to ask of the summarizer, given a report's commands. The bot and its previews share this. Pure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib.metadata import version

from bot.commands.effects import Effect, Effects
from bot.commands.naming import Names
from bot.commands.orders import Orders
from bot.commands.parse import to_summarize
from bot.commands.permissions import Ask, id_of, signed
from bot.commands.reading import read_orders
from bot.config.settings import Policy, SummarySettings
from bot.render.comment import is_intact, quotations
from bot.render.marker import edition_of, fingerprint
from bot.store.record import CommandRecord
from connectors.base import Dialect, OwnComment, Report
from summarizer.summary import Request, Standing
from summarizer.thread import Comment, Thread

_RELEASE = version("bugbrief")


def thread_of(report: Report, handle: str | None, policy: Policy) -> Thread:
    thread = to_summarize(
        report.thread, handle, report.accounts, policy.exclude_authors, policy.maintainers, signed(report)
    )
    # Words that anyone may have edited have no maintainer behind them.
    plain = (one.model_copy(update={"role": None}) if one.number in report.unsigned else one for one in thread.comments)
    return thread.model_copy(update={"comments": tuple(plain)})


def excluding_label(report: Report, policy: Policy) -> str | None:
    return min(policy.exclude_labels & {label.lower() for label in report.labels}, default=None)


def nameable(report: Report) -> tuple[Comment, ...]:
    """The thread's comments and the hidden commands, whose numbers must keep their meaning."""
    return (*report.thread.comments, *report.unquotable)


def request_for(thread: Thread, orders: Orders, settings: SummarySettings) -> Request:
    pinned, dropped = (
        frozenset(each.number for each in thread.comments if id_of(each) in ids)
        for ids in (orders.pinned, orders.dropped)
    )
    words = round(settings.max_words * orders.scale)
    return Request(thread, settings.method, words, pinned, dropped, corrections=orders.corrections)


def editions(request: Request, model: str | None, orders: Orders) -> list[str]:
    """Stamps for the release, the reader and the settings: one before each correction, and last the present one.

    So a further correction leaves the other lines standing, while taking one back has them chosen afresh.
    """
    chosen_by = (_RELEASE, request.method, model, request.max_words, sorted(orders.pinned), sorted(orders.dropped))
    steps = ("".join(orders.steps[:count]) for count in range(len(orders.steps) + 1))
    return [fingerprint(f"{chosen_by}{orders.last_reset}{each}")[:6] for each in steps]


def standing_in(
    summary: OwnComment | None,
    request: Request,
    model: str | None,
    orders: Orders,
    dialect: Dialect,
    news: Iterable[int] = (),
) -> Standing | None:
    """What the summary says, if its lines were chosen as they would be now. `news` adds to what came after it."""
    if summary is None or request.method != "brief" or edition_of(summary.body) not in editions(request, model, orders):
        return None
    from bot.render.standing import standing_of  # It brings in numpy, which an idle pass can do without.

    thread, since = request.thread, summary.edited or summary.created
    later = (each.number for each in thread.comments if (each.edited or each.created) > since)
    pinned = quotations(orders.pinned_lines, thread, dialect)
    return standing_of(summary.body, thread, dialect, frozenset((*news, *later)), pinned)


def _unanswered(ask: Ask, _effects: list[Effect], maintainer: bool) -> CommandRecord:
    return CommandRecord(ask.key, "", maintainer, "stale", ask.at)


@dataclass(frozen=True)
class Preview:
    """Makes the request that the bot would, from the thread alone."""

    settings: SummarySettings
    model: str | None
    policy: Policy
    sized: bool = False
    """The length was given, so `short` and `long` do not count."""

    def request(
        self, report: Report, handle: str | None, dialect: Dialect, is_maintainer: Callable[[str], bool]
    ) -> Request:
        # Without an account, the bot's comment is known only by its marker, which anyone can forge.
        anyones = [OwnComment(id_of(one), one.body, one.created, one.url, one.edited) for one in report.thread.comments]
        shown = [each for each in (report.own if handle else anyones) if not (each.hidden or each.withdrawn)]
        summary = next((each for each in shown if is_intact(each.body)), None)
        thread = thread_of(report, handle, self.policy)
        effects = Effects(thread, Names(nameable(report), dialect.shows_numbers, summary))
        orders, _ = read_orders(report, handle, effects, self.policy, is_maintainer, {}, _unanswered)
        request = request_for(thread, replace(orders, scale=1) if self.sized else orders, self.settings)
        bots = {id_of(each) for each in report.thread.comments if each.bot}
        trusted = summary if summary and (handle or summary.id in bots) else None
        return replace(request, standing=standing_in(trusted, request, self.model, orders, dialect))
