"""What bounds the built-in reader's memory."""

import torch

from summarizer.readers.builtin import graph, network
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.weights import SHIPPED, restore
from tests.summarizer.threads import EXAMPLES, thread_saying


def test_past_the_most_units_only_the_longest_replies_are_cut(monkeypatch):
    thread = thread_saying(*(" ".join(f"Try {at} hangs." for at in range(size)) for size in (9, 1, 8, 3, 8)))
    tokenizer = load_tokenizer(None)
    for most, sizes in [(29, [9, 1, 8, 3, 8]), (28, [9, 1, 7, 3, 7]), (16, [9, 1, 2, 2, 2])]:
        monkeypatch.setattr(graph, "MAX_UNITS", most)
        assert [len(post.units) for post in graph.build_graph(thread, tokenizer).discussion.posts] == sizes


def test_pairs_are_scored_in_pieces_with_the_same_result(monkeypatch):
    encoder, model, _ = restore(SHIPPED, None)
    built, rows = graph.build_graph(EXAMPLES[0], load_tokenizer(None)), []
    vectors = encoder(built.tokens)
    whole = model(vectors[:-1], vectors[-1:], built.inputs)
    monkeypatch.setattr(network, "_PIECE", 50)
    for layer in (model.pair, model.source.out, model.judged.out):
        layer.register_forward_pre_hook(lambda _, given: rows.append(len(given[0])))
    torch.testing.assert_close(model(vectors[:-1], vectors[-1:], built.inputs), whole, atol=1e-4, rtol=1e-4)
    assert max(rows) == 50 < len(built.inputs.pairs)
