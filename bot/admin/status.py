"""The state of each tracker, from the database alone."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

from bot.config.load import Config
from bot.render.wording import counted, when
from bot.store.database import Database
from bot.store.ledger import KEEP_SPENDING, StoredLedger
from bot.store.overview import Overview
from bot.store.record import Work
from summarizer.readers.llm.ledger import Spending

NOTICE_LIFE = timedelta(days=30)
WAITS: dict[Work, str] = {
    "command": "with a command",
    "doubt": "with a post in doubt",
    "change": "to read",
    "lull": "waiting for a lull",
    "cap": "waiting for max_new_per_hour",
    "wait": "waiting for repost_every",
}
_MOST_FAILING = 10


def describe(config: Config, database: Database, now: datetime) -> Iterator[str]:
    if config.dry_run:
        yield "dry_run is on. A dry run leaves no record, so only live runs show here."
    for place, tracker in enumerate(config.trackers):
        overview, settings = Overview(database, tracker.settings.address), tracker.settings
        projects = overview.served(settings)
        gap = "\n" if place or config.dry_run else ""
        yield f"{gap}{tracker.settings.kind} at {overview.tracker}"
        for project in projects:
            if project in settings.projects or _has_news(overview, project):
                is_pattern = project in settings.projects and project not in settings.named
                rows = chain(_polling(overview, project, now), (_fits if is_pattern else _work)(overview, project, now))
                yield f"  {project}"
                yield from (f"    {label:<11}{text}" for label, text in rows)
        yield from history(overview, projects, now)
    if llm := config.llm:
        ledger = StoredLedger(database, lambda: now)
        yield f"\n{llm.model} at {llm.url}"
        yield f"    today      {_spent(ledger.spent_today())}, of {llm.daily_tokens:,} a day"
        yield f"    {KEEP_SPENDING.days} days    {_spent(ledger.spent_since(now - KEEP_SPENDING))}"


def history(overview: Overview, projects: Iterable[str], now: datetime, number: str | None = None) -> Iterator[str]:
    """The recent writes and notices, on all reports or on one."""
    projects = tuple(projects)
    if writes := overview.latest_writes(projects, number):
        yield "  Recent writes"
        yield from (f"    {each.at:%Y-%m-%d %H:%M} UTC  {_write(each, named=number is None)}" for each in writes)
    if notices := overview.notices(projects, now - NOTICE_LIFE, number):
        yield "  For you to put right"
        yield from (f"    {each.at:%Y-%m-%d %H:%M} UTC  {each.text}" for each in notices)


def _has_news(overview: Overview, project: str) -> bool:
    error = overview.project(project).error
    return bool(error or overview.summaries(project) or overview.pending(project) or overview.failing(project))


def _polling(overview: Overview, project: str, now: datetime) -> Iterator[tuple[str, str]]:
    state = overview.project(project)
    yield "last poll", when(state.polled_at, now) if state.polled_at else "never"
    if state.error:
        yield "error", state.error
    if state.paused_until and state.paused_until > now:
        yield "paused", f"by the tracker; resumes {when(state.paused_until, now)}"
    if (quota := state.quota) and quota.resets_at > now:
        yield "quota", f"{quota.left:,} of {quota.limit:,} requests left; resets {when(quota.resets_at, now)}"
    elif quota:
        yield "quota", f"{quota.limit:,} requests; has reset since the last poll"
    elif state.polled_at:
        yield "quota", "the tracker states none"


def _fits(overview: Overview, pattern: str, now: datetime) -> Iterator[tuple[str, str]]:
    yield "covers", f"{counted(len(overview.listed(pattern)), 'project')}; those with summaries or work are shown"


def _work(overview: Overview, project: str, now: datetime) -> Iterator[tuple[str, str]]:
    yield "summaries", f"{overview.summaries(project):,}"
    pending = overview.pending(project)
    waits = [f"{pending[work]:,} {words}" for work, words in WAITS.items() if pending[work]]
    yield "pending", ", ".join(waits) or "nothing"
    if drafts := overview.drafts(project):
        yield "drafts", f"{len(drafts):,} waiting for `bugbrief review`"
    failing = overview.failing(project)
    for each in failing[:_MOST_FAILING]:
        retry = f"{counted(each.failures, 'try', 'tries')}; the next {when(max(each.due_at, now), now)}"
        yield "failing", f"{each.url or f'{project}#{each.number}'} ({retry}): {each.reason.removeprefix('failed: ')}"
    if failing[_MOST_FAILING:]:
        yield "failing", f"and {len(failing) - _MOST_FAILING:,} more"


def _spent(spending: Spending) -> str:
    split = f"{spending.prompt_tokens:,} in prompts, {spending.answer_tokens:,} in answers"
    return f"{counted(spending.requests, 'request')}, {counted(spending.tokens, 'token')} ({split})"


def _write(write: Any, *, named: bool) -> str:
    outcome = {"done": "", "seen": "", "failed": " (failed)", "unknown": " (no answer)"}[write.outcome]
    report = f"{write.url or f'{write.project}#{write.number}'}  " if named else ""
    return f"{write.kind + outcome:<8}  {report}{write.reason}"
