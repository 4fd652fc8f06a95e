"""Parses unified diffs from git, JGit and `diff -u`.

The patch of a file starts with `diff --git`, or with `---` and `+++` lines that are followed by a hunk.
"""

import re
from collections.abc import Iterable, Iterator

from scraper.errors import UnreadableError
from scraper.formats.patches.binary import read_payload
from scraper.formats.patches.commits import in_commits
from scraper.formats.patches.diffnames import NO_FILE, name_and_stamp, split_names, unquoted, without_prefixes
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.patches.hunks import DAMAGED, Cursor, read_hunks, without_colour
from scraper.formats.patches.plain import PlainEntries
from scraper.formats.patches.subversion import index_entry
from scraper.gitobjects import EMPTY_BLOB

_COMBINED = (b"diff --cc ", b"diff --combined ")
_STARTS = (b"diff -", b"--- ", b"Index: ")
_EXTENDED = re.compile(
    rb"(old mode|new mode|deleted file mode|new file mode|(?:rename|copy) (?:from|to)|index"
    rb"|(?:dis)?similarity index|---|\+\+\+) "
)
_INDEX = re.compile(rb"([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})(?: ([0-7]{6}))?")


def read_patches(lines: Iterable[bytes], *, under_message: bool = False) -> Iterator[FilePatch]:
    """Yield the patch of each file as the diff is read. `lines` must be split on LF alone, and keep it.

    Text between patches, as in a mail or a log, is passed over. A damaged patch has its `problem` set.
    `under_message` says that a commit's message may come first, with no mail header to announce it.
    """
    return in_commits(_entries_and_text(Cursor(lines)), under_message=under_message)


def _entries_and_text(cursor: Cursor) -> Iterator[FilePatch | bytes]:
    """Yield each file's patch, and each line of other text between the patches."""
    plain = PlainEntries()
    while cursor.line:
        if not without_colour(cursor.line).startswith(_STARTS):
            line = without_colour(cursor.take())
            notice = plain.notice(line)
            yield from [line] if notice is None else notice
            continue
        cursor.detect_colour_and_crlf()
        first = cursor.take()
        if first.startswith(b"diff --git "):
            yield from _git_entry(first.removeprefix(b"diff --git "), cursor)
        elif first.startswith(_COMBINED):
            yield _combined_entry(first, cursor)
        elif first.startswith(b"--- "):
            yield from plain.with_hunks(first, cursor)
        elif first.startswith(b"Index: "):
            yield from index_entry(first, cursor)
        if cursor.passed_empty_lines:
            yield b""
        cursor.passed_empty_lines = False
    yield from plain.on_one_side()


def _git_entry(both_names: bytes, cursor: Cursor) -> list[FilePatch]:
    """Read the patch below a `diff --git` line. Return an empty list if no patch follows that line."""
    headers: dict[bytes, bytes] = {}
    while (found := _EXTENDED.match(cursor.line)) and found[1] not in headers and b"+++" not in headers:
        headers[found[1]] = cursor.take()[found.end() :]
    if not headers and cursor.line:
        return []  # The line is prose that only mentions a diff.
    if headers.get(b"index", b"").endswith(b" "):  # A terminal has padded the lines.
        both_names, headers = both_names.rstrip(), {key: text.rstrip() for key, text in headers.items()}
    patch = FilePatch(is_copy=b"copy from" in headers, is_rename=b"rename from" in headers)
    _set_paths(patch, both_names, headers)
    _set_ids_and_modes(patch, headers)
    if cursor.line.startswith(b"Binary files "):
        patch.is_binary = True
        cursor.advance()
    elif cursor.line.startswith(b"GIT binary patch"):
        patch.is_binary = True
        cursor.advance()
        try:
            patch.forward = read_payload(cursor)
            patch.backward = read_payload(cursor)
        except UnreadableError as error:
            patch.problem = None if patch.forward else str(error)
    else:
        patch.is_spaced = cursor.line == b"\n" and b"+++" in headers
        read_hunks(patch, cursor)
        if not patch.hunks and not _needs_no_hunk(patch, headers):
            patch.problem = DAMAGED
    return [patch]


def _needs_no_hunk(patch: FilePatch, headers: dict[bytes, bytes]) -> bool:
    """Return whether a patch is complete without hunks, as for an empty file, a rename or a new mode."""
    if patch.old_id or patch.new_id:
        ids = (patch.old_id or EMPTY_BLOB, patch.new_id or EMPTY_BLOB)
        return ids[0] == ids[1] or all(EMPTY_BLOB.startswith(stated) for stated in ids)
    if b"rename to" in headers or b"copy to" in headers:
        return headers.get(b"similarity index", b"100%") == b"100%"
    return b"new mode" in headers


def _set_paths(patch: FilePatch, both_names: bytes, headers: dict[bytes, bytes]) -> None:
    old, new = (name_and_stamp(headers.get(key, b""))[0] for key in (b"---", b"+++"))
    added = b"new file mode" in headers or old == NO_FILE
    deleted = b"deleted file mode" in headers or new == NO_FILE
    if not old or not new or added or deleted:
        old, new = split_names(both_names) or (old, new)
    old, new = without_prefixes(old, new, git=True)
    for verb in (b"rename", b"copy"):
        if verb + b" from" in headers and verb + b" to" in headers:
            old, new = unquoted(headers[verb + b" from"]), unquoted(headers[verb + b" to"])
    patch.old_path = None if added else old
    patch.new_path = None if deleted and not added else new


def _set_ids_and_modes(patch: FilePatch, headers: dict[bytes, bytes]) -> None:
    both = b""
    if index := _INDEX.fullmatch(headers.get(b"index", b"")):
        # Zeros stand for an absent side, and an id longer than SHA-1's can't be checked.
        patch.old_id, patch.new_id = (
            stated.decode() if stated.strip(b"0") and len(stated) <= 40 else None
            for stated in index.groups()[:2]
        )
        both = index[3] or b""
    old = headers.get(b"old mode") or headers.get(b"deleted file mode") or both
    new = headers.get(b"new mode") or headers.get(b"new file mode") or both
    patch.old_mode, patch.new_mode = (mode.strip().decode("latin-1") or None for mode in (old, new))


def _combined_entry(first: bytes, cursor: Cursor) -> FilePatch:
    """Skip one file of a merge's combined diff, and return a patch whose `problem` says why it is useless."""
    path = unquoted(first.split(b" ", 2)[-1])
    while _EXTENDED.match(cursor.line) or cursor.line.startswith((b"@@@", b" ", b"+", b"-", b"mode ")):
        cursor.advance()
    problem = "this is a merge's combined diff, which leaves changes out; take the diff against one parent"
    return FilePatch(path, path, problem=problem)
