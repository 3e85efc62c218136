"""An OpenAI-compatible endpoint on loopback, with a model that tests can predict."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from summarizer.readers.llm.asking import _fills_a_context
from summarizer.readers.llm.settings import Llm
from tests.servers.loopback import Reply, Request

SECTIONS = {"Cause:": "cause", "Fix:": "solution", "Wrong:": "disputed", "Status:": "status"}


def passages(prompt):
    """The text of each numbered passage, by id."""
    return dict(re.findall(r"(?m)^(\d+\.\d+) (.*)", prompt))


def line(section, first, last=None, held="settled"):
    """The section "disputed" stands for a refuted fix."""
    refuted = section == "disputed"
    (comment, start), (_, stop) = (map(int, name.split(".")) for name in (first, last or first))
    return {
        "section": "solution" if refuted else section,
        "comment": comment,
        "first": start,
        "last": stop,
        "held": "refuted" if refuted else held,
    }


def first_of(line):
    return f"{line['comment']}.{line['first']}"


def judgment(reply, says, claim):
    return {"claim": claim, "reply": reply, "says": says}


def by_cues(prompt):
    """Picks passage 0.1 and those that start with a key of `SECTIONS`. "Yes to 2.1" and "No to 2.1" judge that one."""
    seen = passages(prompt)
    lines = [line("problem", "0.1")] * ("0.1" in seen)
    lines += [line(SECTIONS[cue], name) for name, text in seen.items() if (cue := text.split(" ")[0]) in SECTIONS]
    judgments = [
        judgment(name, "confirms" if said[1] == "Yes" else "disputes", said[2])
        for name, text in seen.items()
        if (said := re.match(r"(Yes|No) to (\d+\.\d+)", text))
    ]
    if "\nkeep:" in prompt:
        return {"keep": [*map(first_of, lines)] + [each["reply"] for each in judgments]}
    return {"judgments": judgments, "lines": lines}


class Endpoint(ThreadingHTTPServer):
    """A token is three characters. Past `context`, it drops the prompt's `cuts`: "start", "middle" or "end"."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.requests = []
        self.model = by_cues
        """From the prompt as cut, to the answer's fields, to its raw text, or to a whole `Reply`."""
        self.context, self.cuts, self.counts = 10**9, "start", True
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def settings(self, **keys):
        return Llm(url=self.url, model="local", **keys)

    def toml(self, **keys):
        keys = {"url": self.url, "model": "local"} | keys
        return "\n[llm]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())

    def says(self, *lines, judgments=()):
        self.model = lambda _: {"judgments": list(judgments), "lines": list(lines)}

    def hang(self):
        self.model = lambda _: self.stopped.wait() and Reply(503)

    @property
    def prompts(self):
        return [_prompt(request) for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        prompt, room = _prompt(request), 3 * self.context
        if len(prompt) > room:
            head = {"start": 0, "middle": room // 2, "end": room}[self.cuts]
            prompt = prompt[:head] + prompt[len(prompt) - room + head :]
        if isinstance(said := self.model(prompt), Reply):
            return said
        if isinstance(said, dict):
            said = json.dumps({"check": re.findall(r"(?m)^Check word: (\w+)", prompt)} | said)
        taken = len(prompt) // 3
        while len(prompt) < room - 100 and _fills_a_context(taken):  # By chance, it would cost a test one more request.
            taken += 1
        usage = {"prompt_tokens": taken, "completion_tokens": len(said) // 3}
        return completion({"content": said}, usage=usage if self.counts else None)


def completion(message, finish_reason="stop", usage=None):
    return Reply(200, {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


def _prompt(request):
    return "\n\n".join(message["content"] for message in request.json()["messages"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        reply = self.server.answer(Request("POST", self.path, self.headers, body))
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):  # The client may have stopped waiting.
            self.send_response(reply.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(content)} | reply.headers
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
