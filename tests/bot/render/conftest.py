import shutil

import pytest


@pytest.fixture(scope="package")
def browser():
    """One Chromium for all the pages."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
