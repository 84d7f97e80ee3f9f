"""One Chromium for each file of page tests."""

import pytest

from magnet.device.browser.chromium import find_chromium

LAPTOP = {"width": 1280, "height": 640}
PHONE = {"width": 375, "height": 667}


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if find_chromium() is None:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_page(viewport=LAPTOP) as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
