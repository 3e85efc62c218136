"""What bounds the built-in reader's memory."""

from summarizer.readers.builtin import graph
from summarizer.readers.builtin.encoder import load_tokenizer
from tests.summarizer.threads import thread_saying


def test_past_the_most_units_only_the_longest_replies_are_cut(monkeypatch):
    thread = thread_saying(*(" ".join(f"Try {at} hangs." for at in range(size)) for size in (9, 1, 8, 3, 8)))
    tokenizer = load_tokenizer(None)
    for most, sizes in [(29, [9, 1, 8, 3, 8]), (28, [9, 1, 7, 3, 7]), (16, [9, 1, 2, 2, 2])]:
        monkeypatch.setattr(graph, "MAX_UNITS", most)
        assert [len(post.units) for post in graph.build_graph(thread, tokenizer).discussion.posts] == sizes
