"""The part of the Stack Exchange API that serves one discussion, on a loopback port."""

import gzip
import json
import threading
from datetime import UTC, datetime

from tests.servers.loopback import Reply, _Server

LINK = "https://stackoverflow.com/questions/100/why-does-readline-block"


def post(minute, name, body, **fields):
    return {"creation_date": 1_700_000_000 + 60 * minute, "owner": {"display_name": name}, "body": body} | fields


QUESTION = post(
    0,
    "Ren&#233;e Roy",
    "<p>My client hangs in <code>readLine()</code> and never returns. The server has sent its reply.</p>\n\n"
    "<pre><code>List&lt;String&gt; lines = new ArrayList&lt;&gt;();\nlines.add(reader.readLine());\n</code></pre>\n",
    question_id=100,
    title="Why does &quot;readLine&quot; block?",
    link=LINK,
    answer_count=2,
    accepted_answer_id=102,
)
ANSWERS = [
    post(5, "Tom", "<p>Try a <strong>larger</strong> buffer.</p>", answer_id=101, question_id=100, score=-2),
    post(
        9,
        "Ida",
        "<p>The server sends no line end, so <code>readLine()</code> waits for one. Send it like this:</p>\n\n"
        "<pre><code>writer.println(reply);\nwriter.flush();\n</code></pre>\n",
        answer_id=102,
        question_id=100,
        score=7,
    ),
]
COMMENTS = [
    post(2, "Ida", "Does the server call <code>flush()</code>?", comment_id=7, post_id=100),
    post(12, "Ren&#233;e Roy", "@Ida That fixed it, it doesn&#39;t hang now.", comment_id=8, post_id=102),
]


def error(number, name, message):
    return Reply(400, {"error_id": number, "error_name": name, "error_message": message})


class StackExchangeServer:
    """`planned` replies go out first, where None drops the connection. `extra` is added to each wrapper."""

    def __init__(self):
        self.now = datetime.now(UTC)
        self.answers, self.comments = list(ANSWERS), list(COMMENTS)
        self.requests, self.planned, self.extra = [], [], {}
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}/2.3"
        threading.Thread(target=self._server.serve, daemon=True).start()

    def stop(self):
        self._server.stop()

    def answer(self, request):
        self.requests.append(request)
        if self.planned:
            return self.planned.pop(0)
        _, _, kind, ids, *part = request.path.split("/")
        ids, size = set(map(int, ids.split(";"))), int(request.query.get("pagesize", 30))
        if len(ids) > 100 or size > 100 or "site" not in request.query:
            return error(400, "bad_parameter", "ids, pagesize or site")
        items, key = {
            ("questions",): ([QUESTION], "question_id"),
            ("answers",): (self.answers, "answer_id"),
            ("questions", "answers"): (self.answers, "question_id"),
            ("posts", "comments"): (self.comments, "post_id"),
        }[kind, *part]
        hidden = None if request.query.get("filter") == "withbody" else "body"
        found = [{name: value for name, value in item.items() if name != hidden} for item in items if item[key] in ids]
        end = size * int(request.query.get("page", 1))
        wrapper = {"items": found[end - size : end], "has_more": end < len(found), "quota_remaining": 299} | self.extra
        return Reply(200, gzip.compress(json.dumps(wrapper).encode()), {"Content-Encoding": "gzip"})
