"""Real threads and the real model, through each tracker's SDK."""

from itertools import islice

import pytest

from bot.render.comment import is_intact
from summarizer.thread import Thread


def longer_threads(data, kind):
    with (data / "threads" / "keyed.jsonl").open(encoding="utf-8") as lines:
        threads = (Thread.model_validate_json(line) for line in lines)
        ended = (each for each in threads if each.tracker == kind and each.state == "closed")
        return list(islice((each for each in ended if each.replies >= 24), 2))


@pytest.mark.parametrize(
    ("tracker", "kind"),
    [("github", "github"), ("bugzilla", "bugzilla"), ("bugzilla-mozilla", "bugzilla"), ("launchpad", "launchpad")],
    indirect=["tracker"],
)
def test_a_real_thread_gets_a_summary_and_then_an_update(tracker, kind, bot, data, summarizer):
    bot.engine = summarizer
    bot.keys |= {"min_comments": 8, "post_when": "always"}
    threads = {
        tracker.load(
            each.model_copy(update={"comments": each.comments[:13], "state": "open", "resolution": None})
        ): each
        for each in longer_threads(data, kind)
    }
    assert bot.poll() == ["post", "post"]
    first = {report: bot.summary(report).body for report in threads}

    tracker.advance(days=8)
    for report, thread in threads.items():
        for each in thread.comments[13:]:
            tracker.comment(report, each.author, each.body, name=each.name, role=each.role, bot=each.bot)
        tracker.update(report, state=thread.state, resolution=thread.resolution)
    bot.settle()
    assert any(bot.summary(report).body != first[report] for report in threads)
    for report in threads:
        body = bot.summary(report).body
        print(f"{first[report]}\n\n--- became ---\n\n{body}\n\n")
        assert is_intact(body)
        assert len(body) <= bot.worker.connect().capabilities.dialect.max_chars
    assert bot.poll() + bot.poll(days=8) == []
    assert bot.notices() == []
