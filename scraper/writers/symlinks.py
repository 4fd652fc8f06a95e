"""Which symlinks may be created: those that can't lead out of their release."""

from collections.abc import Iterable

from scraper.gitobjects import SYMLINK, blob_id
from scraper.records import FileRecord

_MOST_HOPS = 40
_LONGEST_TARGET = 1000


def creatable_links(records: Iterable[FileRecord]) -> dict[str, str]:
    """The target of each such link, by its path. The others are only rows in the manifest."""
    links = [record for record in records if record.mode == SYMLINK]
    # Case is folded since the disk may fold it, and then `A/..` goes wherever the link `a` leads.
    targets: dict[str, list[str]] = {}
    for link in links:
        targets.setdefault(link.path.casefold(), []).append(link.target or "")
    return {
        link.path: link.target
        for link in links
        if link.target
        and "\0" not in link.target
        and len(link.target.encode()) <= _LONGEST_TARGET
        and blob_id(link.target.encode()) == link.blob
        and _stays_inside(link.path, link.target, targets)
    }


def _stays_inside(path: str, target: str, targets: dict[str, list[str]]) -> bool:
    """Follow the target as the kernel would, through the release's other links."""
    here = path.split("/")[:-1]
    ahead: list[str] = []
    for _ in range(_MOST_HOPS):
        if target.startswith("/"):
            return False
        ahead += reversed(target.split("/"))
        while ahead:
            name = ahead.pop()
            if name == "..":
                if not here:
                    return False
                here.pop()
            elif name not in ("", "."):
                if found := targets.get("/".join([*here, name]).casefold()):
                    if len(set(found)) > 1:
                        return False
                    target = found[0]
                    break
                here.append(name)
        else:
            return True
    return False
