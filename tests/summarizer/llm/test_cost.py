import threading

import pytest

from summarizer.engine import Summarizer
from summarizer.errors import ModelError
from summarizer.summary import Request, Summary
from tests.servers.llm import by_cues
from tests.servers.loopback import Reply
from tests.summarizer.threads import EXAMPLES, thread_of, with_reply

THREADS = [thread_of(("ana", f"It hangs after {at} saves.")).model_copy(update={"id": f"t{at}"}) for at in range(12)]


def attempts(endpoint, **keys):
    return list(Summarizer(llm=endpoint.settings(**keys)).attempt(map(Request, THREADS)))


def test_requests_run_side_by_side_and_summaries_keep_their_order(endpoint):
    together = threading.Barrier(4)

    def waits_for_three_more(prompt):
        together.wait(30)
        return by_cues(prompt)

    endpoint.model = waits_for_three_more
    assert [each.items[0].text for each in attempts(endpoint, parallel=4)] == [t.comments[0].body for t in THREADS]


def test_one_threads_failure_is_no_others(endpoint):
    endpoint.model = lambda prompt: Reply(500) if "after 3 saves" in prompt else by_cues(prompt)
    assert [at for at, each in enumerate(attempts(endpoint)) if not isinstance(each, Summary)] == [3]
    assert len(endpoint.requests) == len(THREADS)


def test_an_unchanged_thread_is_not_sent_again_whatever_is_asked_of_it(endpoint):
    engine, thread = Summarizer(llm=endpoint.settings()), EXAMPLES[0]
    for request in (
        Request(thread),
        Request(thread, max_words=50, explain=True),
        Request(with_reply(thread, "x", "+1")),
    ):
        assert next(engine.summarize([request])).items
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize("thread", EXAMPLES, ids=lambda thread: thread.tracker)
def test_a_prompt_grows_at_its_end(endpoint, read, thread):
    read(thread.model_copy(update={"state": "open"}))
    read(with_reply(thread, "mia", "It is released now.").model_copy(update={"state": "closed"}))
    first, second = endpoint.prompts
    stable, _, ending = first.partition("End of the thread's text.")
    assert second.startswith(stable)
    assert len(ending) < 60
    assert len({str(request.json()["response_format"]) for request in endpoint.requests}) == 1


def test_the_days_cap_holds_for_requests_side_by_side(endpoint):
    results = attempts(endpoint, daily_tokens=6000)
    assert 0 < sum(len(prompt) // 3 for prompt in endpoint.prompts) <= 6000
    assert sum("daily_tokens" in str(each) for each in results) == len(THREADS) - len(endpoint.requests)


def test_a_silent_endpoint_is_not_waited_for_again_by_each_thread_in_the_queue(endpoint):
    endpoint.hang()
    results = attempts(endpoint, timeout=0.2, parallel=1)
    assert all("no answer within 0.2 s" in str(each) for each in results)
    assert len(endpoint.requests) <= 1


def test_a_rate_limit_is_sat_out(endpoint, read):
    limits = [Reply(429, headers={"Retry-After-Ms": 1})] * 2
    endpoint.model = lambda prompt: limits.pop() if limits else by_cues(prompt)
    assert read(THREADS[0]).items


def test_options_are_passed_on_and_a_model_that_takes_no_temperature_gets_none(endpoint, read):
    refusal = Reply(400, {"error": {"message": "Unsupported value", "param": "temperature"}})
    endpoint.model = lambda prompt: refusal if "temperature" in endpoint.requests[-1].json() else by_cues(prompt)
    assert read(THREADS[0], {"options": {"reasoning_effort": "low"}}).items
    assert endpoint.requests[-1].json()["reasoning_effort"] == "low"
    with pytest.raises(ModelError, match="HTTP 400"):
        read(THREADS[0], {"options": {"temperature": 0.5}})
