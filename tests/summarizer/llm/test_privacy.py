"""What leaves the machine, and where it goes."""

import logging
import subprocess
import sys
import traceback

import pytest

from bot.commands.parse import to_summarize
from summarizer.errors import InputError, ModelError
from tests.servers.llm import Endpoint
from tests.servers.loopback import Reply
from tests.summarizer.threads import thread_of

THREAD = thread_of(("ana", "It hangs."), ("ben", "Fix: turn sync off."))
KEY = "our-own-key-12345"
TOKEN = "ghp_" + "a1B2c3D4" * 5


@pytest.mark.parametrize(
    ("body", "secret"),
    [
        (f"I used {TOKEN} here.", TOKEN[4:20]),
        ("```\nDB_PASSWORD=hunter2x\n```", "hunter2x"),
        ("My password:\n\nhunter2x", "hunter2x"),
        ("> write to zoe@corp.example\n\nDone.", "zoe@"),
        (f"# Key {TOKEN}\n\nSee above.", TOKEN[4:20]),
        ("-----BEGIN RSA PRIVATE KEY-----\n\nshorttail\n\n-----END RSA PRIVATE KEY-----", "shorttail"),
    ],
)
def test_secrets_are_masked(endpoint, read, body, secret):
    read(thread_of(("zoe@corp.example", "It hangs."), ("ben", body), title=f"Fails with {TOKEN}"))
    assert [each for each in (secret, "corp.example", TOKEN) if each in endpoint.prompts[0]] == []
    assert "[withheld]" in endpoint.prompts[0]


def test_the_words_of_someone_who_opted_out_are_not_sent_even_in_a_quote(endpoint, read):
    thread = thread_of(
        ("ana", "It hangs on my zebra farm."),
        ("ben", "> hangs on my zebra farm\n\nWhich version is it?"),
        ("cy", "> Which version is it?\n\nMine is old."),
        ("ana", "/summarize optout"),
        title="Trouble with giraffes",
    )
    read(to_summarize(thread))
    [prompt] = endpoint.prompts
    assert [word for word in ("zebra", "giraffes", " ana ") if word in prompt] == []
    assert "> Which version is it?" in prompt


def test_a_restricted_report_is_sent_only_under_its_own_key(endpoint, read):
    thread = THREAD.model_copy(update={"restricted": True})
    with pytest.raises(InputError, match="send_restricted"):
        read(thread)
    assert endpoint.requests == []
    assert read(thread, {"send_restricted": True}).items


@pytest.mark.parametrize("token_env", [None, "OUR_KEY"])
def test_the_librarys_own_variables_are_not_used(endpoint, read, monkeypatch, token_env):
    with Endpoint() as other:
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "theirs")
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer theirs\nX-Api-Key: theirs")
        monkeypatch.setenv("OUR_KEY", f"{KEY}\n")
        read(THREAD, {"token_env": token_env})
    [request] = endpoint.requests
    assert (request.headers["Authorization"], other.requests) == (token_env and f"Bearer {KEY}", [])
    assert "theirs" not in str(request.headers)


def test_a_redirect_is_not_followed(endpoint, read):
    with Endpoint() as other:
        endpoint.model = lambda _: Reply(307, headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(ModelError, match="Redirects are not followed"):
            read(THREAD)
    assert other.requests == []


def test_a_server_that_echoes_the_key_and_the_thread_gets_neither_into_an_error_or_a_log(
    endpoint, read, monkeypatch, caplog
):
    monkeypatch.setenv("OUR_KEY", KEY)
    endpoint.model = lambda _: Reply(400, {"error": {"message": f"{KEY} sent: turn sync off"}})
    with caplog.at_level(logging.DEBUG), pytest.raises(ModelError) as failure:
        read(THREAD, {"token_env": "OUR_KEY"})
    told = "".join(traceback.format_exception(failure.value))
    assert KEY not in told + caplog.text + failure.value.detail
    assert "sync off" not in told


def test_a_missing_key_is_named_before_anything_is_sent(endpoint, read):
    with pytest.raises(InputError, match="NO_SUCH_KEY is empty"):
        read(THREAD, {"token_env": "NO_SUCH_KEY"})
    assert endpoint.requests == []


def test_it_imports_no_torch(endpoint):
    script = f"""if True:
        import sys, summarizer
        thread = summarizer.Thread.model_validate_json({THREAD.model_dump_json()!r})
        assert summarizer.summarize(thread, llm=summarizer.Llm(url={endpoint.url!r}, model="m"), explain=True).items
        import summarizer.exam.grading
        assert "torch" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)
