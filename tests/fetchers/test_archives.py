"""Releases from zip and tar files and from folders, and archives that are given in place of a site."""

import io
import os
import subprocess
import tarfile

import pytest

import scraper
from tests.support.gitiles import Answer
from tests.support.tools import program, run
from tests.support.web import StaticHost, WebClient, contents, deploy, doxygen_like, moved, zipped

SITE = doxygen_like("1.0") | {"café.txt": b"x"}


def tarred(files, compression="gz"):
    """A value that is text makes a symbolic link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def below(folder, files=SITE):
    return {folder + path: content for path, content in files.items()}


FORMS = {
    "zip": zipped(SITE),
    "zip of a source tree": zipped(
        below("lib-1.0/doc/html/") | {"lib-1.0/index.html": b"", "lib-1.0/include/a.h": b""}
    ),
    "zip from Windows": zipped(below("docs\\html\\")),
    "zip from macOS": zipped(below("html/") | below("__MACOSX/html/._") | {"html/.DS_Store": b""}),
    "Pages artifact": zipped({"artifact.tar": tarred(below("./"), "")}),
    **{f"tar {name}": tarred(below("./html/"), name) for name in ("", "gz", "bz2", "xz")},
}


def fetched(tmp_path, content, **settings):
    (tmp_path / "lib-1.0.bin").write_bytes(content)
    user = WebClient(tmp_path / "user", {"archive": "../lib-{release}.bin"}, **settings)
    return user, user.call("latest").releases[0]


@pytest.mark.parametrize("form", FORMS)
def test_the_site_is_found_in_any_archive(tmp_path, form):
    user, row = fetched(tmp_path, FORMS[form])
    assert (row.status, user.contents("1.0")) == ("published", SITE)
    assert user.call("latest").releases[0].status == "unchanged"
    report = scraper.diff(deploy(tmp_path / "plain", SITE), tmp_path / "lib-1.0.bin", jobs=1)
    assert (report.changes, report.summary.files.noise) == ([], 0)


def test_real_tar_with_a_hard_link(tmp_path):
    folder = deploy(tmp_path / "html", SITE)
    os.link(folder / "page1.html", folder / "same.html")
    content = subprocess.run([program("tar"), "cz", "html"], cwd=tmp_path, capture_output=True).stdout
    assert fetched(tmp_path, content)[0].contents("1.0") == contents(folder)


@pytest.mark.parametrize(
    ("content", "cause", "reason"),
    [
        (zipped(SITE | {"../out": b"x"}), "incomplete", "'..'"),
        (zipped(SITE | {"..\\out": b"x"}), "incomplete", "'..'"),
        (tarred(SITE | {"/out": b"x"}), "incomplete", "absolute"),
        (tarred(SITE | {"link": "../../../../../..", "link/out": b"x"}), "incomplete", "'link' is refused"),
        (zipped({f"{n}.txt": bytes(90_000) for n in range(50)}), "usage", "limits.unpacked_size"),
        (tarred({f"{n}.txt": bytes(90_000) for n in range(50)}), "usage", "limits.unpacked_size"),
        (zipped({"big": bytes(200_000)}), "usage", "limits.file_size"),
        (tarred({str(n): b"" for n in range(200)}), "usage", "limits.file_count"),
        (zipped(SITE)[:-30], "source", "damaged"),
        (tarred(SITE)[:-30], "source", "damaged"),
        (tarred(SITE, "")[:4096], "source", "cut off"),
        (b"<html>Not here</html>", "source", "neither a zip nor a tar"),
        (zipped({}), "usage", "no release has a folder"),
    ],
    ids=range(13),
)
def test_a_bad_archive_is_refused_with_its_reason(tmp_path, content, cause, reason):
    user, row = fetched(
        tmp_path, content, limits={"unpacked_size": 1_000_000, "file_size": 100_000, "file_count": 99}
    )
    assert (row.cause, reason in row.error) == (cause, True), row.error
    assert not (user.folder / "1.0").exists() and not list(tmp_path.rglob("out"))


def test_archives_by_url(tmp_path):
    root = deploy(
        tmp_path / "www", {f"lib-{name}.zip": zipped(doxygen_like(name)) for name in ("1.0", "1.1")}
    )
    with StaticHost(root) as host, StaticHost(root) as store:
        host.meddle = lambda seen, answer: moved(store.origin + seen.url) if ".zip" in seen.url else answer()
        scraper.init(f"{host.origin}/lib-1.0.zip", config=tmp_path / "new.yaml")
        assert f"{host.origin}/lib-{{release}}.zip" in (tmp_path / "new.yaml").read_text()
        source = {"archive": host.origin.replace("//", "//me:swordfish@") + "/lib-{release}.zip"}
        user = WebClient(tmp_path / "user", source)
        assert [row.status for row in user.call(all_releases=True).releases] == ["published"] * 2
        assert not any("authorization" in seen.headers for seen in store.seen)
        result = user.call("latest")
        assert result.requests <= 5 and result.bytes < 500
        assert user.call("3.0").releases[0].error.startswith("no such release")
        assert run("diff", f"{host.origin}/lib-1.0.zip", root / "lib-1.1.zip").returncode == 0
        user.call("1.1", record=tmp_path / "zip.warc")
        host.meddle = lambda *_: Answer(status=500)
    other = WebClient(tmp_path / "other", {"cassette": "../zip.warc"})
    other.call("1.1")
    assert other.contents("1.1") == doxygen_like("1.1")


def test_folders_with_an_alias_a_path_and_a_correction(tmp_path):
    for name in ("1.0", "1.1.2"):
        deploy(tmp_path / "lib" / name, below("html/", doxygen_like(name)) | {"api/lib/a.h": b"void f();"})
    (tmp_path / "lib/1.1").symlink_to("1.1.2")
    user = WebClient(tmp_path / "user", {"folder": "../lib/{release}"})
    assert [row.release for row in user.call(all_releases=True).releases] == ["1.0", "1.1.2"]
    (tmp_path / "lib/1.0/html/page1.html").write_bytes(doxygen_like("1.0")["page2.html"])
    assert [row.status for row in user.call(all_releases=True).releases] == ["published", "unchanged"]
    assert user.contents("1.0") == contents(tmp_path / "lib/1.0/html")
    headers = WebClient(tmp_path / "headers", {"folder": "../lib/1.0", "path": "api"})
    headers.call("latest")
    assert [member.name for member in scraper.open_release("current", config=headers.config).members()] == [
        "f"
    ]


def test_every_command_takes_an_archive(tmp_path):
    (tmp_path / "lib.zip").write_bytes(
        zipped({"lib-1.0/include/a.h": b'#include "b.h"', "lib-1.0/include/b.h": b"int b;"})
    )
    (tmp_path / "docs.tgz").write_bytes(tarred(below("html/")))
    assert b"b.h" in run("includes", "lib.zip", cwd=tmp_path).stdout
    assert run("export", "sqlite", "lib.zip", "--into", "lib.db", cwd=tmp_path).returncode == 0
    assert run("export", "markdown", "docs.tgz", "--into", "md", cwd=tmp_path).returncode == 0
    assert run("normalize", "docs.tgz", "--into", "clean", cwd=tmp_path).returncode == 0
    assert contents(tmp_path / "clean").keys() == SITE.keys()


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ({"site": "docs.example/a"}, "must be a URL"),
        ({"site": "https://{release}.example/"}, "in its host"),
        ({"site": "https://docs.example/", "path": "a"}, "path goes with"),
        ({"folder": "https://docs.example/"}, "local path"),
    ],
)
def test_a_wrong_source_is_named(tmp_path, source, reason):
    with pytest.raises(scraper.UsageError, match=reason):
        WebClient(tmp_path, source).call("latest")
