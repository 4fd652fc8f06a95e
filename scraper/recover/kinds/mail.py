"""Reads the patches in a mail or a mailbox, in any MIME encoding."""

from collections.abc import Iterator
from itertools import chain

from scraper.errors import UnreadableError
from scraper.formats.mails import Mailbox, is_mail
from scraper.recover.capture import Capture
from scraper.recover.found import Absent, Finding
from scraper.recover.kinds import raw_diff


def recognises(capture: Capture) -> bool:
    """Return whether the input is a mail with a patch.

    All of it is read only if its first bytes show no patch.
    """

    def has_patch(content: bytes) -> bool:
        return raw_diff.has_entry(b"".join(chain.from_iterable(Mailbox([content], capture.settings.limits))))

    return is_mail(capture.text_head) and (has_patch(capture.text_head) or has_patch(capture.text))


def read(capture: Capture) -> Iterator[Finding]:
    from scraper.formats.patches.diffs import read_patches

    mailbox = Mailbox(capture.chunks if b"\n" in capture.head else [capture.text], capture.settings.limits)
    commits: dict[tuple[int, int], int] = {}
    for number, mail in enumerate(mailbox):
        for patch in read_patches(mail):
            # One mail may have several commits attached.
            patch.commit, patch.is_mail = commits.setdefault((number, patch.commit), len(commits) + 1), True
            yield Absent(patch.new_path or patch.old_path, patch.left_out) if patch.left_out else patch
    if mailbox.is_damaged:
        raise UnreadableError("a mail is cut off or damaged, so some of its patch may be missing")
    if not commits:
        raise UnreadableError("no capture: it seems to be a mail without a patch")
