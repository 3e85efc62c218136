from datetime import timedelta

import pytest

from tests.bot.faults.kills import Kills


@pytest.mark.parametrize(("url", "size"), [("sqlite", 1), ("sqlite", 2), ("postgresql", 3)], indirect=["url"])
def test_killed_processes_lose_nothing_and_repeat_nothing(url, size, tmp_path):
    counts = Kills(tmp_path, url, size, seed=1, settle=timedelta(seconds=5)).run(kills=2)
    assert (counts["kill"], counts["post"] >= counts["report"]) == (2, True)
