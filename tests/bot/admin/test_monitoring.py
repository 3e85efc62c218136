import json
import logging
import os
import socket
import subprocess
import sys
from datetime import timedelta

import pytest
import requests
import structlog
from prometheus_client.parser import text_string_to_metric_families

from bot import logs
from bot.admin.monitoring import Monitor, listening
from bot.config.load import load_config
from summarizer.errors import BugbriefError
from tests.bot.harness import make_thread, on
from tests.servers.loopback import Reply


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def get(bot, port):
    with listening(Monitor([bot.worker], timedelta(minutes=1)), "127.0.0.1", port):
        yield lambda path: requests.get(f"http://127.0.0.1:{port}{path}", timeout=30)


@on("github")
def test_the_metrics_tell_what_the_bot_has_done_and_has_yet_to_do(tracker, bot, report, get):
    tracker.comment(tracker.load(make_thread()), "ana", "Still talking.")
    bot.poll()
    text = get("/metrics").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(each.name, each.labels.get("work") or each.labels.get("kind")): each.value for each in samples}
    assert values["bugbrief_summaries", None] == 1
    assert (values["bugbrief_pending_reports", "lull"], values["bugbrief_pending_reports", "cap"]) == (1, 0)
    assert values["bugbrief_writes_last_hour", "post"] == 1
    assert values["bugbrief_quota_remaining", None] == 5000 - tracker.quota_used
    assert tracker.token not in text


@on("github")
def test_health_fails_on_a_long_outage_but_not_on_a_blip_or_a_rate_limit(tracker, bot, get):
    assert get("/health").status_code == 200
    tracker.fail(Reply(429, {}, {"Retry-After": "3000"}))
    bot.try_poll()
    tracker.advance(minutes=55)
    tracker.chaos = lambda request: "503"
    bot.try_poll()
    assert get("/health").status_code == 200
    bot.try_poll(minutes=15)
    assert (get("/health").status_code, tracker.project in get("/health").text) == (503, True)
    tracker.heal()
    bot.poll()
    assert get("/health").text == "ok\n"


@on("folder")
def test_a_port_in_use_is_named(bot, get, port):
    monitor = Monitor([bot.worker], timedelta(minutes=1))
    with pytest.raises(BugbriefError, match="metrics_port"), listening(monitor, "127.0.0.1", port):
        pass


@on("github")
def test_the_service_listens_only_when_asked_and_then_on_loopback(tracker, bot, port):
    assert load_config(bot.write_config()).metrics is None
    bot.path.write_text(f'metrics_port = {port}\nlog_format = "json"\n{bot.path.read_text()}')
    assert load_config(bot.path).metrics == ("127.0.0.1", port)
    command = [sys.executable, "-c", "from bot.cli import main; main()", "run", "--config", bot.path]
    with subprocess.Popen(command, env=os.environ | tracker.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert json.loads(process.stderr.readline())["event"] == "started"
            assert requests.get(f"http://127.0.0.1:{port}/health", timeout=30).text == "ok\n"
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()


@on("github")
def test_with_json_logs_every_line_parses_even_the_last_and_none_holds_a_secret(tracker, bot, cli, capsys):
    bot.path.write_text(f'log_format = "json"\n{bot.write_config().read_text()}')
    code, output = cli("run", "--once", LOCAL_GITHUB_TOKEN="a-revoked-token")
    assert (code, json.loads(output)["level"]) == (1, "error")
    logs.keep_secret('open "sesame"')
    structlog.get_logger("bot.test").error("failed", exc_info=ValueError('open "sesame"'), url='"?api_key=hunter22"')
    logging.getLogger("urllib3").warning('password="hunter22"\nretrying')
    text = capsys.readouterr().err
    ours, theirs = map(json.loads, text.splitlines())
    assert ("ValueError" in ours["exception"], theirs["level"]) == (True, "warning")
    assert not [each for each in ("sesame", "hunter22") if each in text]
