"""A page in real Chromium."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.tools import program


@contextmanager
def in_chromium(file):
    """The open page. It must log no error, ask for no other file, and fit a telephone's screen."""
    requests, errors = [], []
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-sandbox"]
        page = playwright.chromium.launch(executable_path=program("chromium"), args=flags).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(file.as_uri())
        yield page
        page.set_viewport_size({"width": 380, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert (requests, errors) == ([file.as_uri()], [])
