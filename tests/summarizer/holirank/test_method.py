import subprocess
import sys

import pytest

from summarizer.extracts import units_of
from summarizer.holirank import method
from summarizer.holirank.meta import Meta, meta_of
from summarizer.holirank.names import Names
from summarizer.summary import Request
from summarizer.text.posts import read_posts
from tests.summarizer.threads import thread_saying


def test_code_is_central_through_the_names_that_prose_shares_with_it():
    filler = " + ".join(f"{first}{second}" for first in "abcde" for second in "vwxyz")
    thread = thread_saying(
        f"```\nint total = pool.drain() + {filler};\n```",
        "Nobody should ever call drain() while other workers might still hold open connections somewhere.",
        "My build server logs show drain() blocking forever after midnight backups finish running there.",
        "Lovely weather.",
    )
    units = [meta_of(unit, "markdown") for unit in units_of(read_posts(thread))]
    assert method.centrality([Meta(unit.terms, Names()) for unit in units]) == pytest.approx([1 / 4] * 4)
    code, *_, weather = method.centrality(units)
    assert code > 1 / 4 > weather


def test_html_gives_the_same_meta_information_as_markdown():
    def described(body, tracker):
        thread = thread_saying(body, tracker=tracker)
        return [meta_of(unit, thread.markup) for unit in units_of(read_posts(thread))]

    page = "<p>Use <em>a</em> <code>Set</code>.</p><pre><code>Set&lt;Item&gt; all = load();\n</code></pre>"
    assert described(page, "stackoverflow") == described("Use a `Set`.\n```\nSet<Item> all = load();\n```", "github")


def test_a_thread_too_large_for_one_graph_still_ranks_its_topic_first(monkeypatch):
    monkeypatch.setattr(method, "GRAPH_UNITS", 10)
    bodies = [f"Saving hangs{'!' * at}" if at % 4 == 0 else f"Word{at} other{at}." for at in range(29)]
    scores = method.scores(units_of(read_posts(thread_saying(*bodies))), "markdown")
    assert scores.mean() == pytest.approx(1)
    assert [at for at, score in enumerate(scores) if score > 1] == list(range(0, 29, 4))


@pytest.mark.parametrize(
    ("bodies", "texts"), [((), []), (("",), []), (("Hangs.",), ["Hangs."]), (("", "```\ngo()\n```"), ["go()"])]
)
def test_the_smallest_threads_are_summarized(summarizer, bodies, texts):
    [summary] = summarizer.summarize([Request(thread_saying(*bodies), "holirank")])
    assert [item.text for item in summary.items] == texts


def test_it_needs_no_torch():
    check = "import sys, summarizer.engine as e; e.Summarizer().load('holirank'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
