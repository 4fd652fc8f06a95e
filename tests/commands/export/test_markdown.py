"""The Markdown export, read back by a real Markdown reader."""

import posixpath
import re
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

import scraper
from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener
from tests.commands.export.folders import contents
from tests.doxygen.parser.samples import sample_site
from tests.formats.test_markdown import READER
from tests.support.doxygen import built, doxygen_of, library_site

# What authors wrote, by the page's own markup. The rest is Doxygen's.
DESCRIPTIONS = "div.memdoc, div.textblock, td.mdescRight"
DOXYGENS_OWN = (
    "tr[class*=' '], p.definition, p.reference, .dynheader, .dyncontent, .ttc, .lineno, dl.examples, dl > dt,"
    " table.fieldtable th, p.definition ~ div.fragment, div.memdoc > b, iframe, object"
)
GENERATED = re.compile(r"(?:Reimplemented|Implemented|Implements) ")


def exported(site, into):
    assert scraper.export("markdown", site, into=into, jobs=1).left_out == []
    texts = {
        path: content.decode()
        for path, content in contents(into).items()
        if path.endswith((".md", "llms.txt"))
    }
    return {path: LexborHTMLParser(READER.render(text)) for path, text in texts.items()}


def anchors_in(page):
    headings = (heading.text().lower() for heading in page.css("h1, h2, h3, h4, h5, h6"))
    return {node.id for node in page.css("[id]")} | {
        re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings
    }


def broken_links(pages, folder):
    anchors = {path: anchors_in(page) for path, page in pages.items()}
    for path, page in pages.items():
        for node in page.css("[href], [src]"):
            address = node.attributes.get("href") or node.attributes["src"]
            target, _, anchor = map(unquote, address.partition("#"))
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), target)) if target else path
            is_sound = (folder / target).is_file() and (not anchor or anchor in anchors[target])
            if not is_sound and not re.match(r"\w+:|/", address):
                yield path, address


def words(text):
    return set(re.findall(r"[^\W\d_]{2,}", text))


def words_of_descriptions(file):
    page = LexborHTMLParser(file.read_bytes().replace(b".nosp@m.", b""))
    generated = [node for node in page.css("div.memdoc > p") if GENERATED.match(node.text())]
    for node in page.css(DOXYGENS_OWN) + generated + page.css("td.mdescRight > a:not([class])"):
        node.decompose(recursive=False)
    return words(" ".join(node.text(separator=" ") for node in page.css(DESCRIPTIONS)))


def check_export(folder, into):
    pages = exported(folder, into)
    assert list(broken_links(pages, into)) == []
    text = " ".join(page.text() for page in pages.values())
    code = "".join(" ".join(node.text() for page in pages.values() for node in page.css("code")).split())
    with SiteOpener(NoiseSettings(), 1) as opener:
        site = opener.folder("site", folder)
        members = [s for s in site.symbols if s.documented and s.kind not in ("namespace", "concept")]
        described = [
            page.page for page in site.pages.values() if page.kind not in ("index", "listing", "folder")
        ]
    assert len(members) > 15
    tails = (
        member.signature.replace(" ", "").removeprefix((member.template or "").replace(" ", ""))
        for member in members
    )
    assert [tail for tail in tails if tail not in code] == []
    shown = words(text)
    lost = {(path, word) for path in described for word in words_of_descriptions(folder / path) - shown}
    assert {(path, word) for path, word in lost if word not in text} == set()


@pytest.mark.parametrize(
    ("version", "settings"),
    [
        ("1.9.1", {"SEPARATE_MEMBER_PAGES": "YES"}),
        ("1.18.0", {}),
        ("1.18.0", {"OUTPUT_LANGUAGE": "Japanese", "CREATE_SUBDIRS": "YES", "CREATE_SUBDIRS_LEVEL": "0"}),
    ],
    ids=str,
)
def test_the_sample_has_every_member_and_word_and_no_broken_link(once, tmp_path, version, settings):
    folder = sample_site(once, version, **settings)
    if "OUTPUT_LANGUAGE" in settings:
        assert list(broken_links(exported(folder, tmp_path), tmp_path)) == []
    else:
        check_export(folder, tmp_path)
    assert list((tmp_path / "attachments").rglob("p.png"))


@pytest.mark.parametrize("release", [("cmsis-nn", "v7.0.0"), ("tinyxml2", "6.0.0")], ids=str)
def test_so_has_a_published_site(site, tmp_path, release):
    check_export(site(*release), tmp_path)


def test_so_has_a_library_with_unnamed_structs(tmp_path):
    check_export(library_site("libyaml-dev", "1.18.0"), tmp_path)


def test_an_enum_without_a_name_keeps_its_description(tmp_path):
    site = built(tmp_path, {"a.h": "struct A { /** Limits. */ enum { most = 3 }; };"})
    assert "Limits." in exported(site, tmp_path / "md")["classes/A.md"].text()


HEADER = """%s
/** Holds a vector<T>, a | b and a lone ` tick. See Other::Find(). */
struct Box { /** Gets it. */ int operator[](int i); /** Twice. */ void f(int); /** Once. */ void f(); };
/** Another. */ struct Other { /** Finds. \\deprecated Use *Seek*. */ void Find(%s); };
"""


def test_equal_content_gives_equal_bytes_and_text_stays_text(tmp_path):
    old = built(tmp_path / "old", {"a.h": HEADER % ("", "")}, doxygen_of("1.9.1"), PROJECT_NUMBER="1.0")
    settings = {"PROJECT_NUMBER": "2.0", "HTML_FILE_EXTENSION": ".xhtml", "CASE_SENSE_NAMES": "NO"}
    new = built(tmp_path / "new", {"a.h": HEADER % ("\n\n", "int n = 0")}, doxygen_of("1.13.2"), **settings)
    pages = exported(old, tmp_path / "1")
    exported(new, tmp_path / "2")
    was, now = contents(tmp_path / "1"), contents(tmp_path / "2")
    differing = [path for path in sorted({*was, *now}) if was.get(path) != now.get(path)]
    assert differing == ["classes/Other.md", "index.md", "llms.txt"]
    assert was["llms.txt"].replace(b"release 1.0", b"release 2.0") == now["llms.txt"]
    assert "Holds a vector<T>, a | b and a lone ` tick." in pages["classes/Box.md"].text()
    assert b"[Other::Find()](Other.md#find)" in was["classes/Box.md"]
    assert b"**Deprecated:** Use Seek." in was["classes/Other.md"]
    assert [link.text() for link in pages["llms.txt"].css("a")] == [
        "My Project Documentation",
        "Box",
        "Other",
        "a.h",
    ]


def test_only_the_two_entry_points_name_the_release(output, tmp_path):
    scraper.export("markdown", "23.11", into=tmp_path / "out", project="demo", output=output, jobs=1)
    files = contents(tmp_path / "out")
    assert [path for path in files if b"23.11" in files[path]] == ["index.md", "llms.txt"]
    assert b"#include <brook/Chain.hpp>" in files["classes/brook.Chain.md"]


def test_a_list_keeps_its_first_number(tmp_path):
    header = '/** Steps: <ol start="3"><li>Mix</li><li>Bake</li></ol> */ struct Oven {};'
    scraper.export("markdown", built(tmp_path, {"a.h": header}), into=tmp_path / "out", jobs=1)
    page = LexborHTMLParser(READER.render((tmp_path / "out/classes/Oven.md").read_text()))
    assert (page.css_first("ol").attributes, len(page.css("ol li"))) == ({"start": "3"}, 2)


def test_the_public_part_alone(tmp_path):
    sources = {
        "include/oven.h": '#include "../src/base.h"\nnamespace kiln { /** A Fan. */ struct Oven : Base {}; }',
        "src/base.h": "namespace kiln { struct Base { void inherited(); };"
        "/** Blows. */ struct Fan {}; void spin(); }",
        "src/inner.h": "namespace inner { /** Hums. */ void hum(); }",
    }
    (tmp_path / "config.yaml").write_text("public: [include/*]")
    options = {"into": tmp_path / "out", "config": tmp_path / "config.yaml", "public_only": True, "jobs": 1}
    site = built(tmp_path, sources)
    scraper.export("markdown", site, **options)
    files = contents(tmp_path / "out")
    assert sorted(files) == [
        *("classes/kiln.Base.md", "classes/kiln.Oven.md", "files/include/oven.h.md", "index.md", "llms.txt"),
        "namespaces/kiln.md",
    ]
    assert b"inherited" in files["classes/kiln.Base.md"]
    assert not re.search(rb"spin|hum|Blows|Fan\.md", b"".join(files.values()))
    (tmp_path / "config.yaml").write_text("public: [inculde/*]")
    with pytest.raises(scraper.UsageError, match="matches no file"):
        scraper.export("markdown", site, **options)
