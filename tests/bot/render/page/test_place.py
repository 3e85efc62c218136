"""The reader keeps their place, in Chromium and in Firefox, on a desktop and on a phone."""

import random
import shutil

import pytest

from bot import render_page
from summarizer.summary import Item
from tests.bot.render.page.reports import report
from tests.bot.render.page.tabs import Chromium, Firefox
from tests.summarizer.threads import thread_of

SIZES = {"desktop": (1280, 800), "phone": (320, 640)}
# The pieces on the screen, from the top, each with its words, its height, and whether more than a scrap shows.
ON_SCREEN = """() => {
  const bars = [...document.querySelectorAll(".thread > header")].map((bar) => bar.getBoundingClientRect());
  const edge = Math.max(0, ...bars.filter((bar) => bar.top < 1).map((bar) => bar.bottom));
  return [...document.querySelectorAll(".piece, .comment > header")].flatMap((one) => {
    const box = one.closest("[hidden]") ? null : one.getBoundingClientRect();
    const name = `${one.closest(".comment").id} ${one.textContent.trim().replace(/\\s+/g, " ").slice(0, 40)}`;
    const isLegible = box && (box.top > edge - 4 || box.bottom > edge + 72);
    return box && box.bottom > edge && box.top < innerHeight ? [[name, box.top, isLegible]] : [];
  });
}"""
SLIDE = """([report, percent]) => {
  const slider = document.querySelector(`#${report} .slider input`);
  slider.value = percent;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}"""
SCROLL_TO = """([selector, top]) => {
  const one = [...document.querySelectorAll(selector)].find((one) => !one.closest("[hidden]"));
  scrollBy(0, one.getBoundingClientRect().top - top);
}"""
IS_FOLDED = "(selector) => Boolean(document.querySelector(`${selector}[hidden], ${selector} [hidden]:not(button)`))"
STATE = """() => [[...document.querySelectorAll(".slider input")].map((one) => one.value),
  document.querySelectorAll("[hidden]").length, document.querySelector(".explain").checked]"""


def long_report(name):
    """Forty comments of numbered sentences, lists, quotes and logs, whose importance is shuffled."""
    chance = random.Random(name)

    def body(number):
        said = [f"Point {name}{number}x{at} says that {'it hangs and ' * chance.randrange(9)}stops." for at in range(9)]
        log = "\n".join(f"Error {name}{number}x{at}: timed out" for at in range(chance.randrange(1, 30)))
        blocks = [" ".join(said[:4]), f"- {said[4]}\n  - {said[5]}", f"> {said[6]}\n\n{said[7]}", f"```\n{log}\n```"]
        return "\n\n".join([said[8], *blocks[: number % 5]])

    thread = thread_of(*((f"user{at % 7}", body(at)) for at in range(40)), title=f"Report {name}")
    line = Item(section="cause", kind="text", text=thread.comments[30].body.partition("\n")[0], comment=30)
    return report(thread, [line], importance=lambda count: chance.sample(range(count), count))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    file = tmp_path_factory.mktemp("place") / "page.html"
    file.write_text(render_page([long_report(name) for name in "AB"]), encoding="utf-8")
    return file.as_uri()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def shared_tab(request, tmp_path_factory):
    if request.param == "chromium":
        tab = Chromium(request.getfixturevalue("browser"))
    elif program := shutil.which("firefox-esr"):
        tab = Firefox(program, tmp_path_factory.mktemp("firefox"))
    else:
        pytest.skip("needs firefox-esr on the PATH")
    yield tab
    tab.close()


@pytest.fixture(params=SIZES)
def tab(request, shared_tab, address):
    shared_tab.open("about:blank")
    shared_tab.resize(*SIZES[request.param])
    shared_tab.open(address)
    return shared_tab


def reading(tab):
    return next((name, top) for name, top, is_legible in tab.run(ON_SCREEN) if is_legible)


def on_screen(tab):
    return {name: top for name, top, _ in tab.run(ON_SCREEN)}


def assert_stays(tab, place):
    name, top = place
    assert on_screen(tab).get(name) == pytest.approx(top, abs=1.5), name


def test_the_slider_keeps_the_place_at_twenty_scroll_positions(tab):
    for at in range(20):
        report_id, start = f"r{1 + at % 2}", (100, 30, 60)[at % 3]
        tab.run(SLIDE, [report_id, start])
        tab.run(
            """([id, share]) => {
              const box = document.querySelector(`#${id} .thread`).getBoundingClientRect();
              scrollBy(0, box.top + 10 + share * (box.height - 200));
            }""",
            [report_id, at / 19],
        )
        place = reading(tab)
        assert place[0].startswith(report_id)
        for percent in (0, 100, 45, start):
            tab.run(SLIDE, [report_id, percent])
            assert_stays(tab, place)


def test_keys_move_the_slider_and_the_focus_in_the_bar_but_not_the_page(tab):
    tab.run(SCROLL_TO, ["#r1-c30", 100])
    place = reading(tab)
    tab.run("() => document.querySelector('.thread > header a').focus()")
    for key, percent in (("Tab", "25"), ("End", "100"), ("Home", "0"), ("PageUp", "10")):
        tab.press(key)
        assert tab.run("() => document.activeElement.value") == percent
        assert_stays(tab, place)


def test_what_is_opened_under_the_bar_shows_there_and_stays_open_until_it_is_folded(tab):
    tab.run(SLIDE, ["r1", 0])
    tab.run(SCROLL_TO, ["#r1 .skipped", 85])
    tab.click("#r1 .skipped")
    assert reading(tab)[0].startswith("r1-c0 ")
    for percent in (100, 0):
        tab.run(SLIDE, ["r1", percent])
    assert not tab.run(IS_FOLDED, "#r1-c29")
    tab.click("#r1 .skipped")
    assert tab.run("() => document.querySelectorAll('#r1 .comment:not([hidden])').length") == 1

    tab.run(SLIDE, ["r1", 50])
    tab.run(SCROLL_TO, ["#r1-c19 .rest", 85])
    before = on_screen(tab)
    tab.click("#r1-c19 .rest")
    assert reading(tab)[0].startswith("r1-c19 ")
    assert reading(tab)[0] not in before
    tab.run(SLIDE, ["r1", 10])
    assert not tab.run(IS_FOLDED, "#r1-c19")
    tab.run(SCROLL_TO, ["#r1-c19 .rest", 300])
    tab.click("#r1-c19 .rest")
    assert tab.run(IS_FOLDED, "#r1-c19")
    assert tab.run("() => document.activeElement.getBoundingClientRect().top") == pytest.approx(300, abs=1.5)


@pytest.mark.parametrize(("words", "comment", "percent"), [("Point B12x1", "r2-c12", 0), ("Point A9x3", "r1-c9", 40)])
def test_find_unfolds_a_comment_or_a_sentence_for_good(tab, words, comment, percent):
    tab.run(SLIDE, [comment[:2], percent])
    assert tab.run(
        "(words) => [...document.querySelectorAll('[hidden]')].some((one) => one.textContent.includes(words))", words
    )
    tab.find(words)
    tab.wait(f"(words) => ({ON_SCREEN})().some(([name]) => name.includes(words))", words)
    tab.run(SLIDE, [comment[:2], 1])
    assert not tab.run(IS_FOLDED, f"#{comment}")


def test_back_returns_to_the_same_place_after_a_slider_has_moved(tab):
    tab.click("#to-r2 a")
    tab.run(SCROLL_TO, ["#r2-c30", 130])
    place = reading(tab)
    tab.click("#r2 .thread > header a")
    tab.run(SCROLL_TO, ["#r1-c30", 100])
    tab.run(SLIDE, ["r1", 100])
    tab.run(SLIDE, ["r2", 0])
    tab.back()
    assert_stays(tab, place)
    tab.back()
    assert tab.run("() => scrollY") == 0


def test_reload_and_a_return_from_another_page_keep_the_sliders_the_folds_and_the_place(tab):
    tab.run("() => document.querySelector('.explain').click()")
    tab.run(SLIDE, ["r1", 90])
    tab.run(SCROLL_TO, ["#r2 .skipped", 200])
    tab.click("#r2 .skipped")
    tab.run(SLIDE, ["r2", 100])
    tab.run(SCROLL_TO, ["#r2-c22 .piece", 95])
    tab.run(SLIDE, ["r2", 5])
    place, state = reading(tab), tab.run(STATE)
    tab.reload()
    assert tab.run(STATE) == state
    assert_stays(tab, place)
    tab.open("about:blank")
    tab.return_here()
    assert tab.run(STATE) == state
    assert_stays(tab, place)


def test_a_double_click_on_a_line_selects_a_word_and_a_single_one_leads_to_the_source(tab):
    tab.run(SCROLL_TO, ["#r1-l1", 200])
    tab.click("#r1-l1 span", times=2)
    after_a_pause = (
        "() => new Promise((done) => setTimeout(() => done([location.hash, `${getSelection()}`.trim()]), 500))"
    )
    assert tab.run(after_a_pause) == ["", "Point"]
    tab.click("#r1-top h2")
    tab.click("#r1-l1 span")
    tab.wait("() => location.hash === '#r1-s1'")
    assert any(name.startswith("r1-c30 Point A30x8") for name in on_screen(tab))


def test_nothing_in_the_bar_overprints_and_it_names_the_report(tab):
    tab.run(SLIDE, ["r2", 100])
    tab.run(SCROLL_TO, ["#r2-c20", 100])
    title, fits, boxes = tab.run("""() => {
      const parts = [...document.querySelectorAll("#r2 .thread > header > :not(div), #r2 .slider > *")];
      const fits = [document.documentElement, ...parts].every((one) => one.scrollWidth <= one.clientWidth);
      return [parts[0].textContent, fits, parts.map((one) => one.getBoundingClientRect().toJSON())];
    }""")
    assert (title, fits) == ("Report B", True)
    for at, one in enumerate(boxes):
        assert one["top"] >= 0
        assert all(one["right"] <= other["left"] or one["bottom"] <= other["top"] for other in boxes[at + 1 :])
