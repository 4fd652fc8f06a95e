"""`history` on five releases of a small library, which two Doxygens built and real git serves."""

import json
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

import scraper
from scraper.commands.history import releases
from scraper.commands.history.api import timelines_named
from scraper.commands.history.records import Timeline
from scraper.commands.history.render import render
from tests.commands.history.support import differences_from_diff
from tests.support.browser import in_chromium
from tests.support.doxygen import built, doxygen_of
from tests.support.origin import Client, Origin
from tests.support.tools import ROOT

RELEASES = ["1.8", "1.9", "1.10", "2.0", "2.1"]
ADVICE = "Use <b>Open</b> | `Read` instead"
# Each line of a file, with the releases that have it, by their positions.
SOURCES = {
    "lib/door.h": [
        ("01234", "#include <string>"),
        ("014", "#include <vector>"),
        ("01234", "namespace lib { class Door { public:"),
        ("01234", "void Open();"),
        ("0", "void Open(int width);"),
        ("123", "void Open(long width);"),
        ("4", "void Open(long width, bool slowly = false);"),
        ("0", "void Slam();"),
        ("12", f'[[deprecated("{ADVICE}")]] void Slam();'),
        ("034", "int knocks;"),
        ("01234", "}; }"),
    ],
    "lib/box.h": [
        ("01234", "namespace lib { template <class T> struct Box {"),
        ("01234", "T Peek() const;"),
        ("012", "void Shake();"),
        ("012", "void Fill(int);"),
        ("34", "void Fill(int, int);"),
        ("34", "void Seal();"),
        ("01234", "}; }"),
    ],
    "src/lock.h": [("123", "namespace lib { struct Lock { void Turn(); }; }")],
}
CUT_RELEASE, CUT_PAGES = "2.0", ["box_8h_source.html", "structlib_1_1Box.html"]


def publish_all(folder):
    origin = Origin(folder / "origin.git")
    for at, release in enumerate(RELEASES):
        files = {path: [line for when, line in lines if str(at) in when] for path, lines in SOURCES.items()}
        files = {path: "\n".join([*lines, ""]) for path, lines in files.items() if lines}
        pages = built(folder / release, files, doxygen_of("1.13.2" if at > 1 else "1.9.4"), SEARCHENGINE="NO")
        contents = {page.name: page.read_bytes() for page in pages.glob("*.html")}
        if release == CUT_RELEASE:
            contents |= {page: contents[page][:2500] for page in CUT_PAGES}
        origin.publish(release, contents)
    Client(folder, {"git": str(origin.path)}).call(all_releases=True, jobs=1)


@pytest.fixture
def client(once, tmp_path):
    folder = once("history", publish_all)
    shutil.copytree(folder / "output", tmp_path / "output", symlinks=True)
    return Client(tmp_path, {"git": str(folder / "origin.git")})


def history(client, name=None):
    return scraper.history(name, config=client.config, jobs=1)


def story(timeline):
    return [
        (event.release, event.rule if event.rule == "deprecated" else event.change)
        for event in timeline.events
    ]


def test_a_function_is_followed_through_its_signatures_apart_from_its_overloads(client):
    plain, wide = history(client, "Open").symbols
    assert (plain.signature, plain.since, plain.events) == ("void Open()", "1.8", [])
    assert [(event.release, event.new) for event in wide.events] == [
        ("1.9", "void Open(long width)"),
        ("2.1", "void Open(long width, bool slowly=false)"),
    ]


def test_deprecation_removal_and_return(client):
    (slam,) = history(client, "Door::Slam()").symbols
    assert (slam.deprecated, slam.advice, slam.removed, slam.last) == ("1.9", ADVICE, "2.0", "1.10")
    assert story(slam) == [("1.9", "deprecated"), ("2.0", "removed")]
    knocks = history(client, "knocks")
    assert story(knocks.symbols[0]) == [("1.9", "removed"), ("2.0", "added")]
    assert (knocks.symbols[0].since, knocks.symbols[0].removed) == ("1.8", None)
    text = render(knocks, "text")
    assert "1.8   present     since this release or earlier" in text
    assert "2.0   back" in text


def test_a_class_takes_its_members_along_and_a_file_shows_its_includes(client):
    lock, turn = history(client, "Lock").symbols
    assert story(lock) == story(turn) == [("1.9", "added"), ("2.1", "removed")]
    assert [event.within for event in turn.events] == ["lib::Lock"] * 2
    assert {timeline.signature: story(timeline) for timeline in history(client, "door.h").symbols} == {
        "": [],
        "#include string": [],
        "#include vector": [("1.10", "removed"), ("2.1", "added")],
    }
    assert story(history(client, "src/lock.h").symbols[0]) == story(lock)


def test_a_cut_page_is_a_gap_and_what_changed_across_it_is_told_after_it(client):
    found = {timeline.name.rpartition("::")[2]: timeline for timeline in history(client, "Box").symbols}
    assert (found["Peek"].gaps, found["Peek"].events, found["Peek"].last) == (["2.0"], [], "2.1")
    assert {name: story(found[name]) for name in ("Shake", "Fill", "Seal")} == {
        "Shake": [("2.1", "removed")],
        "Fill": [("2.1", "changed")],
        "Seal": [("2.1", "added")],
    }
    assert found["Fill"].events[0].after == "1.10"


@pytest.mark.parametrize("settings", [{}, {"public": ["lib/*"], "ignore": {"names": ["*::knocks"]}}])
def test_the_events_are_those_of_diff(client, settings):
    history(client)
    client.configure({"git": "unused"}, **settings)
    everything = history(client, "*")
    for (old, new), row in zip(pairwise(RELEASES), everything.releases[1:], strict=True):
        report = scraper.diff(old, new, config=client.config, jobs=1)
        assert differences_from_diff(everything, report) == ({}, {})
        assert row.breaking == report.summary.breaking
    assert [row.breaking for row in everything.releases] == (
        [None, 0, 0, 1, 0] if settings else [None, 1, 0, 1, 2]
    )


def test_the_releases_themselves(client):
    result = json.loads(client.run("history", "--json").stdout)
    keys = "release", "generator", "added", "deprecated", "removed"
    assert [tuple(row[key] for key in keys) for row in result["releases"]][:3] == [
        ("1.8", "1.9.4", None, None, None),
        ("1.9", "1.9.4", 1, 1, 1),
        ("1.10", "1.13.2", 0, 0, 0),
    ]
    assert (result["symbols"], result["releases"][-1]["date"][:10]) == ([], "2023-11-18")


def test_releases_that_one_commit_holds_have_the_days_that_their_pages_state(tmp_path):
    scraper.fetch(["23.08", "23.11"], project="demo", output=tmp_path, jobs=1)
    result = scraper.history(project="demo", output=tmp_path, jobs=1)
    assert [row.built for row in result.releases] == ["2023-08-21", "2023-11-20"]
    assert "23.08    2023-08-21  1.9.4" in render(result, "text")


def test_a_near_miss_gets_suggestions_and_an_empty_output_advice(client, tmp_path):
    with pytest.raises(scraper.UsageError, match="did you mean lib::Door::Slam"):
        history(client, "slamm")
    assert {timeline.name for timeline in history(client, "Door::[kS]*").symbols} == {
        *("lib::Door::Slam", "lib::Door::knocks")
    }
    with pytest.raises(scraper.UsageError, match="no complete release"):
        scraper.history(config=client.config, output=tmp_path / "empty")


def test_what_is_kept_spares_the_work_and_never_changes_a_result(client, monkeypatch):
    added = []
    real = releases.NextRelease
    monkeypatch.setattr(releases, "NextRelease", lambda *given: added.append(given[1].name) or real(*given))
    newest, kept = client.folder / "2.1", client.folder / ".work/cache/history"
    aside = newest.rename(client.folder.parent / "aside")
    history(client)
    aside.rename(newest)
    first = history(client, "*")
    assert history(client, "*") == first
    assert added == RELEASES

    kept.write_bytes(kept.read_bytes().replace(b"knocks", b"knacks"))
    assert history(client, "*") == first
    shutil.rmtree(kept.parent)
    kept.parent.write_text("Nothing can be kept here.")
    assert history(client, "*") == first
    assert added == RELEASES * 3


def test_what_other_code_kept_is_not_used(client, tmp_path):
    shutil.copytree(
        ROOT / "scraper", tmp_path / "other/scraper", ignore=shutil.ignore_patterns("__pycache__")
    )
    edited = tmp_path / "other/scraper/commands/history/releases.py"
    edited.write_text(edited.read_text().replace("len(site.symbols)", "-1"))
    command = [sys.executable, "-m", "scraper", "history", "--json", "--config", client.config]
    other = json.loads(subprocess.run(command, cwd=tmp_path / "other", capture_output=True).stdout)
    assert other["releases"][0]["symbols"] == -1
    assert history(client).releases[0].symbols > 0


def test_the_value_of_a_plain_enum_is_found_as_code_spells_it():
    value = Timeline("sf::Mouse::Button::Extra", "enumvalue", "Extra", None, "a.html", "1", "1")
    assert timelines_named("Mouse::Extra", [value]) == [value]
    with pytest.raises(scraper.UsageError):
        timelines_named("Keyboard::Extra", [value])


def test_markdown_keeps_text_as_text_and_links_to_the_projects_url(client):
    client.configure({"git": "unused"}, url="https://docs.example.com/{release}")
    markdown = render(history(client, "Slam"), "markdown")
    page = LexborHTMLParser(MarkdownIt("gfm-like", {"linkify": False}).render(markdown))
    assert [cell.text() for cell in page.css("tbody tr")[1].css("td")] == ["1.9", "deprecated", "", ADVICE]
    assert (
        page.css_first("h2 a")
        .attributes["href"]
        .startswith("https://docs.example.com/1.10/classlib_1_1Door.html#")
    )


def test_the_page_in_chromium(client, tmp_path):
    file = tmp_path / "history.html"
    file.write_bytes(client.run("history", "--format", "html").stdout)
    with in_chromium(file) as page:
        assert page.locator(".release b").all_inner_texts() == RELEASES
        page.fill("#filter", "slam")
        page.click("summary")
        expect(page.locator(".more")).to_contain_text(ADVICE)
        cells = [cell.get_attribute("class") for cell in page.locator(".track span").all()]
        assert cells == ["present", "deprecated", "present", "removed", "absent"]
        path, _, anchor = page.locator("a:has-text('Its page')").get_attribute("href").partition("#")
        assert f'id="{anchor}"' in (client.folder / path).read_text()

        page.fill("#filter", "")
        page.click(".release:has-text('1.9')")
        page.select_option("#event", "breaking")
        assert page.locator(".what b").all_inner_texts() == ["lib::Door::knocks"]


@pytest.mark.parametrize(
    "broken",
    [{"index.html": b"<html><body>Moved.</body></html>"}, {"index.html": b"", "structA.html": b""}],
    ids=["another site", "empty pages"],
)
def test_a_release_without_a_readable_page_is_a_gap(tmp_path, broken):
    origin = Origin(tmp_path / "origin.git")
    for release, members in (("1.0", "void f(); void g();"), ("3.0", "void f(); void h();")):
        pages = built(tmp_path / release, {"a.h": f"struct A {{ {members} }};"})
        origin.publish(release, {page.name: page.read_bytes() for page in pages.glob("*.html")})
    origin.publish("2.0", broken)
    client = Client(tmp_path, {"git": str(origin.path)})
    client.call(all_releases=True, jobs=1)
    result = history(client, "A")
    stories = {each.name: (story(each), each.gaps) for each in result.symbols}
    assert stories == {
        "A": ([], ["2.0"]),
        "A::f": ([], ["2.0"]),
        "A::g": ([("3.0", "removed")], ["2.0"]),
        "A::h": ([("3.0", "added")], []),
    }
    assert {event.after for each in result.symbols for event in each.events} == {"1.0"}
    rows = [(row.is_gap, row.added, row.removed) for row in result.releases]
    assert rows == [(False, None, None), (True, None, None), (False, 1, 1)]
    assert "nothing is known of: 2.0" in render(result, "text")


def test_a_withdrawn_release_is_marked_though_the_history_was_kept(tmp_path):
    origin = Origin(tmp_path / "origin.git")
    for release in ("1.0", "2.0"):
        origin.publish(release, {"index.html": release.encode()})
    client = Client(tmp_path, {"git": str(origin.path)})
    client.call(all_releases=True, jobs=1)
    assert [row.withdrawn for row in history(client).releases] == [False, False]
    origin.commit({"2.0/index.html": None})
    client.call(all_releases=True, jobs=1)
    result = history(client)
    assert [row.withdrawn for row in result.releases] == [False, True]
    assert all("(withdrawn)" in render(result, style) for style in ("text", "markdown", "html"))


def test_public_globs_that_match_no_release_are_refused(client):
    client.configure({"git": "unused"}, public=["inclde/*"])
    with pytest.raises(scraper.UsageError, match="inclde/\\* matches no file"):
        history(client)
