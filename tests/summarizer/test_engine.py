"""The real model, with the shipped weights."""

import json
import shutil
import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizer.engine import Summarizer
from summarizer.errors import ModelError
from summarizer.readers.builtin.encoder import Encoder, base_file
from summarizer.readers.builtin.vectors import Vectors
from summarizer.summary import Request
from summarizer.thread import Thread
from summarizer.training.keys import read_keyed, read_records
from summarizer.workers import summarize_all
from tests.summarizer.text.parsing.test_units import BODIES
from tests.summarizer.threads import EXAMPLES, is_verbatim, thread_of, with_reply


def one(summarizer, thread, **options):
    [summary] = summarizer.summarize([Request(thread, **options)])
    return summary


def assert_sound(summary, thread, words=250):
    bodies = {comment.number: comment.body for comment in thread.comments}
    assert len(summary.items) <= 12
    assert sum(len(item.text.split()) for item in summary.items) <= words
    for item in summary.items:
        assert 0 < len(item.text.split()) <= 70
        assert all(is_verbatim(quote.text, bodies[quote.comment]) for quote in (item, item.reply) if quote)
        assert all(later > item.comment for later in item.confirmed_by + item.disputed_by)


def test_the_fix_that_worked_is_marked_and_the_one_that_failed_is_not_offered(summarizer):
    [thread] = [thread for thread in EXAMPLES if thread.tracker == "bugzilla"]
    items = one(summarizer, thread).items
    assert (items[0].section, items[0].comment) == ("problem", 0)
    assert [(item.comment, 16 in item.confirmed_by) for item in items if item.section == "solution"] == [(14, True)]
    assert all(item.section == "disputed" for item in items if item.comment == 3)


@pytest.mark.parametrize("thread", EXAMPLES, ids=lambda thread: thread.tracker)
@pytest.mark.parametrize("vote", ["+1", "👍", "Same here.", "Any update on this?"])
def test_a_vote_changes_nothing(summarizer, thread, vote):
    assert one(summarizer, with_reply(thread, "newcomer", vote)) == one(summarizer, thread)


def test_a_summary_does_not_depend_on_its_batch_or_on_what_was_cached():
    alone = [one(Summarizer("cpu"), thread) for thread in EXAMPLES]
    assert list(Summarizer("cpu").summarize(map(Request, EXAMPLES))) == alone


def test_workers_give_the_same_summaries_in_the_same_order(summarizer):
    requests = [Request(thread) for thread in EXAMPLES * 15]
    assert list(summarize_all(requests, "cpu", None, workers=2)) == list(summarizer.summarize(requests))


@settings(max_examples=60)
@given(st.lists(BODIES, max_size=5), st.sampled_from(["github", "bugzilla", "stackoverflow"]), st.integers(1, 250))
def test_any_thread_gets_a_verbatim_summary_within_its_budget(summarizer, bodies, tracker, words):
    thread = thread_of(*((f"user{at % 3}", body) for at, body in enumerate(bodies)), tracker=tracker)
    assert_sound(one(summarizer, thread, max_words=words), thread, words)


def test_a_thread_in_another_language_still_gets_a_summary(summarizer):
    thread = thread_of(
        ("ana", "Редактор зависает при сохранении файла на сетевой диск."),
        ("ben", "Отключите fsync в настройках и перезапустите редактор."),
        ("ana", "@ben спасибо, теперь всё работает!"),
    )
    summary = one(summarizer, thread)
    assert [(item.section, item.comment) for item in summary.items] == [("problem", 0)]
    assert not summary.sure
    assert_sound(summary, thread)
    assert not any(item.confirmed_by or item.disputed_by for item in summary.items)


def test_terse_english_is_read_as_english(summarizer):
    thread = thread_of(("ana", "Editor crashes on save."), ("mia", "Fixed in 2.1.", {"role": "maintainer"}))
    assert [item.comment for item in one(summarizer, thread).items] == [0, 1]


def test_the_encoder_can_come_from_a_folder(summarizer, tmp_path):
    for name in ("tokenizer.json", "model.safetensors"):
        shutil.copy(base_file(name, None), tmp_path)
    assert one(Summarizer("cpu", str(tmp_path)), EXAMPLES[0]) == one(summarizer, EXAMPLES[0])


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_cuda_without_a_gpu_is_a_clear_error():
    with pytest.raises(ModelError, match="finds no GPU"):
        Summarizer("cuda").load()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_both_devices_choose_the_same_lines(summarizer, data):
    requests = [Request(thread) for thread in read_records(data / "threads" / "keyed.jsonl", Thread)]
    chosen = [
        [[(item.comment, item.text) for item in summary.items] for summary in engine.summarize(requests)]
        for engine in (summarizer, Summarizer("cuda"))
    ]
    assert sum(cpu == gpu for cpu, gpu in zip(*chosen, strict=True)) >= 0.95 * len(requests)


def test_a_batch_is_split_when_memory_runs_out_and_no_text_is_encoded_twice():
    texts, sizes = [(101, 2000 + at, 2500) for at in range(8)], []

    def cramped(_, arguments):
        if len(arguments[0]) > 2:
            raise torch.OutOfMemoryError
        sizes.append(len(arguments[0]))

    encoder = Encoder(2)
    [expected] = Vectors(encoder, torch.device("cpu")).of([texts])
    encoder.register_forward_pre_hook(cramped)
    vectors = Vectors(encoder, torch.device("cpu"))
    for _ in range(2):
        torch.testing.assert_close(vectors.of([texts])[0], expected)
    assert sizes == [2, 2, 2, 2]


def test_the_tuning_threads_meet_the_quality_floor(summarizer, data, tmp_path):
    files = [data / "threads" / "wide-tune.jsonl.xz", data / "threads" / "wide-tune.key.jsonl"]
    threads = [thread for thread, _ in read_keyed(*files)]
    summaries = list(summarizer.summarize(map(Request, threads)))
    for summary, thread in zip(summaries, threads, strict=True):
        assert_sound(summary, thread)
    (out := tmp_path / "summaries.jsonl").write_text("\n".join(summary.model_dump_json() for summary in summaries))
    scores = json.loads(subprocess.check_output([sys.executable, data / "score.py", *files, out, "--json"]))
    assert sum(summary.sure for summary in summaries) >= 25
    assert scores["facts"] >= 0.38
    assert scores["on_key"] >= 0.88
    assert scores["refuted_as_true"] <= 0.03
