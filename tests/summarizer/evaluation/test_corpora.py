import pytest

from summarizer.errors import InputError
from summarizer.evaluation.corpora import read_corpora
from summarizer.evaluation.reports import Annotation, Turn, build_report
from summarizer.extracts import units_of
from summarizer.text.posts import read_posts
from tests.summarizer.evaluation.folder import write_corpora


@pytest.fixture
def folder(tmp_path):
    return write_corpora(tmp_path)


def test_sds_is_unescaped_and_has_its_annotations(folder):
    report = read_corpora(folder)["SDS"][0]
    texts = {sentence.id: sentence.text for sentence in report.sentences}
    assert (report.thread.id, report.thread.title, report.gold) == ("11", "Hang", {"1.1"})
    assert (texts["1.2"], texts["2.2"], texts["3.2"][:5]) == ('It says "busy", then nothing.', "", "> Try")
    assert report.annotations == (Annotation("The editor hangs.", {"1.1"}),)


def test_cds_keeps_its_commas_stray_quotes_and_tenth_sentences(folder):
    steps, quarrel = read_corpora(folder)["CDS"]
    assert (steps.sentences[0].text, steps.gold) == ("Open file 1, then save.", {"1.10"})
    assert [annotation.listed for annotation in steps.annotations] == [{"1.1", "1.9", "1.10"}, {"1.2"}]
    assert [sentence.text for sentence in quarrel.sentences] == ['"It hangs.', "It does not."]
    assert (quarrel.gold, quarrel.controversial) == (set(), {"1.1"})


def test_units_map_back_to_the_sentences_that_hold_them():
    turns = [Turn({"1.1": "It hangs. It is bad.", "1.2": "", "1.3": "Sent from my phone", "1.4": "Fix it."}, "ana")]
    report = build_report("1", "", turns, frozenset())
    assert report.pool(read_posts(report.thread), [0.2, 0.7, 0.1], absent=-1).tolist() == [0.7, -1, -1, 0.1]
    assert [unit.text for unit in units_of(report.posts)] == ["It hangs. It is bad.", "Fix it."]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("SDS/SDS.xml", "<root>", r"SDS\.xml: "),
        ("ADS/ADS.xml", "<r><BugReport ID='4'><Turn><Date>soon</Date></Turn></BugReport></r>", r"report 4 of .*ADS"),
        ("ADS/ADGoldenSet.txt", "", "ADS has a gold summary"),
        ("CDS/CDS.csv", "21,1.1,Fine.\n21;1.2;Not fine.", r"Line 2 of .*CDS\.csv"),
        ("ADS/AbsSum of CDS.csv", "a,b", "the workbook"),
    ],
)
def test_a_broken_file_is_named(folder, name, text, complaint):
    (folder / name).write_text(text)
    with pytest.raises(InputError, match=complaint):
        read_corpora(folder)


def test_the_real_corpora_are_read_whole(data):
    corpora = read_corpora(data / "corpora" / "bugsum" / "Dataset")
    sizes = [(len(of), sum(len(r.sentences) for r in of), sum(len(r.gold) for r in of)) for of in corpora.values()]
    assert sizes == [(36, 2360, 759), (96, 3704, 883), (42, 2016, 305)]
    assert sum(len(report.controversial) for report in corpora["CDS"]) == 62
    assert sum(len(report.annotations) for report in corpora["SDS"]) == 105
    assert len({report.thread.id for report in corpora["SDS"]} & {report.thread.id for report in corpora["ADS"]}) == 7
