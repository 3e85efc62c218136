"""Threads that do not fit the context, and servers that cut them without a word."""

import pytest

from summarizer.engine import Summarizer
from summarizer.errors import ModelError
from summarizer.summary import Request
from tests.servers.llm import by_cues, line
from tests.servers.loopback import Reply
from tests.summarizer.threads import thread_of, with_reply


def long_thread(replies):
    """Its first advice is refuted at the very end, and the fix is in the middle."""
    bodies = [f"It also happens on the machine in room {at} whenever somebody saves." for at in range(replies)]
    bodies[:2] = ["The editor hangs.", "Wrong: remove your plugins."]
    bodies[replies // 2] = "Fix: turn sync off."
    bodies[-2:] = [f"Yes to {replies // 2}.1, it helps.", "No to 1.1, it changes nothing."]
    return thread_of(*((f"user{at}", body) for at, body in enumerate(bodies)))


def assert_whole(summary, replies):
    assert [(item.comment, item.confirmed_by, item.disputed_by) for item in summary.items] == [
        (0, (), ()),
        (replies // 2, (replies - 2,), ()),
        (1, (), (replies - 1,)),
    ]


@pytest.mark.parametrize(("replies", "context"), [(400, 4096), (10_000, 32_768)])
def test_a_thread_is_read_in_parts_and_then_as_a_whole(endpoint, read, replies, context):
    assert_whole(read(long_thread(replies), {"context": context}), replies)
    assert len(endpoint.prompts) > 2
    assert max(map(len, endpoint.prompts)) < 3 * context


def test_a_model_that_keeps_all_it_may_still_comes_to_an_end(endpoint, read):
    def greedy(prompt):
        names = [row.split()[0] for row in prompt.splitlines() if row[:1].isdigit()]
        return {"keep": names[-40:]} if "\nkeep:" in prompt else by_cues(prompt)

    endpoint.model = greedy
    assert read(long_thread(1000), {"context": 4096}).items


@pytest.mark.parametrize(
    ("cuts", "context", "counts"),
    [
        *((cuts, context, True) for cuts in ("start", "middle", "end") for context in (4096, 12_288)),
        *((cuts, 12_345, counts) for cuts in ("start", "end") for counts in (True, False)),
        ("middle", 5555, True),
    ],
)
def test_the_answer_to_a_cut_prompt_is_never_used(endpoint, read, caplog, cuts, context, counts):
    def misled_if_cut(prompt):
        return by_cues(prompt) if len(prompt) < 3 * context else {"judgments": [], "lines": [line("solution", "1.1")]}

    endpoint.context, endpoint.cuts, endpoint.counts, endpoint.model = context, cuts, counts, misled_if_cut
    assert_whole(read(long_thread(400)), 400)
    assert "larger context" in caplog.text


def test_a_server_that_refuses_a_long_prompt_gets_shorter_ones(endpoint, read):
    refusal = Reply(400, {"error": {"message": "This model's maximum context length is 8192 tokens."}})
    endpoint.model = lambda prompt: refusal if len(prompt) > 3 * 8192 else by_cues(prompt)
    assert_whole(read(long_thread(400)), 400)


def test_a_context_too_small_for_any_part_is_an_error(endpoint, read):
    endpoint.context = 2048
    with pytest.raises(ModelError, match="cut the prompt to 2,048 tokens"):
        read(long_thread(400))


def test_a_model_that_forgets_the_check_words_is_believed_once_the_server_shows_that_it_has_room(endpoint, read):
    endpoint.model = lambda prompt: by_cues(prompt) | {"check": []}
    assert_whole(read(long_thread(20)), 20)
    assert len(endpoint.requests) == 2


def test_after_a_new_comment_only_the_last_part_and_the_whole_are_sent(endpoint):
    engine, thread = Summarizer(llm=endpoint.settings(context=4096)), long_thread(400)
    list(engine.summarize([Request(thread)]))
    endpoint.requests.clear()
    [summary] = engine.summarize([Request(with_reply(thread, "mia", "Status: released."))])
    assert (len(endpoint.requests), summary.items[-1].comment) == (2, 400)
