import json
import sys

import pytest

from bot.cli import main
from tests.summarizer.evaluation.folder import write_corpora


@pytest.fixture
def evaluate(monkeypatch, capsys, tmp_path):
    """Runs the command, by default on three small corpora, and gives its exit code, output and complaints."""

    def run(*arguments, folder=None):
        monkeypatch.setattr(sys, "argv", ["bugbrief", "evaluate", str(folder or write_corpora(tmp_path)), *arguments])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_json_has_a_line_for_each_data_set_and_budget_with_null_for_what_is_unknown(evaluate):
    code, output, _ = evaluate("--method", "longest", "--format", "json")
    sds, ads, cds, *by_words = records(output)
    assert code == 0
    assert sds == {"dataset": "SDS", "method": "longest", "budget": "sentences", "controversial": None} | {
        **{"f": 0.611, "precision": 0.5, "recall": 0.833},
        **{"pyramid": 1.0, "rouge1": 1.0, "rouge2": 1.0},
    }
    assert (ads["pyramid"], ads["rouge1"], cds["controversial"]) == (None, None, 0)
    assert [row["budget"] for row in by_words] == ["words"] * 3


def test_the_tables_hold_every_method_and_say_what_is_quoted_or_refitted(evaluate):
    code, output, _ = evaluate()
    firsts = [line.split()[0] for line in output.splitlines() if line.strip()]
    assert code == 0
    assert [firsts.count(name) for name in ("brief", "bugsum", "holirank", "mmr", "quoted:BugSum")] == [6, 6, 6, 6, 3]
    assert "brief-refitted learns from the gold summaries" in output
    assert "They were not measured here" in " ".join(output.split())


def test_ablations_and_sweeps_run_on_request(evaluate):
    _, output, _ = evaluate("--method", "ablations", "--method", "sweeps", "--format", "json")
    methods = {row["method"].removeprefix("bugsum-") for row in records(output)}
    assert methods > {"no-believability", "no-enhancement", "greedy", "forest-alone", "threshold-0.20", "beam-11"}


def test_a_wrong_folder_is_explained(evaluate, tmp_path):
    code, output, errors = evaluate(folder=tmp_path)
    assert (code, output) == (2, "")
    assert "must hold SDS/, ADS/ and CDS/" in errors


def test_a_missing_extra_is_named(evaluate, monkeypatch):
    for name in ("summarizer.evaluation.run", "summarizer.evaluation.corpora"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    code, _, errors = evaluate()
    assert code == 1
    assert errors.splitlines() == [
        "bugbrief: This command needs openpyxl, which comes with the train extra: pip install '.[train]'"
    ]


def test_bugsum_keeps_its_documented_f_on_the_real_corpora(evaluate, data):
    output = evaluate("--method", "bugsum", "--format", "json", folder=data / "corpora" / "bugsum" / "Dataset")[1]
    assert [row["f"] for row in records(output)[:3]] == pytest.approx([0.420, 0.402, 0.381], abs=0.02)
