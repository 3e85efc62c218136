from tests.bot.harness import make_thread, on


def test_it_withdraws_each_summary_and_a_running_bot_leaves_it_so_until_a_maintainer_asks(tracker, bot, report, admin):
    tracker.comment(report, tracker.bot, "A remark by the person who shares the account.")
    assert "1 summary withdrawn" in admin("retract", tracker.project)[1]
    assert [each.body[:8] for each in tracker.bot_comments(report)] == ["A remark"]
    assert "0 summaries withdrawn" in admin("retract", tracker.project)[1]
    tracker.comment(report, "ana", "Cause: the lock is never released.")
    assert bot.settle() + bot.poll(days=8) == []
    assert bot.say(report, "mia", "/summarize") == ["post"]


def test_with_dry_run_on_it_only_lists_them(tracker, bot, report, admin):
    bot.dry_run = True
    tracker.writes.clear()
    code, output = admin("retract", tracker.project)
    assert (code, output.count("=== Would withdraw"), tracker.writes) == (0, 1, [])
    assert (admin("retract", tracker.project, "--live")[0], tracker.bot_comments(report)) == (0, [])


def test_without_the_database_it_searches_even_short_and_closed_reports(tracker, bot, report, admin):
    short = tracker.load(make_thread(3))
    bot.say(short, "ana", "/summarize")
    tracker.close(report)
    bot.lose_database()
    assert admin("retract", tracker.project)[0] == 0
    assert tracker.bot_comments(report) + tracker.bot_comments(short) == []


@on("github")
def test_where_the_search_fails_since_finds_what_the_database_does_not_know(tracker, bot, report, admin):
    bot.lose_database()
    tracker.fail("503", path="search", times=9)
    code, output = admin("retract", tracker.project)
    assert (code, "Add --since" in output) == (1, True)
    assert "1 summary withdrawn" in admin("retract", tracker.project, "--since", "90d")[1]


@on("github")
def test_other_projects_are_spared_and_what_it_may_not_remove_is_named(tracker, bot, admin):
    plain, locked, rewritten, refused = (tracker.load(make_thread()) for _ in range(4))
    elsewhere = tracker.load(make_thread(), "acme/server")
    bot.poll()
    tracker.update(locked, locked=True)
    tracker.can_push = False
    tracker.edit(rewritten, bot.summary(rewritten).id, "In my own words.")
    tracker.fail("503", method="DELETE", path=bot.summary(refused).id)
    code, output = admin("retract", tracker.project)
    assert (code, tracker.bot_comments(plain), bool(tracker.bot_comments(elsewhere))) == (1, [], True)
    for report in (locked, rewritten, refused):
        assert tracker.link(report, bot.summary(report).id) in output


@on("github")
def test_a_locked_report_loses_its_summary_where_the_account_is_allowed(tracker, report, admin):
    tracker.update(report, locked=True)
    assert (admin("retract", tracker.project)[0], tracker.bot_comments(report)) == (0, [])


@on("github")
def test_a_project_that_the_config_misspells_is_named_and_not_reported_clean(tracker, bot, report, cli):
    misspelt = f"{tracker.project}x"
    bot.restart()
    config = bot.write_config()
    config.write_text(config.read_text().replace(tracker.project, misspelt))
    code, output = cli("retract", misspelt, **tracker.env)
    assert (code, misspelt in output, "withdrawn" in output) == (1, True, False)


def test_status_says_that_the_admin_retracted_it(tracker, bot, report, admin):
    admin("retract", tracker.project)
    bot.poll()
    assert "the admin retracted the summary" in admin("status", tracker.link(report))[1]


@on("github")
def test_a_summary_that_must_be_withdrawn_by_hand_is_named_by_its_link(tracker, bot, report):
    tracker.can_push = False
    tracker.update(report, locked=True)
    assert bot.say(report, "mia", "/summarize off") + bot.poll(days=2) == []
    (notice,) = bot.notices()
    assert tracker.link(report, bot.summary(report).id) in notice


@on("bugzilla")
def test_a_bug_that_moved_to_another_product_is_retracted_all_the_same(tracker, report, admin):
    tracker.update(report, extra={"moved_to": "other"})
    assert (admin("retract", tracker.project)[0], tracker.bot_comments(report)) == (0, [])


@on("bugzilla")
def test_a_bug_that_can_no_longer_be_read_is_named(tracker, report, admin):
    tracker.update(report, extra={"denied": True})
    code, output = admin("retract", tracker.project)
    assert (code, f"{report}" in output, "by hand" in output) == (1, True, True)
