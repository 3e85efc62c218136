"""The page as a reader meets it, in real Chromium."""

import pytest
from playwright.sync_api import expect

from bot import render_page
from tests.bot.render.page.reports import CLOSED, report
from tests.bot.render.page.test_document import MARKUP
from tests.summarizer.threads import START, thread_of

QUOTED = {"The editor hangs on save.", "Remove your plugins.", "Turn off fsync:"}
# The lowest WCAG contrast ratio of any visible text, with each background painted over those behind it.
LEAST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (one) => (one ? [...behind(one.parentElement), getComputedStyle(one).backgroundColor] : []);
  const texts = [...document.querySelectorAll("main *")].filter(
    (one) => one.checkVisibility() && [...one.childNodes].some((node) => node.nodeValue?.trim()));
  const ratios = texts.map((one) => luminance(behind(one)) / luminance([getComputedStyle(one).color]));
  return [Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio))), luminance(behind(document.body))];
}"""


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. The test fails if the page logs an error or asks for anything else."""
    file, pages, requests, errors = tmp_path / "page.html", [], [], []

    def open_page(*reports, at="", explain=False, since=None, **options):
        file.write_text(render_page(reports or [report()], explain=explain, since=since), encoding="utf-8")
        pages.append(page := browser.new_page(**{"viewport": {"width": 900, "height": 500}} | options))
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(file.as_uri() + at)
        return page

    open_page.errors = errors
    yield open_page
    for page in pages:
        page.close()
    assert (set(requests), errors) == ({file.as_uri()}, [])


def sentences(within):
    pieces = within.locator(".body > :not(.heading, blockquote) .words")
    return set(
        pieces.evaluate_all("all => all.filter((one) => one.checkVisibility()).map((one) => one.textContent.trim())")
    )


def test_the_slider_runs_from_the_summary_to_the_whole_thread_in_order_of_importance(visit):
    page = visit()
    slider = page.get_by_role("slider")
    slider.press("Home")
    assert sentences(page) == QUOTED
    revealed, seen = [], QUOTED
    for _ in range(11):
        slider.press("PageUp")
        now = sentences(page)
        assert seen <= now
        revealed.append(now - seen)
        seen = now
    turn = {text: step for step, texts in enumerate(revealed) for text in texts}
    assert turn["That fixed it."] < turn["Maybe the disk is full."] < turn["It began last week."] <= turn["+1"]
    expect(slider).to_have_attribute("aria-valuetext", "100% · 15 of 15 sentences")
    expect(page.locator(".thread [hidden]:not(button), button:visible")).to_have_count(0)


def test_a_click_on_a_line_leads_to_its_source_clear_of_the_slider_and_back(visit):
    page = visit()
    page.locator(".line code").first.click()
    source = page.locator(".sought")
    expect(source).to_contain_text("Turn off fsync:")
    expect(source).to_be_in_viewport()
    bar = page.locator(".thread > header").bounding_box()
    assert source.bounding_box()["y"] > bar["y"] + bar["height"]
    source.get_by_role("link", name="Fix or workaround").click()
    expect(page.locator(".solution .line")).to_be_focused()
    expect(page.locator(".solution .line")).to_be_in_viewport()


def test_the_keyboard_reaches_a_folded_reply_and_unfolds_the_rest(visit):
    page = visit()
    expect(page.locator("#r1-c2")).to_be_hidden()
    stops = []
    page.get_by_label("Why these lines?").focus()
    for _ in range(5):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.getAttribute('href')"))
    assert stops == ["#r1-s1", "#r1-s2", "#r1-c7", "#r1-s3", "#r1-c2"]
    page.keyboard.press("Enter")
    expect(page.locator("#r1-c2")).to_be_focused()
    expect(page.locator("#r1-c2")).to_be_in_viewport()
    page.get_by_role("button", name="Show 3 comments").press("Enter")
    expect(page.locator("#r1-c3")).to_be_focused()
    page.locator("#r1-c0").get_by_role("button").press("Space")
    assert {"+1", "Maybe the disk is full.", "It began last week."} <= sentences(page)


def test_a_link_from_outside_opens_a_folded_comment(visit):
    page = visit(at="#r1-c4")
    expect(page.locator("#r1-c4 .note")).to_be_in_viewport()
    page.evaluate("location.hash = '#r1-c2'")
    expect(page.locator("#r1-c2")).to_be_in_viewport()


def test_each_of_several_reports_has_its_own_slider(visit):
    page = visit(report(), report(), report(thread_of(("ana", ""), title="Empty"), ()))
    page.get_by_role("navigation").get_by_role("link", name="Empty").click()
    expect(page.get_by_role("heading", name="Empty", level=1)).to_be_in_viewport()
    first, second = page.get_by_role("slider").all()
    first.press("Home")
    second.press("End")
    assert sentences(page.locator("#r1")) == QUOTED < sentences(page.locator("#r2"))


def test_the_reasons_show_on_request(visit):
    page = visit()
    expect(page.locator(".why:visible")).to_have_count(0)
    page.get_by_label("Why these lines?").press("Space")
    expect(page.locator(".solution .why")).to_contain_text("Comment 7 confirms it (90% sure)", use_inner_text=True)
    expect(page.locator(".why:visible")).to_have_count(3)


def test_what_is_new_since_a_date_is_marked_and_the_reader_can_pick_another(visit):
    page = visit(report(CLOSED), report(thread_of(("ana", "It hangs.")), ()), since=CLOSED.comments[6].created)
    first, second = page.get_by_role("status").all()
    expect(first).to_have_text("1 comment and 2 events, with news in 1 line of the summary.")
    expect(second).to_have_text("Nothing is new.")
    assert page.locator(".new").evaluate_all("all => all.map((one) => one.id)") == [
        "r1-l2",
        "r1-c7",
        "r1-e10",
        "r1-e11",
    ]
    expect(page.locator(".new-tag:visible")).to_have_text(["3 new"])
    page.get_by_label("New since").first.fill("2024-02-29")
    expect(first).to_have_text("The report, 7 comments and 3 events, with news in 3 lines of the summary.")
    page.reload()
    page.get_by_role("link", name="Read what is new").first.click()
    expect(page.locator("#r1-c0")).to_be_in_viewport()
    assert len(sentences(page.locator("#r1"))) == 15
    page.get_by_label("New since").first.fill("")
    expect(page.locator(".new, .to-news:visible")).to_have_count(0)


def test_it_fits_a_small_phone_and_works_by_touch(visit):
    page = visit(explain=True, viewport={"width": 320, "height": 568}, is_mobile=True, has_touch=True)
    slider = page.get_by_role("slider")
    box = slider.bounding_box()
    assert box["height"] >= 44
    slider.tap(position={"x": box["width"] - 2, "y": 22})
    expect(slider).to_have_value("100")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_legible_in_light_and_dark(visit, scheme):
    page = visit(report(CLOSED), explain=True, since=START, color_scheme=scheme)
    page.get_by_role("slider").press("End")
    contrast, brightness = page.evaluate(LEAST_CONTRAST)
    assert contrast >= 4.5
    assert (brightness > 0.5) == (scheme == "light")


def test_without_scripts_the_whole_thread_shows(visit):
    page = visit(java_script_enabled=False)
    assert len(sentences(page)) == 15
    expect(page.get_by_role("slider")).to_have_count(0)


def test_markup_in_a_thread_does_nothing_and_the_policy_would_stop_it_anyway(visit):
    page = visit(report(thread_of(*((text, f"```\n{text}\n```") for text in MARKUP)), ()))
    page.get_by_role("slider").press("End")
    assert page.locator("pre").all_inner_texts() == MARKUP
    assert not visit.errors
    refused = page.evaluate("""() => new Promise((resolve) => {
      const seen = new Set();
      setTimeout(resolve, 10000);
      addEventListener("securitypolicyviolation", (event) => {
        if (seen.add(event.effectiveDirective).size === 3) resolve([...seen].sort());
      });
      fetch("data:,").catch(() => {});
      document.body.setAttribute("style", "color: red");
      try { document.body.innerHTML = "x"; } catch {}
    })""")
    assert refused == ["connect-src", "require-trusted-types-for", "style-src-attr"]
    page.close()
    visit.errors.clear()
