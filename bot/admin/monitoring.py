"""Prometheus metrics and a health check. Both are read from the database at each request."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from datetime import datetime, timedelta
from socketserver import ThreadingMixIn
from threading import Thread
from typing import get_args
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, ProcessCollector, generate_latest

from bot.admin.status import NOTICE_LIFE, WAITS
from bot.commands.permissions import HOUR
from bot.render.wording import when
from bot.run.worker import Worker
from bot.store.database import DatabaseError
from bot.store.ledger import StoredLedger
from bot.store.overview import Overview
from bot.store.store import WriteKind
from summarizer.errors import BugbriefError

METRICS = {
    "last_poll_timestamp_seconds": ("When a poll last went well.", ()),
    "poll_failing": ("1 if the last poll failed.", ()),
    "quota_remaining": ("The requests that the tracker still allowed at its last reply.", ()),
    "summaries": ("Reports that have a summary.", ()),
    "drafts": ("Reports whose draft awaits a review", ()),
    "failing_reports": ("Reports that are being backed off.", ()),
    "notices": ("Things for the admin to put right, from the last 30 days.", ()),
    "pending_reports": ("Reports that await work.", ("work",)),
    "writes_last_hour": ("Writes that went through in the last hour.", ("kind",)),
}
"""Each gauge's help, and its labels besides `tracker` and `project`."""
LLM_METRICS = {
    "llm_requests_today": "Requests to the language model since midnight UTC.",
    "llm_prompt_tokens_today": "The tokens of their prompts.",
    "llm_answer_tokens_today": "The tokens of their answers.",
}
"""One gauge for each field of `Spending`."""

_LEAST_PATIENCE = timedelta(minutes=15)


class Monitor:
    """A WSGI application."""

    def __init__(self, workers: Sequence[Worker], poll_every: timedelta) -> None:
        self._trackers = [(each.store.overview, each.tracker.settings) for each in workers]
        self._clock = workers[0].clock
        self._ledger = StoredLedger(workers[0].store.overview.database, self._clock)
        self._started = self._clock()
        self._patience = max(5 * poll_every, _LEAST_PATIENCE)

    def __call__(self, request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        kind = "text/plain; charset=utf-8"
        try:
            match request["PATH_INFO"].rstrip("/"):
                case "/metrics":
                    status, body, kind = "200 OK", self._metrics(), CONTENT_TYPE_LATEST
                case "/health":
                    faults = "".join(self._faults())
                    status, body = "503 Service Unavailable" if faults else "200 OK", (faults or "ok\n").encode()
                case _:
                    status, body = "404 Not Found", b"Try /metrics or /health.\n"
        except DatabaseError:
            status, body = "503 Service Unavailable", b"The database cannot be used.\n"
        respond(status, [("Content-Type", kind)])
        return [body]

    @property
    def _projects(self) -> list[tuple[Overview, str]]:
        return [(overview, name) for overview, settings in self._trackers for name in overview.served(settings)]

    def _faults(self) -> Iterator[str]:
        """A pause that the tracker asked for is no fault, and it holds for all of that tracker's projects."""
        now, states = self._clock(), [(overview, name, overview.project(name)) for overview, name in self._projects]
        for overview, name, state in states:
            pauses = (other.paused_until for each, _, other in states if each.tracker == overview.tracker)
            since = max(filter(None, [self._started, state.polled_at, *pauses]))
            if now - since > self._patience:
                yield f"{name}: no good poll since {when(since, now)}\n"

    def _metrics(self) -> bytes:
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        gauges = {
            name: Gauge(name, text, ("tracker", "project", *labels), "bugbrief", registry=registry)
            for name, (text, labels) in METRICS.items()
        }
        for overview, project in self._projects:
            for name, value, *labels in _samples(overview, project, self._clock()):
                gauges[name].labels(overview.tracker, project, *labels).set(value)
        for (name, text), value in zip(LLM_METRICS.items(), astuple(self._ledger.spent_today()), strict=True):
            Gauge(name, text, (), "bugbrief", registry=registry).set(value)
        return generate_latest(registry)


@contextmanager
def listening(monitor: Monitor, host: str, port: int) -> Iterator[None]:
    try:
        server = make_server(host, port, monitor, _Server, _Handler)
    except OSError as error:
        raise BugbriefError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Change `metrics_host` or `metrics_port`."
        ) from None
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _samples(overview: Overview, project: str, now: datetime) -> Iterator[tuple[str, float, *tuple[str, ...]]]:
    state = overview.project(project)
    yield "last_poll_timestamp_seconds", state.polled_at.timestamp() if state.polled_at else 0
    yield "poll_failing", state.error is not None
    if state.quota:
        yield "quota_remaining", state.quota.left
    yield "summaries", overview.summaries(project)
    yield "drafts", len(overview.drafts(project))
    yield "failing_reports", len(overview.failing(project))
    yield "notices", len(overview.notices([project], now - NOTICE_LIFE))
    pending, writes = overview.pending(project), overview.writes_since(project, now - HOUR)
    yield from (("pending_reports", pending[work], work) for work in WAITS)
    yield from (("writes_last_hour", writes[kind], kind) for kind in get_args(WriteKind))


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, *_: object) -> None:
        pass
