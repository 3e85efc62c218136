"""`--explain` and `--format html` as users run them."""

import lxml.html

from tests.bot.cli import test_summarize
from tests.bot.cli.test_summarize import EXAMPLE, EXAMPLES, records

summarize = test_summarize.summarize


def test_explain_adds_a_reason_below_each_line_in_text_and_json(summarize):
    plain, explained = summarize(EXAMPLE)[1], summarize(EXAMPLE, "--explain")[1]
    added = ("      Why: ", "      Rank ", "      Comment ")
    assert [row for row in explained.splitlines() if not row.startswith(added)] == plain.splitlines()
    [record] = records(summarize(EXAMPLE, "--explain", "--format", "json")[1])
    assert explained.count("Why: ") == len(record["items"])
    reasons = [item["reason"] for item in record["items"]]
    for reason in reasons:
        assert f"{reason['why']}\n      Rank {reason['rank']} of {len(record['units'])} sentences " in explained
    judgments = [one for reason in reasons for one in reason["judgments"][:1]]
    assert judgments
    assert all(f"({abs(one['opinion']):.0%} sure): “" in explained for one in judgments)


def test_json_has_no_explanation_unless_asked(summarize):
    [record] = records(summarize(EXAMPLE, "--format", "json")[1])
    assert "units" not in record
    assert not any("reason" in item for item in record["items"])


def test_markdown_cannot_be_explained(summarize):
    code, output, [error] = summarize(EXAMPLE, "--explain", "--format", "markdown")
    assert (code, output) == (2, "")
    assert "text, json or html" in error


def test_html_is_one_page_for_all_that_can_be_read(summarize, tmp_path):
    code, output, [error] = summarize(EXAMPLES, tmp_path / "absent.json", "--format", "html")
    assert (code, output.count("<!doctype html>")) == (2, 1)
    assert "absent.json" in error
    reports = lxml.html.document_fromstring(output).find_class("report")
    assert len(reports) == len(list(EXAMPLES.iterdir()))
    assert all(report.find_class("line") and report.find_class("quoted") for report in reports)
    assert summarize(tmp_path / "absent.json", "--format", "html")[:2] == (2, "")
