"""Every page and diff that a real Gitiles served, against the repository that it served them from."""

import json
import shutil
from functools import cache

import pytest

from scraper.errors import UnreadableError
from scraper.formats.gitiles_json import blame_time
from scraper.gitobjects import blob_id
from scraper.recover.found import MissingFile
from scraper.recover.pages.html import page_content, read_page
from scraper.recover.pages.shown import NotShownError
from scraper.recover.patches.both_sides import find_sides
from tests.recover.forms import contents, findings, replies, tree, web_archive
from tests.support.tools import git, program

both_versions = pytest.mark.parametrize("folder", ["recordings", "recordings-v1.3.0"])
RELEASE = "44f712fabad27d8da3ac8593a0c76fbe59120d3d"


class Repository:
    """The served repository, as the bases of patches."""

    def __init__(self, path):
        self.path = path
        self.blobs = {}
        batch = git(path, "cat-file", "--batch-all-objects", "--batch")
        start = 0
        while start < len(batch):
            body = batch.index(b"\n", start) + 1
            name, _, size = batch[start:body].split()
            self.blobs[name.decode()] = batch[body : body + int(size)]
            start = body + int(size) + 1
        self.listing = cache(self._listing)

    def _listing(self, revision):
        rows = (
            row.split("\t") for row in git(self.path, "ls-tree", "-rz", revision).decode().split("\0")[:-1]
        )
        return {path: (fields[:6], self.blobs.get(fields[-40:])) for fields, path in rows}

    def content(self, revision, path):
        return self.listing(revision)[path][1]


class OldSideOnly:
    most_bytes = 1 << 30

    def __init__(self, repository, patch):
        self.found = [c for blob, c in repository.blobs.items() if blob.startswith(patch.old_id or "-")]

    def with_id(self, stated):
        return [content for content in self.found if blob_id(content).startswith(stated)]

    def at_path(self, path):
        return []


@pytest.fixture(scope="module")
def served(corpus):
    return Repository(corpus("armnn-mini"))


def pages(folder, largest=1 << 20):
    signs = (b"BlobSha1", b"symlink-detail")
    return [r for r in replies(folder) if any(s in r.body[:5000] for s in signs) and len(r.body) < largest]


def diffs(folder):
    return [r for r in replies(folder) if r.view == "diff" and r.status == 200 and r.body]


def diff_pages(folder):
    return [reply for reply in diffs(folder) if b"Diff-fileIndex" in reply.body]


def check_page(served, reply, capture):
    [found] = findings(capture)
    true = served.content(*reply.place)
    assert found.path == reply.place[1]
    if isinstance(found, MissingFile):
        assert f"{len(true)}-byte binary file" in found.reason
    else:
        assert found.content == true, reply.url
        assert found.proof == ("unverified" if found.mode == "120000" else "verified")


def check_diff(served, reply, capture):
    """Returns how many files it proved."""
    proved = 0
    for patch in findings(capture):
        assert not patch.problem, reply.url
        if patch.new_id and not patch.is_binary and patch.new_mode != "160000":
            sides = find_sides(patch, OldSideOnly(served, patch))
            assert sides and sides.proof == "prefix", (reply.url, patch.new_path)
            revision = reply.place[0].rpartition("..")[2].removesuffix("^!")
            assert sides.new == served.content(revision, patch.new_path)
            proved += 1
    return proved


@both_versions
def test_pages_as_served(served, folder):
    assert len(pages(folder)) > 50
    for reply in pages(folder):
        check_page(served, reply, reply.body)
        true = served.content(*reply.place)
        if b"-byte binary file" in reply.body:
            with pytest.raises(NotShownError):
                page_content(reply.body, blob_id(true))
        else:
            assert page_content(reply.body, blob_id(true)) == true


def test_the_longest_page_that_gitiles_shows(served):
    reply = next(r for r in replies("recordings") if "/+/" in r.url and r.url.endswith("lines-49999.txt"))
    check_page(served, reply, reply.wire)


def test_a_page_of_another_blob_or_cut_short_is_refused():
    reply = next(reply for reply in pages("recordings") if reply.url.endswith("_network_8hpp__incl.map"))
    with pytest.raises(UnreadableError, match="shows blob"):
        page_content(reply.body, "1" * 40)
    with pytest.raises(UnreadableError, match="does not hash"):
        page_content(reply.body[:50_000], reply.body.partition(b"blob: ")[2][:40].decode())


def test_regions_of_a_page_are_those_of_the_json():
    by_url = {reply.url: reply for reply in replies("recordings")}
    blames = [
        r for r in pages("recordings") if b"Blame-author" in r.body and f"{r.url}?format=JSON" in by_url
    ]
    assert len(blames) > 50
    for reply in blames:
        true = json.loads(by_url[f"{reply.url}?format=JSON"].body[5:])["regions"]
        regions = read_page(reply.body).regions("p")
        assert [(r.start, r.count, r.commit, r.author, r.time) for r in regions] == [
            (r["start"], r["count"], r["commit"], r["author"]["name"], blame_time(r["author"]["time"]))
            for r in true
        ]


@both_versions
def test_diffs_as_pages_and_as_base64(served, folder):
    shown = [reply for reply in diffs(folder) if "TEXT" in reply.url] + diff_pages(folder)
    assert sum(check_diff(served, reply, reply.body) for reply in shown) > 70


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as driver:
        page = driver.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        ).new_page()
        page.route("**/*", lambda route: route.abort())
        yield page


def show(browser, reply):
    browser.set_content(
        reply.body.decode().replace("</head>", "<style>.u-pre{white-space:pre}</style></head>")
    )


# A browser shows U+FFFD for a NUL, and an image has no text.
LOST_IN_A_BROWSER = ("late-nul.txt",)
LOST_IN_TEXT = ("image.png",)


def test_pages_as_a_browser_saves_and_copies_them(served, browser):
    for reply in pages("recordings", largest=100_000):
        if not reply.url.endswith(LOST_IN_A_BROWSER):
            show(browser, reply)
            check_page(served, reply, browser.content().encode())
            if not reply.url.endswith(LOST_IN_TEXT):
                check_page(served, reply, browser.inner_text("body").encode())


def test_diff_pages_as_a_browser_saves_and_copies_them(served, browser):
    for reply in diff_pages("recordings"):
        show(browser, reply)
        selected = browser.evaluate("getSelection().selectAllChildren(document.body), `${getSelection()}`")
        forms = (browser.content(), browser.inner_text("body"), selected)
        assert len({check_diff(served, reply, form.encode()) for form in forms}) == 1


def test_a_page_saved_as_one_mhtml_file(served, browser):
    reply = next(r for r in pages("recordings") if "+blame" in r.url and r.url.endswith("utf8.txt"))
    show(browser, reply)
    saved = browser.context.new_cdp_session(browser).send("Page.captureSnapshot")["data"]
    check_page(served, reply, saved.encode())


def of_release(*views):
    return [
        r
        for r in replies("recordings")
        if r.view in views and f"/{RELEASE}" in r.url and ".." not in r.place[0]
    ]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("view", ["archive", "blob"])
def test_a_web_archive_is_verified_by_its_listings(recover, served, view, packed):
    result = recover(web_archive(of_release(view, "tree"), packed))
    assert tree() == {path: file for path, file in served.listing(RELEASE).items() if file[0] != "160000"}
    assert {file.proof for file in result.files} == {"verified"}
    assert not result.skipped


def test_without_a_listing_raw_files_are_unverified(recover, served):
    result = recover(web_archive(r for r in of_release("blob") if "format=TEXT" in r.url))
    assert contents() == {
        p: content for p, (mode, content) in served.listing(RELEASE).items() if mode != "160000"
    }
    assert {file.proof for file in result.files} == {"unverified"}


def test_an_empty_200_is_a_mismatch_unless_a_retry_mends_it(recover):
    good = next(r for r in of_release("blob") if r.url.endswith("latest/index.html?format=TEXT"))
    failed = good._replace(wire=b"")
    [file] = recover(web_archive([failed, *of_release("tree")]), into=None).files[-1:]
    assert (file.path, file.proof) == ("latest/index.html", "mismatch")
    result = recover(web_archive([failed, good, *of_release("tree")]))
    assert {file.proof for file in result.files} == {"verified"} and "latest/index.html" in contents()


def test_a_cut_web_archive_gives_what_came_before_and_says_so(recover):
    whole = web_archive(r for r in of_release("blob") if "format=TEXT" in r.url and "latest/" in r.url)
    recover(whole, into="whole")
    true = contents("whole")
    last = whole.rindex(b"WARC/1.")
    for cut in [*range(len(whole) // 2, len(whole) // 2 + 4), *range(last + 3, len(whole) - 4, 97)]:
        shutil.rmtree("into", ignore_errors=True)
        result = recover(whole[:cut])
        sound = {path: content for path, content in contents().items() if not path.endswith(".partial")}
    assert result.skipped and sound and sound.items() <= true.items()
