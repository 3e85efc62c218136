"""Made-up threads, and a poller that keeps its cursor, for the connectors' tests."""

from datetime import UTC, datetime, timedelta

from summarizer.thread import Comment, Thread

LONG_AGO = datetime(2024, 3, 1, 9, 0, tzinfo=UTC)
PEOPLE = ("ana", "ben", "cho")


def make_thread(replies=3, start=LONG_AGO, **fields):
    comments = [
        Comment(
            number=number,
            author=PEOPLE[number % len(PEOPLE)],
            created=start + timedelta(minutes=number),
            url=f"https://bugs.example.org/1#c{number}",
            body=f"Attempt {number} hangs too." if number else "The editor hangs on every save.",
        )
        for number in range(replies + 1)
    ]
    basics = {"id": "hang", "tracker": "github", "url": "https://bugs.example.org/1", "state": "open"}
    return Thread(**basics | {"title": "Hang on save", "comments": comments} | fields)


class Poller:
    """Each call is one poll, and gives the changes by report."""

    def __init__(self, tracker, connector, min_replies=0):
        self.project = tracker.project
        self.connector = connector
        self.min_replies = min_replies
        self.since = tracker.now - timedelta(days=7)
        self.cursor = None

    def __call__(self):
        changes = self.connector.changes(self.project, self.cursor, self.since, self.min_replies)
        self.cursor = changes.cursor
        found = {change.report: change for change in changes.reports}
        assert len(found) == len(changes.reports), "a report is listed twice"
        return found
