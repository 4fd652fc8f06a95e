"""What is left to say about a patch whose base is nowhere: its known lines, or why there are none."""

from scraper.formats.patches.filepatch import FilePatch
from scraper.recover.apply import NO_PAYLOAD
from scraper.recover.found import Found, Missed


def known_lines(patch: FilePatch) -> bytes:
    """The lines of the new side that the hunks show, with a marker line for each gap."""
    pieces: list[bytes] = []
    done = 0
    for hunk in patch.hunks:
        if hunk.new_start > done:
            pieces.append(b"[... lines %d to %d are not known ...]\n" % (done + 1, hunk.new_start))
        lines = hunk.new
        del lines[len(lines) - hunk.guessed :]
        pieces += lines
        done = hunk.new_start + len(lines)
    if not pieces or pieces[-1].endswith(b"\n"):
        pieces.append(b"[... any lines from %d on are not known ...]\n" % (done + 1))
    return b"".join(pieces)


def without_base(patch: FilePatch) -> Found | Missed:
    if patch.is_binary and patch.forward is None:
        wanted = f"; it is blob {patch.new_id}" if patch.new_id else ""
        return Missed(patch.new_path, patch.problem or NO_PAYLOAD + wanted, patch.new_id)
    if patch.problem:
        reason = patch.problem
    elif patch.old_path is None or (patch.forward and not patch.forward.is_delta):
        reason = f"the diff is damaged or too large: what it holds is not blob {patch.new_id}"
    elif patch.old_id:
        reason = f"needs blob {patch.old_id} of {patch.old_path} as its base, and none at hand fits"
    else:
        reason = f"needs {patch.old_path or 'the file'} as its base, and none at hand fits"
    if not patch.hunks:
        return Missed(patch.new_path, reason, patch.new_id)
    content = known_lines(patch)
    return Found(path=patch.new_path, content=content, proof="partial", stated=patch.new_id, note=reason)
