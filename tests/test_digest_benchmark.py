"""The judged reading of digest rows, from its sheet to its recount."""

import json

import pytest

from benchmarks import digest
from tests.summarizer.test_digest import CAUSE, FIX, REMARK, WORKS, report


def test_the_sheet_shows_no_row_and_the_verdicts_are_held_against_the_rows(tmp_path, endpoint, capsys):
    threads = {"works": report(FIX, WORKS), "bare": report(REMARK), "why": report(CAUSE)}
    panel, folder, kept = tmp_path / "panel.jsonl", tmp_path / "judged", tmp_path / "kept.jsonl"
    panel.write_text(
        "\n".join(each.model_copy(update={"id": name}).model_dump_json() for name, each in threads.items())
    )
    digest.sheet(panel, folder, endpoint.url, "m")
    assert {file.name for file in folder.iterdir()} == {"instructions.md", "sheet.md"}
    assert "confirmed" not in (folder / "sheet.md").read_text()
    verdicts = [
        {"id": "works", "group": "confirmed_fix"},
        {"id": "bare", "group": "cause"},
        {"id": "why", "group": "proposed_fix", "also": "cause"},
    ]
    (folder / "verdicts.jsonl").write_text("\n".join(map(json.dumps, verdicts[1:])))
    with pytest.raises(SystemExit, match="not of the same threads"):
        digest.keep(folder)
    (folder / "verdicts.jsonl").write_text("\n".join(map(json.dumps, verdicts)))
    digest.keep(folder)
    kept.write_text(capsys.readouterr().out)
    digest.recount(kept)
    assert "| kept | llm | 3, all | 0 | 2 of 3 | 1 of 3 | 1 of 1 |" in capsys.readouterr().out
