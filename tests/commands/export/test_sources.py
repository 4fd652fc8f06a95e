"""Listings back to the files that Doxygen read."""

import pytest

import scraper
from tests.commands.export.folders import contents
from tests.support.doxygen import build, built, doxygen_of, library_headers


@pytest.mark.parametrize(
    ("library", "version"),
    [("libleveldb-dev", "1.9.1"), ("libyaml-dev", "1.13.2"), ("libjsoncpp-dev", "1.18.0")],
)
def test_with_its_comments_kept_the_input_comes_back(tmp_path, library, version):
    headers = library_headers(library)
    site = build(headers, tmp_path, doxygen_of(version), STRIP_CODE_COMMENTS="NO")
    scraper.export("sources", site, into=tmp_path / "code", jobs=1)
    ours, theirs = (
        {path: text.split() for path, text in contents(folder).items()}
        for folder in (tmp_path / "code", headers)
    )
    assert ours == theirs


def test_lines_keep_their_numbers_where_comments_were_dropped(tmp_path):
    site = built(tmp_path, {"a.h": "int a;\n/**\n * Gone.\n */\n\tint b;\n"})
    scraper.export("sources", site, into=tmp_path / "code", jobs=1)
    assert contents(tmp_path / "code") == {"a.h": b"int a;\n\n\n\n    int b;\n"}


def test_two_files_under_one_name_are_both_kept(tmp_path):
    site = built(tmp_path, {"x/a.h": "int x;\n", "y/A.h": "int y;\n"}, FULL_PATH_NAMES="NO")
    scraper.export("sources", site, into=tmp_path / "code", jobs=1)
    assert sorted(contents(tmp_path / "code").values()) == [b"int x;\n", b"int y;\n"]
