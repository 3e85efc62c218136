import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizer.bugsum.measures import measure
from summarizer.bugsum.method import BugSum
from summarizer.bugsum.weights import SHIPPED, restore
from summarizer.errors import ModelError
from summarizer.extracts import share, units_of
from summarizer.summary import Request, max_items
from summarizer.text.posts import read_posts
from tests.summarizer.threads import EXAMPLES, is_verbatim, thread_of


def summary_of(summarizer, thread, **options):
    return next(summarizer.summarize([Request(thread, "bugsum", **options)]))


@settings(max_examples=15)
@given(thread=st.sampled_from(EXAMPLES), words=st.integers(1, 600))
def test_a_summary_is_verbatim_unmarked_and_within_its_budget(summarizer, thread, words):
    items = summary_of(summarizer, thread, max_words=words).items
    bodies = {comment.number: comment.body for comment in thread.comments}
    assert words < 50 or items
    assert len(items) <= max_items(words)
    assert sum(len(item.text.split()) for item in items) <= words
    assert all(is_verbatim(item.text, bodies[item.comment]) for item in items)
    assert not any(item.confirmed_by or item.disputed_by or item.reply for item in items)


def test_a_percentage_sets_the_number_of_lines(summarizer):
    units = len(units_of(read_posts(EXAMPLES[0])))
    assert len(summary_of(summarizer, EXAMPLES[0], percent=40).items) == share(40, units)


def test_pinned_comments_are_quoted_and_dropped_ones_are_not(summarizer):
    thread = EXAMPLES[0]
    usual = frozenset(item.comment for item in summary_of(summarizer, thread).items)
    pinned = max({post.comment.number for post in read_posts(thread)} - usual)
    quoted = {item.comment for item in summary_of(summarizer, thread, pinned={pinned}, dropped=usual).items}
    assert pinned in quoted
    assert quoted.isdisjoint(usual)


def test_a_secret_is_not_quoted(summarizer):
    thread = thread_of(("ana", "Login fails."), ("ben", "Login fails with the token ghp_" + "a1B2" * 9 + " too."))
    assert [item.text for item in summary_of(summarizer, thread).items] == ["Login fails."]


@pytest.mark.parametrize(
    ("bodies", "texts"), [((), []), (("",), []), (("It is.",), ["It is."]), (("", "保存时卡住。"), ["保存时卡住。"])]
)
def test_the_smallest_threads_are_summarized(summarizer, bodies, texts):
    assert [item.text for item in summary_of(summarizer, thread_of(*(("ana", b) for b in bodies))).items] == texts


def test_a_summary_does_not_depend_on_its_batch(summarizer):
    together = list(summarizer.summarize(Request(thread, "bugsum") for thread in EXAMPLES))
    assert together == [summary_of(summarizer, thread) for thread in EXAMPLES]


def test_the_shipped_models_tell_support_from_dispute_and_alike_from_unlike():
    thread = thread_of(
        ("ana", "Thanks, that works for me too."),
        ("ben", "No, that does not work."),
        ("cy", "The editor crashes when saving large files."),
        ("di", "Saving a large file crashes my editor."),
    )
    measures = measure(read_posts(thread), restore(SHIPPED, torch.device("cpu")), numbered=False)
    assert measures.opinions[0] > 0.5 > -0.5 > measures.opinions[1]
    assert torch.cosine_similarity(measures.vectors[:3], measures.vectors[3:]).argmax() == 2
    assert measures.vectors.shape == (4, 1200)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_agrees_with_the_cpu(summarizer):
    [on_gpu] = BugSum("cuda").summarize([Request(EXAMPLES[0], "bugsum")])
    texts = [{item.text for item in summary.items} for summary in (on_gpu, summary_of(summarizer, EXAMPLES[0]))]
    assert len(texts[0] & texts[1]) >= len(texts[1]) * 3 // 4


def test_a_thread_of_too_many_sentences_is_read_from_the_start_of_each_comment(summarizer, monkeypatch):
    monkeypatch.setattr("summarizer.bugsum.method.MAX_UNITS", 2)
    thread = thread_of(("ana", "It hangs. It is slow. It is dead."), ("ben", "Reboot. Then wait."))
    assert [item.text for item in summary_of(summarizer, thread).items] == ["It hangs.", "Reboot."]


def test_damaged_weights_are_named(tmp_path):
    (tmp_path / "cut").write_bytes(SHIPPED.read_bytes()[:999])
    with pytest.raises(ModelError, match=r"weights of bugsum, .*cut"):
        BugSum("cpu", tmp_path / "cut")


def test_it_needs_no_scikit_learn():
    check = "import sys, summarizer.engine as e; e.Summarizer().load('bugsum'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
