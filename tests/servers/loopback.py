"""Serves a local tracker over HTTP on loopback, with a log of requests and faults to order."""

import json
import socket
import socketserver
import threading
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlsplit

from tests.servers.base import Tracker


@dataclass
class Request:
    method: str
    target: str
    """The path and query as sent."""
    headers: Message
    body: bytes
    status: int | None = None
    """What was answered. None if the connection was closed instead."""

    def __post_init__(self):
        parts = urlsplit(self.target)
        self.path = unquote(parts.path)
        self.lists = parse_qs(parts.query, keep_blank_values=True)
        self.query = {name: values[-1] for name, values in self.lists.items()}

    def json(self):
        return json.loads(self.body)

    def form(self):
        return {name: values[-1] for name, values in parse_qs(self.body.decode(), keep_blank_values=True).items()}


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    """Bytes go out as they are, and anything else as JSON."""
    headers: dict = field(default_factory=dict)


FAULTS = ("500", "502", "503", "429", "drop", "stored-502", "stored-drop")
"""A "stored-" fault strikes after the request took effect. There is also "hang", which never answers."""


class HttpTracker(Tracker):
    """A tracker on a loopback port, which serves from the moment it is made. `handle` runs under `lock`."""

    def __init__(self):
        super().__init__()
        self.requests = []
        """Every `Request` so far. A test may clear the list."""
        self.chaos = None
        """An optional function from a `Request` to a fault or None, asked when no planned fault matches."""
        self.stopped = threading.Event()
        self._planned = []
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve, daemon=True).start()

    def stop(self):
        self.stopped.set()
        self._server.stop()

    def fail(self, fault, *, times=1, method=None, path=""):
        """Meet the next requests of that method, whose path holds `path`, with one of `FAULTS` or a given `Reply`."""
        self._planned += [(fault, method, path)] * times

    def heal(self):
        """Stop all faults."""
        self._planned.clear()
        self.chaos = None

    @abstractmethod
    def handle(self, request):
        """Answer a `Request` with a `Reply`."""

    def failure(self, status):
        """What a passing fault looks like: by default, a page from the proxy in front of the tracker."""
        headers = {"Content-Type": "text/html"} | ({"Retry-After": "30"} if status == 429 else {})
        return Reply(status, f"<html><h1>Error {status}</h1></html>".encode(), headers)

    def answer(self, request):
        """The reply to send, or None to close the connection."""
        with self.lock:
            self.requests.append(request)
            fault = self._fault_for(request)
            if fault is None:
                return self.handle(request)
            if isinstance(fault, Reply):
                return fault
            if fault.startswith("stored-"):
                self.handle(request)
        outcome = fault.removeprefix("stored-")
        if outcome == "hang":
            self.stopped.wait()
        return None if outcome in ("drop", "hang") else self.failure(int(outcome))

    def _fault_for(self, request):
        for index, (fault, method, path) in enumerate(self._planned):
            if method in (None, request.method) and path in request.path:
                del self._planned[index]
                return fault
        return self.chaos(request) if self.chaos else None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        tracker = self.server.tracker
        length = int(self.headers.get("Content-Length") or 0)
        if len(body := self.rfile.read(length)) < length:
            raise ConnectionAbortedError
        request = Request(self.command, self.path, self.headers, body)
        reply = tracker.answer(request)
        if reply is None:
            self.close_connection = True
            return
        request.status = reply.status
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"Content-Type": "application/json", "Date": format_datetime(tracker.now, usegmt=True)}
        self.send_response_only(reply.status)
        for name, value in (headers | {"Content-Length": len(content)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def handle(self):
        with suppress(ConnectionError):  # Tests kill clients.
            super().handle()

    def log_message(self, *_):
        pass


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, tracker):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.tracker = tracker
        self.connections = set()

    def serve(self):
        # Unlike serve_forever, which polls, this ends the moment the socket is shut.
        with suppress(OSError):
            while True:
                connection, address = self.get_request()
                self.connections.add(connection)
                self.process_request(connection, address)

    def close_request(self, request):
        self.connections.discard(request)
        super().close_request(request)

    def stop(self):
        for each in [self.socket, *self.connections.copy()]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self.server_close()
