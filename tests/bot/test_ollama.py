"""A real Ollama on loopback, with a model far too small for the job. It runs where `ollama` is installed."""

import json
import os
import re
import shutil
import socket
import subprocess
import time

import pytest
from huggingface_hub import snapshot_download

from bot.admin.llm_check import check_language_model
from bot.render.comment import is_intact
from summarizer.readers.llm.settings import Llm
from tests.bot.harness import on
from tests.summarizer.threads import thread_of

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="needs ollama")

EXAMPLE = {
    "topic": "bug",
    "judgments": [{"claim": "1.3", "reply": "2.3", "says": "confirms"}],
    "lines": [{"section": "problem", "comment": 0, "first": 1, "last": 1, "held": "settled"}],
    "unsolved": False,
    "check": ["amber", "falcon", "quartz"],
}


@pytest.fixture(scope="module")
def llm(tmp_path_factory):
    home = tmp_path_factory.mktemp("ollama")
    weights = snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        allow_patterns=["*.json", "model.safetensors"],
        local_dir=home / "weights",
    )
    turn = "<|im_start|>assistant\n"
    primer = f"{turn}{json.dumps(EXAMPLE)}<|im_end|>\n<|im_start|>user\nRepeat that.<|im_end|>\n" * 3
    chat = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    models = {"tiny": "", "primed": f'TEMPLATE """{chat}{primer}{turn}"""\n'}
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    env = os.environ | {"HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_CONTEXT_LENGTH": "4096", "OLLAMA_NO_CLOUD": "1"}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            while subprocess.run(["ollama", "list"], env=env, capture_output=True).returncode:
                assert server.poll() is None, (home / "log").read_text()
                time.sleep(0.2)
            for name, template in models.items():
                (path := home / name).write_text(f"FROM {weights}\n{template}")
                subprocess.run(["ollama", "create", name, "-f", path], env=env, check=True, capture_output=True)
            yield Llm(url=f"http://{host}/v1", model="tiny", parallel=1, timeout=900, options={"max_tokens": 300})
        finally:
            server.terminate()


@on("github")
def test_it_serves_the_bot_from_poll_to_post(tracker, bot, llm):
    """The model can only guess at ids, so it has been shown an answer to imitate, and gets several tries."""
    bot.engine, bot.keys["min_comments"] = None, 8
    bot.keys["post_when"] = "always"
    bot.tables = f'[llm]\nurl = "{llm.url}"\nmodel = "primed"\nparallel = 1\noptions = {{ max_tokens = 300 }}\n'
    for thing in ("editor", "viewer", "importer", "printer", "player", "server", "browser", "shell"):
        sentences = [
            f"The {thing} hangs.",
            "It began last week.",
            "A restart helps.",
            "The disk is fine.",
            "Please look.",
        ]
        replies = 8 + len(tracker.bugs) // 8
        thread = thread_of(
            *((f"user{at}", " ".join(sentences)) for at in range(replies + 1)), title=f"The {thing} hangs"
        )
        report = tracker.load(thread)
        errors = bot.try_poll()
        assert all("so it was not used" in error for error in errors)
        if tracker.bot_comments(report):
            break
        tracker.remove(report)
    body = bot.summary(report).body
    quoted = re.findall(r"(?m)^- (.*?) \(\[", body)
    assert is_intact(body)
    assert quoted
    assert all(each in " ".join(sentences) for each in quoted)


def test_its_cut_prompt_is_caught_and_the_exam_fails_the_model(llm):
    model, exam, context = check_language_model(llm)
    assert (model.mark, exam.mark, context.mark) == ("ok", "FAIL", "FAIL")
    assert "not fit to post" in exam.text
    assert "cut the prompt to 4,096 tokens" in context.text
