"""Three small corpora with the quirks of the real ones."""

from openpyxl import Workbook

TURNS = (
    ("The editor hangs when it saves a large file to the share.", r"It says \"busy\", then nothing.", "Cheers."),
    ("Try removing all of your plugins first.", ""),
    ("(In reply to comment #1)", "&amp;gt; Try removing all of your plugins first.", "No, that does not help."),
)
BUGS = (11, 12, 13)


def _xml(bugs):
    turns = "".join(
        f"<Turn><Date>'2009-05-2{turn} 20:32:54'</Date><From>'user{turn}'</From><Text>"
        + "".join(f'<Sentence ID = "{turn}.{at}"> {text}</Sentence>' for at, text in enumerate(texts, 1))
        + "</Text></Turn>"
        for turn, texts in enumerate(TURNS, 1)
    )
    reports = (f'<BugReport ID="{at}"><Title>"({bug}) Ed - Hang"</Title>{turns}</BugReport>' for at, bug in bugs)
    return f"<root>{''.join(reports)}</root>"


def write_corpora(root):
    """Gives the folder to evaluate."""
    folder = root / "bugsum" / "Dataset"
    listed = '<ExtractiveSummary><Sentence ID="1.1 "/><Sentence ID="1.1"/></ExtractiveSummary>'
    abstract = "<AbstractiveSummary><Sentence>The editor hangs.</Sentence></AbstractiveSummary>"
    steps = "".join(f"21,1.{at},Open file {at}_DOUHAO_ then save.\r\n" for at in range(1, 11))
    files = {
        folder / "SDS/SDS.xml": _xml(enumerate(BUGS, 1)),
        folder / "SDS/SDGoldenSet.txt": "1,1.1 \n2,1.1 \n2,3.3 \n3,1.1 \n",
        folder / "ADS/ADS.xml": _xml([(1, 13), (2, 14)]),
        folder / "ADS/ADGoldenSet.txt": "1,1.1\n2,2.1",
        folder / "CDS/CDS.csv": f'Bug Number,Sentence Number,Sentence\n{steps}22,1.1,"It hangs.\n22,2.1,It does not.\n',
        folder / "CDS/CDCGoldenSet.txt": "\ufeff21,1.10\n21,1.10\n",
        folder / "CDS/Controversial Sentence in CDS.csv": "Bug Number,Controversial Sentence Number\n22,1.1\n",
        root
        / "rastkar/annotation.xml": f'<r><BugReport ID="1"><Annotation>{abstract}{listed}</Annotation></BugReport></r>',
        root / "bugsum/SOModelData/SO-ModelTrainData.csv": "Sentence,Opinion\nIt works,1\nIt does not,0\n",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    book = Workbook()
    for text, name in (("Saving fails.", None), (None, 1.1), (None, 1.9), (None, 1.1), ("Open.", None), (None, 1.2)):
        book.active.append([21, "Hang", text, None, name])
    book.save(folder / "ADS/AbsSum of CDS.csv")
    return folder
