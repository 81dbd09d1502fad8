"""Opens pages in headless Chromium with the network off."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@dataclass
class Visit:
    page: Page
    errors: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)


@contextmanager
def open_page(path):
    """Yields a Visit once the page has drawn itself. It gathers console errors and requests for anything else."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    url = path.resolve().as_uri()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=FLAGS) as browser:
        page = browser.new_page(offline=True, viewport={"width": 1366, "height": 850})
        visit = Visit(page)

        def on_console(message):
            if message.type == "error":
                visit.errors.append(message.text)

        def on_request(request):
            if request.url != url and not request.url.startswith(("data:", "blob:")):
                visit.requests.append(request.url)

        page.on("console", on_console)
        page.on("pageerror", lambda error: visit.errors.append(str(error)))
        page.on("request", on_request)
        page.goto(url)
        page.wait_for_selector("body:not([aria-busy])")
        yield visit
