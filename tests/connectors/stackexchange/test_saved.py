import json

import pytest

from connectors.files import read_threads
from connectors.stackexchange.api import StackExchange
from connectors.stackexchange.urls import locate
from summarizer.errors import InputError
from tests.servers.stackexchange import ANSWERS, COMMENTS, LINK, QUESTION

NESTED = QUESTION | {"comments": COMMENTS[:1], "answers": [ANSWERS[0], ANSWERS[1] | {"comments": COMMENTS[1:]}]}
REPLIES = [{"items": items, "quota_remaining": 9} for items in (COMMENTS, [QUESTION], ANSWERS, [], ANSWERS)]


def saved(folder, value):
    (folder / "saved.json").write_text(json.dumps(value))
    return read_threads(folder / "saved.json")


@pytest.mark.parametrize("value", [{"items": [NESTED]}, NESTED, REPLIES, [QUESTION, *ANSWERS, *COMMENTS]])
def test_saved_replies_give_the_same_thread_as_the_api(tmp_path, value):
    assert list(saved(tmp_path, value)) == [StackExchange().read(locate(LINK))]


def test_a_deleted_user_and_a_closed_question_are_read(tmp_path):
    [thread] = saved(tmp_path, NESTED | {"owner": {}, "closed_date": 1_800_000_000, "closed_reason": "Duplicate"})
    assert (thread.comments[0].author, thread.state, thread.resolution) == ("anonymous", "closed", "Duplicate")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"items": [QUESTION]}, "lacks the answers to question 100"),
        ({"items": ANSWERS}, "lacks the question"),
        ({"items": [], "quota_remaining": 9}, "lacks the question"),
        ({"items": [{key: value for key, value in QUESTION.items() if key != "body"}]}, "body.*filter=withbody"),
        ({"items": [NESTED, 3]}, "not a whole Stack Exchange reply"),
        ({"items": None, "quota_remaining": 9}, "not a whole Stack Exchange reply"),
        ({"error_id": 400, "error_message": "site is required"}, "error from the Stack Exchange API.*site is required"),
    ],
)
def test_a_part_of_a_discussion_is_refused_with_the_reason(tmp_path, value, message):
    with pytest.raises(InputError, match=message):
        list(saved(tmp_path, value))


def test_a_question_without_its_answers_does_not_hold_back_the_others(tmp_path):
    threads = saved(tmp_path, {"items": [QUESTION | {"question_id": 5}, NESTED]})
    assert next(threads).id == "stackoverflow-100"
    with pytest.raises(InputError, match="question 5"):
        next(threads)
