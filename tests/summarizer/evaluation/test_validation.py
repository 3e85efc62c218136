import lzma

from summarizer.evaluation.validation import read_validation
from summarizer.training.keys import Key
from tests.summarizer.threads import thread_of


def test_the_keyed_tuning_threads_are_a_corpus(tmp_path):
    thread = thread_of(("ana", "It hangs. Cheers all."), ("ben", "Clear the cache."), ("ana", "That did not help."))
    unkeyed = thread.model_copy(update={"id": "unkeyed"})
    claim = {"kind": "solution", "verdict": "refuted", "span": (1, 0, 16), "for": [], "against": [2]}
    key = Key(id=thread.id, facts=[{"kind": "problem", "evidence": [(0, 0, 9)]}], claims=[claim])
    folder = tmp_path / "threads"
    folder.mkdir()
    lines = "\n".join(one.model_dump_json() for one in (thread, unkeyed))
    (folder / "wide-tune.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    (folder / "wide-tune.key.jsonl").write_text(key.model_dump_json(by_alias=True))
    [report] = read_validation(tmp_path)
    assert (report.gold, report.controversial) == ({"0.0"}, {"1.0"})
