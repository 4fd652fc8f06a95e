"""A declaration that only one site's pages show has a changed description only if an author changed it."""

import pytest

import scraper
from tests.changes.support import built, checked, compared

START = "/** @file */\n/** A box. */\nstruct Box {\n/** Opens it. */\nvoid open();\n"
HIDDEN = START + "};\n/** Helps.\n *\n * It is static. */\nstatic int help();\n"


def on_text(report):
    return [(c.rule, c.name) for c in report.changes if c.rule in ("description-changed", "coverage-changed")]


@pytest.mark.parametrize("order", [1, -1])
def test_other_settings_change_no_description(tmp_path, order):
    sites = [built(tmp_path / shown, {"a.h": HIDDEN}, EXTRACT_STATIC=shown) for shown in ("NO", "YES")]
    report = checked(scraper.diff(*sites[::order], jobs=1))
    assert [(c.rule, c.diff) for c in report.changes if c.subject != "file"] == [
        ("coverage-changed", "+help" if order == 1 else "-help")
    ]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("comment", ["/** A lid. */\n", "/** A lid. */ "], ids=["above", "beside"])
def test_a_comment_that_an_author_adds_or_removes_is_a_changed_description(tmp_path, order, comment):
    sources = [{"a.h": f"{START}}};\n{text}struct Lid {{}};\n"} for text in ("", comment)]
    report = compared(tmp_path, *sources[::order], EXTRACT_ALL="NO")
    assert on_text(report) == [("description-changed", "Lid")]
    assert not [change for change in report.changes if change.change != "changed"]


def test_an_undocumented_class_is_not_the_subject_of_its_listing(tmp_path):
    old = {"a.h": f"{START}}};\n"}
    new = {"a.h": f"{START}}};\n/** @cond */\nstruct Lid {{}};\n/** @endcond */\n"}
    old["a.h"] = old["a.h"].replace("@file", "@file\nOld words.")
    report = compared(tmp_path, old, new, EXTRACT_ALL="NO")
    (lid,) = (change for change in report.changes if change.name == "Lid")
    assert "files.html" not in lid.files and "a_8h.html" not in lid.files
    assert on_text(report) == [("description-changed", "a.h")]
