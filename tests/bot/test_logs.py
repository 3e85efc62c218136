import logging

import pytest
import structlog

from bot import logs


@pytest.mark.parametrize(
    "text",
    [
        "GET /rest/bug?Bugzilla_api_key=hunter22&id=1",
        "{'Authorization': 'token hunter22'}",
        "Authorization: Bearer hunter22",
        'OAuth oauth_signature="hunter22"',
        "postgresql://bot:hunter22@db/bugs",
    ],
)
def test_a_credential_is_known_by_where_it_stands(text):
    assert "hunter22" not in logs.redact(text)


def test_a_secret_reaches_neither_our_logs_nor_a_librarys_nor_a_chained_traceback(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.configure(verbose=True)
    secret = "open sesame/42"
    logs.keep_secret(secret)
    error = RuntimeError("outer")
    error.__cause__ = ValueError(f"inner {secret} \x1b[2J")
    structlog.get_logger("bot.test").error("failed", exc_info=error, detail=secret)
    logging.getLogger("urllib3").warning("retrying ?k=open+sesame%2F42")
    logging.getLogger("urllib3").debug("a private body")
    logged = capsys.readouterr().err
    structlog.reset_defaults()
    assert logged.count("[secret]") == 3
    assert not [each for each in ("sesame", "\x1b", "private") if each in logged]
