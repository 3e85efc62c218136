from pathlib import Path

from connectors.files import read_threads
from summarizer.summary import Request
from tests.summarizer.threads import thread_saying

[THREAD] = read_threads(Path(__file__).parents[3] / "examples/threads/quillpad-2817.json")


def test_a_small_share_holds_the_cause_and_not_the_refuted_advice(summarizer):
    [summary] = summarizer.summarize([Request(THREAD, percent=20)])
    shown = " ".join(item.text for item in summary.items)
    assert "never releases the buffer's write lock" in shown
    assert "`nobrl` should fix it" not in shown


def test_all_of_a_thread_includes_the_units_that_the_network_does_not_read(summarizer):
    sentences = [f"Attempt number {number} failed." for number in range(60)]
    [summary] = summarizer.summarize([Request(thread_saying(" ".join(sentences)), percent=100)])
    assert [item.text for item in summary.items] == sentences
