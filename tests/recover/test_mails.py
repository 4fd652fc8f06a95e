"""Patches in mails, with `git am` as the judge."""

import base64
import quopri
import re
from email.message import EmailMessage
from pathlib import Path

import pytest

import scraper
from tests.recover.forms import contents
from tests.support.tools import git, run, shared

VERSIONS = [
    {"a.txt": b"a = 1 \n\tcaf\xc3\xa9\n" + b"long " * 40 + b"end\n", "latin.txt": b"caf\xe9\n"},
    {"a.txt": b"a = 2 \n\tcaf\xc3\xa9\n" + b"long " * 40 + b"end\n", "latin.txt": b"th\xe9\n"},
    {"a.txt": b"From here\n\tcaf\xc3\xa9\n" + b"long " * 40 + b"end\n=3D", "new.bin": bytes(range(256))},
]
SEPARATOR = b"From sender@example.org Thu Jan  1 10:00:00 2026\n"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mails")
    git(folder, "init")
    for files in VERSIONS:
        for name, content in files.items():
            (folder / name).write_bytes(content)
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Change the café\n\nFrom now on it differs.")
    return folder


def patches(repository, *options):
    return [git(repository, "format-patch", "--stdout", "-1", at, *options) for at in ("HEAD^", "HEAD")]


def encoded(encoding, encode, kind="text/plain; charset=ISO-8859-1"):
    def send(patch):
        header, body = patch.split(b"\n\n", 1)
        fields = re.sub(rb"\nContent-.*", b"", header).decode()
        return f"{fields}\nContent-Type: {kind}\nContent-Transfer-Encoding: {encoding}\n\n".encode() + encode(
            body
        )

    return send


def attached(subtype, encoding):
    def send(patch):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "A <a@example.org>", "A patch"
        mail.set_content("It is attached.\n" + "Some more words.\n" * 5000)
        mail.add_alternative("<p>It is attached.</p>", subtype="html")
        mail.add_attachment(patch[patch.index(b"diff --git") :], *subtype.split("/"), cte=encoding)
        return SEPARATOR + mail.as_bytes() + b"\n"

    return send


def flowed(body):
    return re.sub(rb"(?m)^ ", b"  ", re.sub(rb"(?m)(?<!^--) $", b"  \n", body)).replace(b"g l", b"g  \nl")


BASE64 = encoded("base64", base64.encodebytes)
QUOTED = encoded("Quoted-Printable", quopri.encodestring)
MAILBOXES = {
    "base64": lambda r: map(BASE64, patches(r)),
    "quoted-printable": lambda r: map(QUOTED, patches(r)),
    "flowed": lambda r: map(encoded("8bit", flowed, "text/plain; format=flowed; delsp=yes"), patches(r)),
    "plain, then base64": lambda r: [patches(r)[0], BASE64(patches(r)[1])],
    "from a mailer": lambda r: (SEPARATOR + QUOTED(patch).partition(b"\n")[2] for patch in patches(r)),
    "one, without a separator": lambda r: [BASE64(patches(r)[0]).partition(b"\n")[2]],
    "--attach": lambda r: patches(r, "--attach"),
    "--inline": lambda r: patches(r, "--inline", "--no-stat"),
    "attached as text": lambda r: map(attached("text/x-patch", "quoted-printable"), patches(r)),
    "attached as bytes": lambda r: map(attached("application/octet-stream", "base64"), patches(r)),
}


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("form", MAILBOXES)
def test_recover_and_diff_read_what_git_am_applies(repository, recover, form, line_end):
    mailbox = b"".join(MAILBOXES[form](repository)).replace(b"\n", line_end)
    for folder in ("old", "new"):
        git(".", "clone", repository, folder)
        git(folder, "reset", "--hard", "HEAD~2")
    git("new", "am", stdin=mailbox)
    changed = git("new", "diff", "--name-only", "ORIG_HEAD").decode().split()

    result = recover(mailbox, base="old")
    assert contents() == {name: Path("new", name).read_bytes() for name in changed} and len(changed) > 1
    assert {row.why for row in result.skipped} <= {"replaced"}
    report = scraper.diff("capture-0", base="old")
    assert report.changes == scraper.diff("old", "new").changes != [] and not report.unknown


def test_a_series_without_ids_is_applied_in_the_order_of_its_mails(repository, recover):
    without_ids = (re.sub(rb"\nindex \w{7}\.\..*", b"", patch) for patch in patches(repository))
    git(".", "clone", repository, "old")
    git("old", "reset", "--hard", "HEAD~2")
    recover(b"".join(SEPARATOR + BASE64(patch).partition(b"\n")[2] for patch in without_ids), base="old")
    assert contents()["a.txt"] == VERSIONS[2]["a.txt"]


def test_a_mail_that_is_cut_between_two_files_is_reported(repository, recover):
    mail = patches(repository, "--attach")[0]
    result = recover(mail[: mail.rindex(b"diff --git")])
    assert any("cut off" in row.note for row in result.skipped)


@pytest.mark.parametrize("line_end", [b"\r", b"  \n"])
def test_a_mail_whose_line_ends_an_editor_changed(repository, recover, line_end):
    recover(re.sub(rb"(?<!\n)\n" if b" " in line_end else rb"\n", line_end, BASE64(patches(repository)[0])))
    assert contents() == VERSIONS[1]


def test_an_encoded_mail_without_a_readable_patch_is_not_taken_for_a_file(repository, recover):
    result = recover(BASE64(patches(repository)[0]).replace(b" ", "\xa0".encode()), into=None)
    assert not result.files and "a mail" in result.skipped[0].note


def test_a_mail_from_a_mailer_on_standard_input():
    folder = shared("capture-cases/mail")
    done = run("recover", "-", "--base", folder / "old", stdin=(folder / "base64.patch").read_bytes())
    assert (done.returncode, done.stdout) == (0, (folder / "new/a.txt").read_bytes())
