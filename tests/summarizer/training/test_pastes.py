"""From comments to labelled lines, and from those to the model that finds pasted ones."""

import lzma

from summarizer.text.parsing.lines import read_lines
from summarizer.text.parsing.pastes import SHIPPED, PasteModel
from summarizer.training import paste_labels, pastes
from summarizer.training.examples import threads_in
from summarizer.training.keys import read_records
from tests.summarizer.threads import thread_of

BODY = "Thanks again\nx = f(1);\nmoo moo\n\nKind of odd"


def roles(model):
    return [line.role for line in read_lines(BODY, "plain", "alerts", model).lines if line.text]


def test_a_model_s_answers_become_labels_that_teach_the_parser(tmp_path):
    thread = thread_of(("ana", BODY), tracker="bugzilla")
    threads = [thread.model_copy(update={"id": f"project{at % 5}-{at}"}) for at in range(15)]
    (tmp_path / "threads").mkdir()
    for name, some in {"wide": threads, "long": []}.items():
        text = "\n".join(each.model_dump_json() for each in some)
        (tmp_path / "threads" / f"{name}.jsonl.xz").write_bytes(lzma.compress(text.encode()))
    labels, asked = tmp_path / "labels.jsonl", tmp_path / "asked"
    paste_labels.ask(tmp_path, asked, labels)
    assert "--- o\n1|Thanks again\n2|x = f(1);\n3|moo moo\n4|Kind of odd" in (asked / "001/1.prompt.txt").read_text()

    (asked / "001/1.answer.txt").write_text("=== t1 \n" + "".join(f"{each}: 2 4-4\n" for each in "abcdefghijklmno"))
    paste_labels.keep(asked, labels)
    kept = list(read_records(labels, paste_labels.Pastes))
    assert {(*one.pasted,) for one in kept} == {(BODY.index("x ="), BODY.index("Kind"))}
    assert roles(PasteModel())[-1] == "prose"
    assert roles(pastes.fit(list(pastes.samples(threads, labels))))[::3] == ["prose", "verbatim"]


def test_the_shipped_model_is_what_the_labels_give(data):
    fitted = pastes.fit(list(pastes.samples(threads_in(data, "wide", "long"))))
    shipped = PasteModel.model_validate_json(SHIPPED.read_bytes())
    for ours, theirs in ((fitted.alone, shipped.alone), (fitted.together, shipped.together)):
        assert max(abs(ours.get(name, 0) - theirs.get(name, 0)) for name in ours | theirs) < 0.3
