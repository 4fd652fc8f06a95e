"""Release names: which are allowed, how they sort, and how a template finds them."""

import re
from collections.abc import Collection, Iterable

LATEST = "latest"
# What stands for the release in the result of an `--all` that failed before it knew any.
ALL = "all"
DEFAULT_PATTERN = r"v?\d[\w.-]*"
COMMIT_PATTERN = r"[0-9a-f]{7,40}"
PLACEHOLDER = "{release}"

_RESERVED = {LATEST, "partial", "index.json"}
_FOLDER_NAME = re.compile(r"\w[\w.+@~-]{0,99}")
_DOTTED = re.compile(r"v?(\d+)\.\d", re.IGNORECASE)
_UNDOTTED = re.compile(r"(\d+)([^\W\d_]*)")
_PRERELEASE = {
    "dev": 0,
    "snapshot": 0,
    "a": 1,
    "alpha": 1,
    "b": 2,
    "beta": 2,
    "pre": 3,
    "preview": 3,
    "rc": 3,
}


def folder_name_problem(name: str) -> str | None:
    """Why a project or release can't have a folder of this name, or None if it can."""
    if name.lower() in _RESERVED:
        return "that name is reserved"
    if not _FOLDER_NAME.fullmatch(name):
        return "use up to 100 letters, digits and . _ + @ ~ -, starting with a letter or digit"
    return None


def version_order(name: str) -> tuple[list[tuple[int, int, str]], str]:
    """Sort key: 1.9 < 1.10-rc1 < 1.10 < 1.10.1, with or without a leading v."""
    parts = []
    for word in re.findall(r"\d+|[^\W\d_]+", re.sub(r"^v(?=\d)", "", name.lower())):
        if word.isdecimal():
            parts.append((3, int(word), ""))
        elif word in _PRERELEASE and not (len(word) == 1 and name.lower().endswith(word)):
            parts.append((0, _PRERELEASE[word], ""))
        else:
            parts.append((2, 0, word))
    return [*parts, (1, 0, "")], name


def are_commit_ids(names: Collection[str]) -> bool:
    """Whether these releases are named by commit ids, and not by versions or by dates such as 20240131."""
    ids = [name for name in names if re.fullmatch(COMMIT_PATTERN, name)]
    return 2 * len(ids) > len(names) and not all(name.isdecimal() for name in ids)


def in_release_order(names: Iterable[str]) -> list[str]:
    """Oldest first. Commit ids say nothing of their age, so they keep the order that they are given in.

    Beside dotted versions, a name such as `404` or `3rdparty` is no later version, and comes first.
    """
    names = list(names)
    if are_commit_ids(names):
        return names
    highest = max((int(found[1]) for found in map(_DOTTED.match, names) if found), default=None)

    def is_version(name: str) -> bool:
        found = _UNDOTTED.match(name)
        if highest is None or found is None or _DOTTED.match(name):
            return True
        # After 2.5 may come 3, 3rc1, 10 or a year.
        number, word = int(found[1]), found[2].lower()
        return word in ("", *_PRERELEASE) and (number <= 2 * highest + 10 or number >= 1990)

    return sorted(names, key=lambda name: (is_version(name), version_order(name)))


def names_release(stated: str, release: str) -> bool:
    """Whether a version as a page states it, such as `Widget v1.02.0`, is this release's."""

    def numbers(version: str) -> list[int]:
        return [int(number) for number in re.sub(r"(\.0+)+$", "", version).split(".")]

    ours, theirs = (re.findall(r"[0-9]{1,9}(?:\.[0-9]{1,9}){0,9}", text) for text in (release, stated))
    return not ours or not theirs or numbers(ours[0]) in map(numbers, theirs)


def template_pattern(template: str, pattern: str) -> re.Pattern[str]:
    """A regular expression for the template, with the release's name as the group `release`."""
    first, *others = map(re.escape, template.split(PLACEHOLDER))
    return re.compile(f"{first}(?P<release>{pattern}){'(?P=release)'.join(others)}")
