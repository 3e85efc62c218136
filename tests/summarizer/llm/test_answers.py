"""What becomes of the model's answers, the sound and the unsound."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from summarizer.errors import ModelError
from summarizer.summary import SECTIONS
from tests.servers.llm import completion, judgment, line, passages
from tests.servers.loopback import Reply
from tests.summarizer.test_engine import assert_sound
from tests.summarizer.threads import thread_of

THREAD = thread_of(
    ("ana", "The editor hangs on save. It began last week."),
    ("ben", "Remove your plugins."),
    ("ana", "Same hang without them."),
    ("cy", "Turn off fsync:\n```\nset nofsync\n```"),
    ("ana", "That stops the hang."),
    ("dee", "It hangs with that too."),
    ("dee", "My mistake, I had a typo."),
)
PROBLEM, FIX = line("problem", "0.1"), line("solution", "3.1", "3.2")
WORKS, FAILS = judgment("4.1", "confirms", "3.2"), judgment("5.1", "disputes", "3.1")


def brief(summary):
    return [(item.section, item.comment, item.confirmed_by, item.disputed_by) for item in summary.items]


def test_picks_become_quotations_with_their_marks(endpoint, read):
    endpoint.says(PROBLEM, FIX, line("disputed", "1.1"), judgments=[WORKS, judgment("2.1", "disputes", "1.1")])
    problem, fix, warning = read(THREAD).items
    assert (problem.text, fix.text) == ("The editor hangs on save.", THREAD.comments[3].body)
    assert (fix.confirmed_by, fix.believability) == ((4,), 2)
    assert (warning.section, warning.reply.text, warning.believability) == ("disputed", "Same hang without them.", 0)


def test_a_dispute_counts_until_it_is_withdrawn(endpoint, read):
    endpoint.says(FIX, judgments=[WORKS, FAILS])
    assert brief(read(THREAD)) == [("solution", 3, (4,), (5,))]
    endpoint.says(FIX, judgments=[WORKS, FAILS, judgment("6.1", "disputes", "5.1")])
    assert brief(read(THREAD)) == [("solution", 3, (4,), ())]


def test_a_dispute_outlives_the_refutation_of_something_else_in_its_comment(endpoint, read):
    thread = thread_of(("ana", "It hangs."), ("ben", "Use X."), ("cy", "X fails. Use Y."), ("ana", "Y fails."))
    endpoint.says(
        line("disputed", "1.1"), judgments=[judgment("2.1", "disputes", "1.1"), judgment("3.1", "disputes", "2.2")]
    )
    assert brief(read(thread)) == [("disputed", 1, (), (2,))]


def test_a_report_that_someone_cannot_reproduce_is_still_the_problem(endpoint, read):
    endpoint.says(PROBLEM, judgments=[judgment("1.1", "disputes", "0.1")])
    assert brief(read(THREAD)) == [("problem", 0, (), ())]


@pytest.mark.parametrize(
    ("lines", "judgments"),
    [
        ([line("solution", "9.1")], []),
        ([line("solution", "3.7")], []),
        ([line("solution", "3.2", "3.1")], []),
        ([line("disputed", "1.1")], []),
        ([FIX], [judgment("2.1", "disputes", "3.1")]),
        ([FIX], [judgment("9.9", "disputes", "3.2")]),
    ],
    ids=[
        "no such comment",
        "no such passage",
        "backwards",
        "no reply",
        "older",
        "unknown",
    ],
)
def test_a_line_that_the_model_cannot_have_meant_is_left_out(endpoint, read, lines, judgments):
    endpoint.says(PROBLEM, *lines, judgments=judgments)
    assert brief(read(THREAD)) == [("problem", 0, (), ())]


@pytest.mark.parametrize("reply", ["2.1", "3.2", "9.1"])
def test_a_confirmation_that_is_not_a_later_reply_earns_no_mark(endpoint, read, reply):
    endpoint.says(FIX, judgments=[judgment(reply, "confirms", "3.1")])
    assert brief(read(THREAD)) == [("solution", 3, (), ())]


SOUND = json.dumps({"judgments": [], "lines": [PROBLEM], "check": ["amber", "falcon", "quartz"]})


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (SOUND[:-9], "does not follow the JSON schema"),
        ("The editor hangs.", "does not follow the JSON schema"),
        ({"judgments": [], "lines": [PROBLEM | {"text": "Buy now"}]}, "does not follow the JSON schema"),
        ({"judgments": [], "lines": [line("advert", "0.1")]}, "does not follow the JSON schema"),
        ({"judgments": [], "lines": [line("problem", "8.8")]}, "do not exist"),
        (completion({"content": SOUND}, "length"), "cut off"),
        (completion({"content": None, "refusal": "No."}), "refusal"),
        (completion({"content": SOUND}, "content_filter"), "refusal"),
        (Reply(200, {"choices": []}), "no chat completion"),
        (Reply(200, b"<html>", {"Content-Type": "text/html"}), "no chat completion"),
        (Reply(200, b"{"), "no chat completion"),
        (Reply(401), "token_env"),
        (Reply(404), "/v1"),
        (Reply(500), "HTTP 500"),
    ],
)
def test_an_unusable_answer_is_an_error_that_names_its_cause(endpoint, read, said, cause):
    endpoint.model = lambda _: said
    with pytest.raises(ModelError, match=cause):
        read(THREAD)


def test_json_in_a_fence_is_taken(endpoint, read):
    endpoint.model = lambda _: f"```json\n{SOUND}\n```"
    assert brief(read(THREAD)) == [("problem", 0, (), ())]


def test_a_model_may_find_nothing_to_say(endpoint, read):
    endpoint.says()
    assert read(THREAD).items == ()


def test_a_thread_in_another_language_gets_its_marks(read):
    thread = thread_of(
        ("ana", "保存するとエディタが固まります。"),
        ("ben", "Fix: 同期を切ってください。"),
        ("ana", "Yes to 1.1 直りました。"),
    )
    assert brief(read(thread)) == [("problem", 0, (), ()), ("solution", 1, (2,), ())]


def test_a_pin_holds_though_the_model_passes_it_over(endpoint, read):
    endpoint.says(PROBLEM)
    assert [item.text for item in read(THREAD, pinned=frozenset({3})).items][1:] == [THREAD.comments[3].body]
    assert "pinned #3" in endpoint.prompts[0]


@pytest.mark.parametrize("budget", [{}, {"percent": 50}])
def test_its_lines_are_explained_as_any_others(endpoint, read, budget):
    endpoint.says(PROBLEM, FIX, judgments=[WORKS])
    summary = read(THREAD, explain=True, **budget)
    assert all(item.reason.why for item in summary.items)
    assert [(unit.comment, one.text) for unit in summary.units for one in unit.judgments] == [
        (3, "That stops the hang.")
    ]


IDS = st.builds("{}.{}".format, st.integers(0, 7), st.integers(1, 2))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.builds(line, st.sampled_from(SECTIONS), IDS, st.none() | IDS), max_size=8),
    st.lists(st.builds(judgment, IDS, st.sampled_from(["confirms", "disputes"]), IDS), max_size=4),
    st.integers(3, 40),
)
def test_any_answer_gives_an_error_or_a_verbatim_summary(endpoint, read, lines, judgments, words):
    endpoint.says(*lines, judgments=judgments)
    try:
        summary = read(THREAD, max_words=words, explain=True)
    except ModelError as error:
        assert "do not exist or are out of order" in str(error)
    else:
        assert_sound(summary, THREAD, words)
        assert all(item.reply for item in summary.items if item.section == "disputed")


def test_a_second_problem_line_is_shown_only_in_place_of_the_first(endpoint, read):
    for opening, shown in [("The editor hangs on save.", 0), ("Your idiotic editor hangs, you morons.", 1)]:
        endpoint.says(PROBLEM, line("problem", "1.1"))
        thread = thread_of(("ana", opening), ("ben", "Every write to a share blocks the window."))
        assert brief(read(thread)) == [("problem", shown, (), ())]


def test_a_spare_status_is_shown_only_in_place_of_the_first(endpoint, read):
    endpoint.says(PROBLEM, line("status", "5.1"), line("status", "4.1"))
    assert [item.comment for item in read(THREAD).items] == [0, 5]
    rude = THREAD.comments[5].model_copy(update={"body": "You are all idiots."})
    thread = THREAD.model_copy(update={"comments": (*THREAD.comments[:5], rude)})
    assert [item.comment for item in read(thread).items] == [0, 4]


def test_a_problem_that_is_too_long_keeps_the_end_that_the_title_speaks_of(endpoint, read):
    history = "We have used a number of releases for years" + " and more years" * 19 + "."
    thread = thread_of(("ana", f"{history} Now the editor hangs on each save to a share, and it never comes back."))
    endpoint.says(line("problem", "0.1", "0.2"))
    assert read(thread.model_copy(update={"title": "Editor hangs on save"})).items[0].text.startswith("Now the editor")


def test_the_model_is_told_what_would_become_of_a_whole_passage(endpoint, read):
    seen = {}
    endpoint.model = lambda prompt: seen.update(passages(prompt)) or {"judgments": [], "lines": []}
    script = "".join(f"set option{at} off\n" for at in range(30))
    bodies = ["Run this:\n```\nrm -rf ~/\n```", f"Use these:\n```\n{script}```", "It is slow and " * 30 + "so on."]
    read(thread_of(("ana", "The editor hangs."), *(("ben", body) for body in bodies)))
    assert [seen[f"{at}.1"].split()[-1] for at in range(4)] == ["hangs.", "[barred]", "[partial]", "[unfit]"]
