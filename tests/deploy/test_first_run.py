"""After the install, four commands lead to a posted summary. `.ci/install` runs this on a fresh install."""

from tests.bot.harness import on

COMMANDS = {
    "github": """
        bugbrief init {url}/acme/editor/issues
        export GH_ENTERPRISE_TOKEN={secret}
        bugbrief check
        bugbrief run --once --live
    """,
    "bugzilla": """
        bugbrief init '{url}/buglist.cgi?product=acme' --login summary-bot@example.test
        export BUGZILLA_API_KEY={secret}
        bugbrief check
        bugbrief run --once --live
    """,
    "launchpad": """
        bugbrief init {url}/acme/+bugs
        bugbrief login launchpad --url {url}
        bugbrief check
        bugbrief run --once --live
    """,
}


@on(*COMMANDS)
def test_a_newcomer_gets_a_summary_posted(tracker, report, shell):
    script = COMMANDS[tracker.table()["kind"]].format(url=tracker.url, secret="".join(tracker.env.values()))
    output = shell(script)
    assert "1 report would get a comment" in output
    assert [write.kind for write in tracker.writes] == ["post"]
    assert "Summary of" in tracker.bot_comments(report)[0].body
    # `init` names the step that lets the bot in.
    assert script.strip().splitlines()[1].strip().partition("=")[0] in output
