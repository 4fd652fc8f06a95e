"""Pages in real Chromium, from the disk or from a static server."""

import functools
import http.server
import threading
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.support.tools import program

WIDTHS = (390, 768, 1280)


@contextmanager
def chromium():
    """A browser that can reach nothing but loopback."""
    flags = ["--disable-background-networking", "--no-sandbox", "--no-proxy-server"]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


@contextmanager
def in_chromium(file):
    """The open page. It must log no error, ask for no other file, and fit a telephone's screen."""
    requests, errors = set(), []
    with chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: requests.add(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        yield page
        page.set_viewport_size({"width": 380, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert (requests, errors) == ({file.as_uri()}, [])


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    """The address, with a final slash, at which Python's own static server has a folder."""
    handler = functools.partial(_Quiet, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *arguments: None  # A browser may hang up at any time.
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()


def serious_findings(page):
    """What axe-core finds of serious or critical impact, each with the first element that has it."""
    violations = Axe().run(page).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"][:200]) for v in violations if v["impact"] in ("serious", "critical")
    ]


def faults_of(browser, url, then=None):
    """The failed requests and script errors of loading a page, and of calling `then` with it."""
    faults, page = set(), browser.new_page()
    page.on("requestfailed", lambda request: faults.add(request.url.rpartition("/")[2]))
    page.on("response", lambda reply: reply.ok or faults.add(reply.url.rpartition("/")[2]))
    page.on("pageerror", lambda error: faults.add(error.message))
    page.goto(url)
    if then:
        then(page)
    page.wait_for_timeout(30)  # jQuery runs a page's code in a timer.
    page.close()
    return faults - {"favicon.ico"}
