"""The digest's page in a real browser."""

import pytest
from playwright.sync_api import expect

from bot.render.digest.document import render_digest
from bot.render.digest.wording import Scope
from summarizer import Llm, Request, Summarizer
from summarizer.digest import row_of
from tests.servers.llm import Endpoint
from tests.summarizer.test_digest import CAUSE, FIX, REMARK, WORKS, report

MARKUP = 'Zoom </script><style>*{display:none}</style><img src=x onerror="alert(1)">'
THREADS = {"Saving hangs": report(FIX, WORKS), "Printing hangs": report(CAUSE), MARKUP: report(CAUSE, REMARK)}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    file = tmp_path_factory.mktemp("digest") / "digest.html"
    threads = (each.model_copy(update={"title": title}) for title, each in THREADS.items())
    requests = [Request(each, explain=True, triage=True) for each in threads]
    with Endpoint() as endpoint:
        summaries = list(Summarizer(llm=Llm(url=endpoint.url, model="m")).summarize(requests))
    file.write_text(render_digest(map(row_of, requests, summaries), Scope()), "utf-8")
    return file


@pytest.fixture
def page(browser, file):
    """The test fails if the page logs an error, or asks for anything but itself."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(file.as_uri())
    yield page
    page.close()
    assert errors == []
    assert all(url.startswith(file.as_uri()) for url in requests)


def test_rows_are_filtered_by_words_and_by_group_and_are_sorted(page):
    titles = page.locator(".row:visible h3")
    expect(titles).to_have_text(["Saving hangs", MARKUP, "Printing hangs"])
    page.select_option("#order", "title")
    expect(titles).to_have_text(["Saving hangs", "Printing hangs", MARKUP])
    page.fill("#filter", "LOCK printing")
    expect(titles).to_have_text(["Printing hangs"])
    expect(page.locator("#count")).to_have_text("1 of 3 shown")
    page.fill("#filter", "")
    page.check("[value=confirmed_fix]")
    expect(titles).to_have_text(["Saving hangs"])


def test_a_row_opens_its_page_which_outlives_a_reload_and_gives_way_to_the_same_list(page):
    inside = page.frame_locator("iframe")
    page.fill("#filter", "zoom")
    page.click(".row:visible h3 a")
    expect(inside.locator("h1")).to_have_text(MARKUP)
    expect(inside.get_by_role("slider")).to_be_visible()  # Its own script has run.
    expect(inside.locator("a[href^=http]").first).to_have_attribute("target", "_blank")
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".row:visible h3")).to_have_text([MARKUP])
    page.click(".row:visible h3 a")
    page.reload()
    inside.locator("a.source").last.click()
    expect(inside.locator(".sought")).to_contain_text("never released")
    expect(inside.locator("h1")).to_have_text(MARKUP)
    page.get_by_role("button", name="← Digest").click()
    expect(page.locator("dialog")).to_be_hidden()
