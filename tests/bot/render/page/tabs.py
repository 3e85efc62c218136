"""One tab of Chromium or of Firefox, with the same few controls.

Playwright needs `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks, so Mozilla's Marionette drives that.
"""

import time

from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette


class Tab:
    def wait(self, condition, argument=None):
        """Until the function gives something true."""
        deadline = time.monotonic() + 30
        while not (result := self.run(condition, argument)):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)
        return result

    def click(self, selector, times=1):
        """With the mouse, on the first that is on the screen, and with no scrolling."""
        point = self.run(
            """(selector) => [...document.querySelectorAll(selector)].flatMap((one) => {
              const box = one.getClientRects()[0];
              const point = box && [box.left + Math.min(box.width / 2, 20), box.top + box.height / 2].map(Math.round);
              return point && one.contains(document.elementFromPoint(...point)) ? [point] : [];
            })[0] ?? null""",
            selector,
        )
        assert point, f"no {selector} on the screen"
        self.click_at(*point, times)

    def back(self):
        self.run("""() => new Promise((resolve) => {
          addEventListener("popstate", () => requestAnimationFrame(() => setTimeout(resolve)), { once: true });
          history.back();
        })""")


class Chromium(Tab):
    def __init__(self, browser):
        self.page = browser.new_page()
        self.open, self.reload, self.run = self.page.goto, self.page.reload, self.page.evaluate
        self.press, self.close, self.return_here = self.page.keyboard.press, self.page.close, self.page.go_back

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def click_at(self, x, y, times):
        self.page.mouse.click(x, y, click_count=times)

    def find(self, words):
        """Nothing drives a headless Chromium's find bar. A link to words searches and unfolds in the same way."""
        self.page.goto(f"{self.page.url.partition('#')[0]}#:~:text={words}")


class Firefox(Tab):
    def __init__(self, program, folder):
        self.client = Marionette(
            bin=program,
            headless=True,
            port=0,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
            app_args=["-remote-allow-system-access"],
        )
        self.client.start_session()
        self.client.set_window_rect(width=1366, height=1000)
        self.open, self.reload, self.return_here = self.client.navigate, self.client.refresh, self.client.go_back

    def close(self):
        self.client.quit(in_app=False)
        self.client.cleanup()

    def run(self, function, argument=None):
        return self.client.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def resize(self, width, height):
        """A window cannot be as narrow as a phone, but the tab in it can."""
        with self.client.using_context("chrome"):
            self.client.execute_script(
                "Object.assign(gBrowser.selectedBrowser.style, arguments[0])",
                [{"width": f"{width}px", "height": f"{height}px"}],
            )
        self.wait("(width) => innerWidth === width", width)

    def click_at(self, x, y, times):
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(x, y)
        for _ in range(times):
            mouse.click()
        mouse.perform()

    def press(self, key):
        code = {"Home": Keys.HOME, "End": Keys.END, "PageUp": Keys.PAGE_UP, "Tab": Keys.TAB}[key]
        self.client.actions.sequence("key", "keyboard").send_keys(code).perform()

    def find(self, words):
        assert self.run("(words) => window.find(words, false, false, true)", words)
