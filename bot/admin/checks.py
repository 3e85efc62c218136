"""Try all that a run needs, and write nothing. One failure hides no other."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from sqlalchemy import URL

from bot.admin.finding import Finding, failure
from bot.admin.llm_check import check_language_model
from bot.config.load import Config, Tracker
from bot.config.settings import SummarySettings
from bot.render.wording import counted
from bot.run.batch import Engine
from bot.run.dry_run import DryRun
from bot.run.worker import Worker, utc_now
from bot.store.database import IN_MEMORY, Database, DatabaseError, file_of
from bot.store.overview import Overview, open_to_read
from bot.store.store import Store
from connectors.base import Connector
from connectors.registry import connect
from summarizer.errors import BugbriefError, InputError, ModelError
from summarizer.summary import Item, Method, Request, Summary


def run_checks(config: Config, engine_for: Callable[[Tracker], Engine]) -> Iterator[Finding]:
    """Each finding, as soon as it is made."""
    tables = [each.settings for each in config.trackers]
    patterns = [entry for table in tables for entry in table.projects if entry not in table.named]
    named = sum(len(table.named) for table in tables)
    projects = ", ".join([counted(named, "project")] * bool(named) + patterns)
    yield Finding("config", f"{projects}, with dry_run {'on' if config.dry_run else 'off'}")
    yield _attempt("database", partial(_database, config.database))
    local = [each for each in config.trackers if not each.llm]
    for tracker in {(each.summary.device, each.summary.method, each.summary.encoder): each for each in local}.values():
        yield (device := _attempt("device", partial(_device, tracker.summary)))
        if not device.error:
            yield _attempt("model", partial(_model, tracker.summary, engine_for(tracker)))
    for llm in {each.llm for each in config.trackers if each.llm}:
        yield from check_language_model(llm)
    for tracker in config.trackers:
        yield from _tracker(tracker, _FirstWords() if tracker.llm else engine_for(tracker))


class _FirstWords:
    """Stands in for the language model in a count of the reports, which should cost no tokens and send nothing."""

    def load(self, method: Method) -> None:
        pass

    def attempt(self, requests: Iterable[Request]) -> Iterator[Summary]:
        for request in requests:
            items = (
                Item(section="problem", kind="text", text=each.body[:100], comment=each.number)
                for each in request.thread.comments[:1]
            )
            yield Summary(id=request.thread.id, items=tuple(items))


def _attempt(topic: str, trial: Callable[[], str]) -> Finding:
    try:
        return Finding(topic, trial())
    except BugbriefError as error:
        return failure(topic, error)


def _database(url: URL) -> str:
    if file := file_of(url):
        # SQLite keeps its journal, and the bot its locks, beside the file.
        needed: list[Path] = [file.parent, file] if file.exists() else [file.parent]
        if barred := [path for path in needed if not os.access(path, os.W_OK)]:
            raise DatabaseError(f"{barred[0]} is missing or may not be written. Mend that, or change `database`.")
    with closing(Database(url if not file or file.exists() else IN_MEMORY, migrate=False)) as database:
        database.verify()
    with open_to_read(url) as database:
        name = file or url.set(query={}).render_as_string()
        return f"{name} is ready" if database.url == url else f"{name} will be set up or upgraded by the next live run"


def _device(summary: SummarySettings) -> str:
    from summarizer.devices import encoder_device, resolve

    return (encoder_device if summary.method == "brief" else resolve)(summary.device).type


def _model(summary: SummarySettings, engine: Engine) -> str:
    engine.load(summary.method)
    return f"{summary.method} is loaded"


def _tracker(tracker: Tracker, engine: Engine) -> Iterator[Finding]:
    try:
        connector = connect(tracker.settings)
    except BugbriefError as error:
        yield failure("credentials", error)
        return
    yield Finding("credentials", f"{connector.handle} on {tracker.settings.address}")
    with closing(Database(IN_MEMORY)) as database:
        store = Store(database, tracker.settings.address)
        dry_run = DryRun(connector, lambda _: None, utc_now)
        outcome = Worker(_without_waits(tracker), lambda: dry_run, store, engine).run_pass()
        errors = [*outcome.errors, *map(InputError, outcome.skipped)]
        yield from (failure("reading", error) for error in errors if not isinstance(error, ModelError))
        for entry in tracker.settings.projects:
            if not store.overview.project(entry).polled_at:
                continue
            projects = [entry]
            if entry not in tracker.settings.named:
                projects = store.overview.listed(entry)
                yield Finding("projects", f"{entry}: {counted(len(projects), 'project')}", note=not projects)
            # Those of a pattern share an owner, and so what the token or App was granted.
            yield from (_rights(connector, each) for each in projects[:1])
            if not any(isinstance(error, ModelError) for error in errors):
                yield from _forecast(tracker, store.overview, entry, projects)


def _without_waits(tracker: Tracker) -> Tracker:
    """The lull and the cap only put a comment off, so neither may lower the count."""
    cap = sys.maxsize if tracker.policy.max_new_per_hour else 0
    # No real thread goes to the language model here, so nobody can tell whether it would be sure.
    post_when = "always" if tracker.llm or tracker.policy.post_when == "approved" else tracker.policy.post_when
    update = {"quiet_for": timedelta(), "max_new_per_hour": cap, "post_when": post_when}
    return replace(tracker, policy=tracker.policy.model_copy(update=update))


def _rights(connector: Connector, project: str) -> Finding:
    try:
        doubt = connector.check_rights(project)
    except BugbriefError as error:
        return failure("permissions", error)
    return Finding("permissions", f"{project}: {doubt or 'may write'}", note=bool(doubt))


def _forecast(tracker: Tracker, overview: Overview, entry: str, projects: list[str]) -> Iterator[Finding]:
    policy = tracker.policy
    posts = sum(overview.writes_since(each, utc_now() - timedelta(days=1))["post"] for each in projects)
    text = f"{entry}: {counted(posts, 'report')} would get a comment"
    text += " if the model is sure" * bool(posts and tracker.llm and policy.post_when == "sure")
    if posts and policy.post_when == "approved":
        text += " once you approve it in `bugbrief review`"
    elif posts > policy.max_new_per_hour:
        text += f", at most {policy.max_new_per_hour} unasked an hour"
    elif not posts:
        text += (
            f". One needs {policy.min_comments} replies (min_comments) and a recent change (lookback), or a command. "
            "`bugbrief backfill` takes older ones."
        )
    yield Finding("reports", text, note=not posts)
    for reason, count in sum(map(overview.reasons, projects), Counter[str]()).most_common(5):
        yield Finding("reports", f"{entry}: {count:,} would not: {reason}", note=True)
