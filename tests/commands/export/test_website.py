"""`export site`: what it writes, and its pages in real Chromium behind a static server."""

import json
import shutil
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import expect

import scraper
from tests.commands.export.folders import contents
from tests.support.browser import WIDTHS, chromium, serious_findings, served
from tests.support.doxygen import built
from tests.support.origin import Client

LONG = "kiln::ThermocoupleCalibration::recalibrate_against_reference"
PAGES = ["index.html", "history.html", "releases/2/changes.html", "releases/2/includes.html"]


def sources(release):
    """A library whose release 2 breaks much, and whose release 3 changes only what is internal."""
    is_old = release == 1
    dials = "".join(f"int dial_{number}(int);" for number in range(70))
    oven = f"""#include <kiln/fan.h>
        namespace kiln {{
        struct Oven {{ void heat(int degrees); {"void heat(double degrees);" * is_old} }};
        struct ThermocoupleCalibration {{ {"void recalibrate_against_reference(int probe);" * is_old} }};
        {"struct Tray { void slide_out(); void lock(); };" * is_old}
        {"/** Deprecated in favour of Oven. */ void bake();" * is_old}
        {dials * is_old}
        }}"""
    files = {
        "include/kiln/oven.h": oven,
        "include/kiln/fan.h": "#include <kiln/motor.h>\nstruct Fan {};",
        "include/kiln/motor.h": "#include <kiln/oven.h>\n#include <vector>\nstruct Motor {};",
        "src/oven.cpp": '#include <kiln/oven.h>\n#include "log.h"\n' + "#include <map>\n" * (release < 3),
        "src/log.h": "void note();" + "void flush();" * (release == 3),
    }
    removed = {
        "src/old/a.md": "# Notes\nText.",
        "src/old/b.h": "struct Relay { void click(); };",
        "src/old/c.h": "int c;",
    }
    return files | (removed if is_old else {}) | ({"src/aaa.h": "int a;"} if release == 3 else {})


def user_of(folder, sites, **settings):
    return Client(folder, {"folder": f"{sites}/{{release}}"}, releases=None, public=["include/*"], **settings)


@pytest.fixture(scope="session")
def kiln(once):
    def build(folder):
        for release in (1, 2, 3):
            pages = built(folder / f"build-{release}", sources(release), SOURCE_BROWSER="YES")
            shutil.copytree(pages, folder / "sites" / str(release))
        (folder / "sites/1/namespacekiln.html").unlink()
        user = user_of(folder, folder / "sites")
        user.call(all_releases=True)
        scraper.export("site", into=folder / "served/kiln", config=user.config, jobs=1)
        for name, question in {"of": ["--of", "log.h"], "why": ["--why", "oven.cpp", "vector"]}.items():
            (folder / f"served/{name}.html").write_bytes(
                user.run("includes", "2", *question, "--format", "html").stdout
            )

    return once("kiln-site", build)


@pytest.fixture
def visit(kiln):
    """`visit(path)`: a new tab at that address within the exported site. No tab may have a script error."""
    errors = []
    with served(kiln / "served") as top, chromium() as browser:

        def opened(path, width=1280, **options):
            page = browser.new_page(viewport={"width": width, "height": 800}, **options)
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(path if "://" in path else f"{top}kiln/{path}")
            return page

        yield opened
    assert errors == []


def view_of(page):
    return page.evaluate("""() => [
      [...document.querySelectorAll("input, select")].map((each) => each.type === "checkbox" ? each.checked :
      each.value), [...document.querySelectorAll(".entry[open]:not([hidden]) > summary")].map((each) =>
      each.textContent), document.querySelector("main").innerText, ]""")


def rows_of(page):
    return page.locator("main .entry:visible summary b").all_inner_texts()


STEPS = {
    "releases/2/changes.html": [
        lambda page: page.uncheck("[value=safe]"),
        lambda page: page.locator("#filter").press_sequentially("kiln::"),
        lambda page: page.click("#breaking-changes .rest"),
        lambda page: page.click("summary:has-text('dial_69')"),
    ],
    "history.html": [
        lambda page: page.click(".stack a"),
        lambda page: page.select_option("#event", "removed"),
        lambda page: page.check("#minor"),
        lambda page: page.click("summary:has-text('dial_12')"),
    ],
    "releases/2/includes.html": [
        lambda page: page.click("tbody a:has-text('fan.h')"),
        lambda page: page.fill("#other", "vector"),
        lambda page: page.click("th:has-text('Lines') button >> nth=0"),
        lambda page: page.fill("#filter", "kiln"),
    ],
}


@pytest.mark.parametrize("path", STEPS)
def test_the_address_holds_the_view(visit, path):
    page = visit(path)
    views = {0: view_of(page)}
    for step in STEPS[path]:
        address = page.url
        step(page)
        page.wait_for_function("(before) => location.href !== before", arg=address)
        assert view_of(page) not in views.values()
        views[page.evaluate("navigation.currentEntry.index")] = view_of(page)
        assert view_of(visit(page.url)) == view_of(page)
    page.reload()
    assert view_of(page) == views[max(views)]
    page.click("nav.site a")
    page.wait_for_url("**/index.html")
    for index in sorted(views, reverse=True):
        page.go_back()
        page.wait_for_selector("#count")
        assert view_of(page) == views[index]


def test_a_link_names_its_row_or_file(visit):
    page = visit("releases/2/changes.html#open=kiln::dial_69")
    expect(page.locator("summary:focus")).to_contain_text("dial_69")
    expect(page.locator("summary:focus")).to_be_in_viewport()
    page.click(".entry[open] a:text('Its history')")
    page.wait_for_url("**/history.html#*")
    expect(page.locator(".entry[open] .events")).to_contain_text("removed")
    page.click(".entry[open] .events a")
    page.wait_for_url("**/changes.html#*")
    assert rows_of(page) == ["kiln::dial_69"]
    inner = visit("releases/2/changes.html#open=Relay")
    expect(inner.locator(".asked")).to_be_in_viewport()
    overloads = visit("history.html#q=heat")
    signatures = overloads.locator("summary code.soft:not(.file)").all_inner_texts()
    assert sorted(signatures) == ["void heat(double degrees)", "void heat(int degrees)"]
    overloads.click("summary >> nth=1")
    sent = visit(overloads.locator("a:text('Link to this history')").evaluate("(link) => link.href"))
    assert sent.locator(".entry[open] code.soft:not(.file)").all_inner_texts() == signatures[1:]
    assert visit("releases/3/includes.html#file=src/log.h").inner_text("#centre b") == "log.h"
    assert "no file src/old/b.h" in visit("releases/3/includes.html#file=src/old/b.h").inner_text("#lost")


def test_the_report_counts_what_it_lists(visit):
    page = visit("releases/2/changes.html")
    page.fill("#filter", "dial_1")
    assert page.inner_text("#count").startswith(f"{len(rows_of(page))} of ")
    for section in page.locator("section:visible").all():
        rows, name = section.locator(".entry:visible").count(), section.get_attribute("id")
        assert page.inner_text(f"nav [data-reveal={name}] span") == str(rows)
        assert section.locator("h3 small").inner_text().startswith(f"{rows} row")
    for words, row in {
        "click": "src/old/",
        "slide_out": "kiln::Tray",
        "kiln/oven.h Tray": "kiln::Tray",
    }.items():
        page.fill("#filter", words)
        assert row in rows_of(page)
    page.fill("#filter", "src/old")
    assert page.inner_text("#internal-folders h3 small") == "1 row"
    assert page.get_attribute("#internal-folders .entry", "data-level") == "breaking"
    page.check("#public")
    page.fill("#filter", "Relay")
    assert "Without “public only”: 1 row" in page.inner_text("#count")
    page.click("#count a:has-text('public only')")
    assert rows_of(page) == ["src/old/"]


def test_the_report_leads_with_the_answer(visit):
    page = visit("releases/2/changes.html#q=heat")
    assert page.inner_text("h1") == "docs 1 → 2"
    expect(page.locator("summary:has-text('heat(double')")).to_contain_text("remains: void heat(int degrees)")
    page = visit("releases/3/changes.html")
    assert page.inner_text("header .verdict").startswith("Nothing breaking.")
    assert page.locator("h2").all_inner_texts() == ["Outside the public API"]


def test_each_figure_of_the_history_opens_as_many_rows(visit, kiln):
    figures = scraper.history(config=kiln / "config.yaml").releases[1]
    page = visit("history.html")
    assert page.inner_text(".stack a b") == str(figures.breaking)
    assert page.inner_text("tbody tr:nth-child(2) [data-figure=removed]") == str(figures.removed)
    assert visit("history.html#q=log.h").locator(".stack").nth(1).inner_text() == "none matches"
    for address in ("history.html", "history.html#with=all", "history.html#q=kiln"):
        page = visit(address)
        for link in page.locator("tbody a").all():
            count = link.inner_text()
            link.click()
            assert page.inner_text("#count").startswith(f"{count} of ")
            expect(page.locator("#found .entry").first).to_be_in_viewport()


def test_a_question_about_includes_has_the_sites_own_numbers(visit):
    assert visit("../of.html").inner_text("#includers-title") == "Included by 1 file"
    chain = ["oven.cpp", "oven.h", "fan.h", "motor.h", "vector"]
    page = visit("../why.html")
    assert page.locator("#chain b").all_inner_texts() == chain
    assert page.inner_text("#included-title") == "Includes 3 files"
    page.click("#chain a:has-text('vector')")
    assert page.locator("#includers b").all_inner_texts() == ["motor.h"]
    page = visit("releases/2/includes.html")
    assert page.locator("#cycles b").all_inner_texts() == ["fan.h", "motor.h", "oven.h", "fan.h"]
    page.click("#cycles a >> nth=2")
    assert page.inner_text("#centre b") == "oven.h"


def links_of(page):
    """Every link that leaves the page, once all its rows are open."""
    while (more := page.locator(".rest:visible")).count():
        more.first.click()
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    page.wait_for_function(
        "[...document.querySelectorAll('details.entry')].every((each) => each.querySelector('.links a'))"
    )
    return set(
        page.eval_on_selector_all("a[href]:not([href^='#'])", "(links) => links.map((link) => link.href)")
    )


def test_every_link_of_a_served_folder_leads_somewhere(visit):
    pages = [visit(path) for path in PAGES]
    links = {link for page in pages for link in links_of(page)}
    assert any("1/docs/oven_8h_source.html#l000" in link for link in links)
    texts = {url: pages[0].request.get(url) for url in {urldefrag(link).url for link in links}}
    assert [url for url, reply in texts.items() if not reply.ok] == []
    anchors = [urldefrag(link) for link in links if "/docs/" in link and "#" in link]
    assert [link for link in anchors if f'"{unquote(link.fragment)}"' not in texts[link.url].text()] == []


def test_with_a_url_it_links_there_and_copies_nothing(visit, kiln, tmp_path):
    with served(kiln / "sites") as published:
        user = user_of(tmp_path, kiln / "sites", url=published + "{release}")
        user.call(all_releases=True)
        scraper.export("site", into=tmp_path / "site", config=user.config, jobs=1)
        assert not any("/docs/" in path for path in contents(tmp_path / "site"))
        pages = [visit((tmp_path / "site" / path).as_uri()) for path in PAGES]
        links = {
            urldefrag(link).url for page in pages for link in links_of(page) if not link.startswith("file:")
        }
        assert len(links) > 10 and all(link.startswith(published) for link in links)
        assert [link for link in links if not pages[0].request.get(link).ok] == []


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_each_screen_and_passes_axe(visit, path):
    for width, scheme in zip(WIDTHS, ("dark", "light", "dark"), strict=True):
        page = visit(f"{path}#open=kiln::Tray&open=src/old/", width, color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert serious_findings(page) == []


@pytest.mark.parametrize("width", WIDTHS[:2])
def test_names_can_be_read_on_a_narrow_screen(visit, width):
    name = visit("releases/2/includes.html", width).locator("tbody a b").first
    assert name.bounding_box()["width"] > 30 and name.bounding_box()["height"] < 25
    page = visit("releases/2/changes.html#q=recalibrate", width)
    lines_of_parts = page.locator(".entry:visible summary b").first.evaluate("""(name) =>
      [...name.childNodes].filter((node) => node.data).map((node) => {
        const range = new Range();
        range.selectNode(node);
        return range.getClientRects().length;
      })""")
    assert rows_of(page)[0] == LONG and set(lines_of_parts) == {1}


def test_the_keyboard_alone(visit):
    page = visit("releases/2/changes.html")
    page.keyboard.press("/")
    page.keyboard.type("kiln::dial_")
    expect(page.get_by_role("status")).to_contain_text("70 of ")
    page.keyboard.press("Tab")
    assert page.evaluate("getComputedStyle(document.activeElement).outlineOffset") == "2px"
    for _ in range(4):
        page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.tagName") == "SUMMARY"
    for path, rows in (
        ("releases/2/changes.html", "#breaking-changes summary"),
        ("history.html", "#found summary"),
    ):
        page = visit(path)
        shown = page.locator(f"{rows}:visible").count()
        page.locator(".rest:visible").first.press("Enter")
        expect(page.locator(rows).nth(shown)).to_be_focused()


def test_a_nightly_run_writes_only_what_is_new(kiln, tmp_path):
    user, into = user_of(tmp_path, kiln / "sites"), tmp_path / "site"

    def rewritten():
        before = {path: (into / path).stat().st_mtime_ns for path in contents(into)}
        result = json.loads(user.run("export", "site", "--into", into, "--json").stdout)
        assert result["files"] == len(contents(into))
        return {path for path in contents(into) if (into / path).stat().st_mtime_ns != before.get(path)}

    user.call("1", "2")
    assert "releases/2/changes.html" in rewritten()
    assert rewritten() == set()
    user.call("3")
    assert {path for path in rewritten() if not path.startswith("releases/3/")} == {
        "index.html",
        "history.html",
    }
    assert contents(into) == contents(kiln / "served/kiln")
    shutil.rmtree(user.folder / "1")
    assert "releases/2/includes.html" in rewritten()
    assert not (into / "releases/1").exists() and not (into / "releases/2/changes.html").exists()


def test_a_description_may_say_that_it_is_deprecated(tmp_path):
    docs = {
        "a": "Deprecated in favour of b.",
        "b": "DEPRECATED: use c.",
        "c": "Deprecated option was used.",
        "d": "Not deprecated.",
    }
    header = "".join(f"/** {doc} */ void {name}();\n" for name, doc in docs.items())
    report = scraper.diff(
        built(tmp_path / "old", {"a.h": header}), built(tmp_path / "new", {"a.h": "int e;"}), jobs=1
    )
    messages = {change.name: change.deprecation for change in report.changes if change.change == "removed"}
    assert messages == {"a": "Deprecated in favour of b.", "b": "use c.", "c": None, "d": None}


def test_edits_to_the_descriptions_of_overloads_are_told_apart(tmp_path):
    header = "/** {0} ints. */ void add(int);\n/** {0} reals. */ void add(double);"
    old, new = (built(tmp_path / verb, {"a.h": header.format(verb)}) for verb in ("Adds", "Sums"))
    details = {change.detail for change in scraper.diff(old, new, jobs=1).changes}
    assert details == {"void add(int)", "void add(double)"}
