"""Remakes docs/page.png from an example thread: python docs/screenshot.py. It needs `chromium` on the PATH."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from bot import load_threads, render_page
from summarizer import summarize

DOCS = Path(__file__).parent
EXAMPLE = DOCS.parent / "examples" / "threads" / "larkmail-48213.json"
WIDTH, SCALE = 920, 1.25


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("There is no chromium on the PATH.")
    [thread] = load_threads(EXAMPLE)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": WIDTH, "height": 800}, device_scale_factor=SCALE
        )
        page.set_content(render_page([(thread, summarize(thread, explain=True))], since=thread.comments[-4].created))
        # The summary, the slider and the first two comments.
        bottom = page.locator(".comment:not([hidden])").nth(1).evaluate("one => one.getBoundingClientRect().bottom")
        picture = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 9})
    Image.open(io.BytesIO(picture)).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(
        DOCS / "page.png", optimize=True
    )


if __name__ == "__main__":
    main()
