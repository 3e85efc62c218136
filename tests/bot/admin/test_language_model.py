"""The admin's commands with the llm reader."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from bot.admin.monitoring import Monitor
from bot.admin.status import describe
from bot.config.load import load_config
from summarizer.exam.grading import questions
from tests.bot.harness import make_thread, on
from tests.servers.llm import Endpoint, first_of, line, passages
from tests.servers.loopback import Reply

EXAMPLE = Path(__file__).parents[3] / "examples" / "threads" / "quillpad-2817.json"


def examinee(*, gullible=False):
    """A model that knows the exam's answers. A gullible one also offers the advice that failed."""

    def model(prompt):
        found = [each for each in questions() if f"Title: {each.title}" in prompt]
        wanted = [pair for each in found for pair in each.must.items()]
        wanted += [("solution", words) for each in found for words in each.never] * gullible
        seen = passages(prompt).items()
        firsts = [(section, next((name for name, text in seen if words in text), None)) for section, words in wanted]
        lines = [line(section, name) for section, name in firsts if name]
        return {"keep": [*map(first_of, lines)]} if "\nkeep:" in prompt else {"judgments": [], "lines": lines}

    return model


def findings(output):
    return {row.split()[1]: row for row in output.splitlines() if re.match("ok|note|FAIL", row)}


@on("github")
def test_check_passes_a_good_model_and_sends_no_real_thread(tracker, bot, admin, endpoint):
    endpoint.model, bot.tables = examinee(), endpoint.toml()
    tracker.load(make_thread())
    code, output = admin("check")
    found = findings(output)
    assert code == 0, output
    assert "6 of 6 made-up threads right: fit to post" in found["exam"]
    assert "large enough" in found["context"]
    assert "1 report would get a comment if the model is sure" in found["reports"]
    assert not any("fsync" in prompt for prompt in endpoint.prompts)
    assert max(map(len, endpoint.prompts)) > 3 * 12_000


@on("github")
@pytest.mark.parametrize(
    ("model", "context", "topic", "words"),
    [
        (examinee(gullible=True), 10**6, "exam", "0 of 6 made-up threads right: not fit to post. It misled on"),
        (lambda _: {"judgments": [], "lines": []}, 10**6, "exam", "not fit to post. It missed the point"),
        (lambda _: "Hello!", 10**6, "exam", "not fit to post. It gave no usable answer"),
        (examinee(), 4096, "context", "cut the prompt to 4,096 tokens"),
        (lambda _: Reply(404, {"error": {"message": "pull it first"}}), 10**6, "model", "pull it first"),
    ],
)
def test_check_says_what_is_wrong_with_a_model(bot, admin, endpoint, model, context, topic, words):
    endpoint.model, endpoint.context, bot.tables = model, context, endpoint.toml()
    code, output = admin("check")
    failed = {name: row for name, row in findings(output).items() if row.startswith("FAIL")}
    assert (code, list(failed)) == (1, [topic]), output
    assert words in failed[topic]


@on("github")
def test_the_metrics_and_status_show_what_was_spent_and_why_a_report_fails(tracker, bot, endpoint):
    bot.engine, bot.tables = None, endpoint.toml()
    tracker.load(make_thread())
    bot.poll()
    tokens = len(endpoint.prompts[0]) // 3
    endpoint.model = lambda _: Reply(401)
    tracker.load(make_thread())
    bot.try_poll()
    [metrics] = Monitor([bot.worker], timedelta(minutes=1))({"PATH_INFO": "/metrics"}, lambda *_: None)
    assert f"bugbrief_llm_prompt_tokens_today {tokens}.0" in metrics.decode()
    status = "\n".join(describe(load_config(bot.path), bot.worker.store.overview.database, tracker.now))
    assert re.search(rf"today +1 request, [\d,]+ tokens \({tokens:,} in prompts", status)
    assert "HTTP 401" in status


def test_init_offers_it_or_sets_it_up(cli, tmp_path):
    assert "[llm]" in cli("init", ".")[1]
    config = tmp_path / "bot.toml"
    assert load_config(config).trackers[0].llm is None
    config.write_text(re.sub(r"(?m)^#(?= \[llm\]|   )", "", config.read_text()))
    assert load_config(config).trackers[0].llm.model == "NAME"
    options = ["--llm-url", "https://llm.example.org/v1/", "--llm-model", "big", "--llm-token-env", "LLM_KEY"]
    assert "export LLM_KEY=" in cli("init", ".", "--force", *options)[1]
    assert load_config(config).trackers[0].llm.url == "https://llm.example.org/v1"


def test_summarize_names_each_thread_that_fails_and_prints_the_others(cli, endpoint):
    sound = endpoint.model
    endpoint.model = lambda prompt: Reply(500) if "quillpad" in prompt else sound(prompt)
    code, output = cli("summarize", EXAMPLE.parent, "--llm-url", endpoint.url, "--llm-model", "m", "--format", "json")
    *records, complaint = output.splitlines()
    assert (code, [bool(json.loads(each)["items"]) for each in records]) == (1, [True, True])
    assert complaint.startswith("bugbrief: quillpad-2817: ")


def test_the_tables_key_does_not_follow_a_flag_to_another_endpoint(cli, endpoint, tmp_path):
    (tmp_path / "bot.toml").write_text(endpoint.toml(token_env="LLM_KEY"))
    with Endpoint() as other:
        for flags in ([], ["--llm-url", other.url], ["--method", "holirank"]):
            assert cli("summarize", EXAMPLE, "--config", "bot.toml", *flags, LLM_KEY="secret-key")[0] == 0
    assert [each.headers["Authorization"] for each in endpoint.requests + other.requests] == ["Bearer secret-key", None]


@pytest.mark.parametrize(
    ("config", "flags", "words"),
    [
        ("", ["--reader", "llm"], "needs an [llm] table"),
        ("", ["--llm-url", "http://127.0.0.1/v1"], "--llm-model is missing"),
        ("", ["--llm-url", "localhost:11434", "--llm-model", "m"], "--llm-url: write a full address"),
        ("", ["--llm-url", "http://127.0.0.1/v1", "--llm-model", "m", "--method", "bugsum"], "bugsum has no reader"),
        ('[llm]\nurl = "http://127.0.0.1/v1"', [], "`model` in [llm]: this key is required"),
        ('[llm]\nurl = "http://127.0.0.1/v1"\nmodel = "m"\napi_key = "sk-abc"', [], "give its name as `token_env`"),
        ('[llm]\nurl = "http://127.0.0.1/v1"\nmodel = "m"\ntoken_env = "sk-abc"', [], "not the secret"),
        ('[llm]\nurl = "http://127.0.0.1/v1?key=sk-abc"\nmodel = "m"', [], "leave the query out"),
        ('[llm]\nurl = "http://127.0.0.1/v1"\nmodel = "m"\ncontxt = 9000', [], "did you mean `context`?"),
        ('[summary]\nmodel = "m"', [], "move it under [llm]"),
    ],
)
def test_a_bad_setting_is_named_and_no_key_is_shown(cli, tmp_path, config, flags, words):
    (tmp_path / "bot.toml").write_text(config)
    code, output = cli("summarize", EXAMPLE, "--config", "bot.toml", *flags)
    assert (code, words in output, "sk-abc" in output) == (2, True, False), output


def test_a_tracker_can_keep_the_built_in_reader(tmp_path, endpoint):
    tables = '[[tracker]]\nkind = "folder"\nurl = "a"\n[[tracker]]\nkind = "folder"\nurl = "b"\nreader = "builtin"\n'
    (tmp_path / "bot.toml").write_text(tables + endpoint.toml())
    assert [each.llm for each in load_config(tmp_path / "bot.toml").trackers] == [endpoint.settings(), None]
