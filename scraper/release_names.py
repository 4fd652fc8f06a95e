"""Checks the names of releases, sorts them by age, and finds them in text with a template."""

import re
from collections.abc import Collection, Iterable
from enum import IntEnum

LATEST = "latest"
# The result of `fetch --all` gives this as the release's name if it failed before it found any release.
ALL = "all"
DEFAULT_PATTERN = r"v?\d[\w.-]*"
COMMIT_PATTERN = r"[0-9a-f]{7,40}"
PLACEHOLDER = "{release}"

_RESERVED = {LATEST, "partial", "index.json"}
_FOLDER_NAME = re.compile(r"\w[\w.+@~-]{0,99}")
_DOTTED = re.compile(r"v?(\d+)\.\d", re.IGNORECASE)
_UNDOTTED = re.compile(r"(v?)(\d+)([^\W\d_]*)", re.IGNORECASE)
_YEAR = r"(?:199\d|20\d\d)"
_STARTS_WITH_YEAR = re.compile(rf"v?{_YEAR}(?!\d)", re.IGNORECASE)
_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_DATE = re.compile(
    rf"v?(?:{_YEAR}(?:[-_]\d|{_MONTH}{_DAY}|\.{_MONTH}\.{_DAY}(?!\d))"
    rf"|(?:\d\d?[-_]\d\d?[-_]|{_DAY}\.{_MONTH}\.){_YEAR}(?!\d))",
    re.IGNORECASE,
)
# One version beside this many dates is more likely a stray folder than the project's only release.
_MANY_DATES = 5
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
_RELEASE_WORDS = {*_PRERELEASE, "final", "ga", "lts", "release", "stable"}


class Form(IntEnum):
    """A kind of release name, such as a version or a date. Names of a later kind here count as newer."""

    WORDS = 0  # 3rdparty, 2024-roadmap
    NUMBER = 1  # 404 or 2024, unless the number follows on from the project's versions
    ONLY_VERSION = 2  # the only version among many names that are dates
    DATE = 3  # 2024-05-01, 20240501, 2024.05.01
    VERSION = 4  # 3.0, v4
    CALENDAR_VERSION = 5  # 2024.1


def folder_name_problem(name: str) -> str | None:
    """Return the reason why a project or release can't have a folder of this name, or None if it can."""
    if name.lower() in _RESERVED:
        return "that name is reserved"
    if not _FOLDER_NAME.fullmatch(name):
        return "use up to 100 letters, digits and . _ + @ ~ -, starting with a letter or digit"
    return None


def version_order(name: str) -> tuple[list[tuple[int, int, str]], str]:
    """Return a key that sorts versions as 1.9 < 1.10-rc1 < 1.10 < 1.10.1, with or without a leading v."""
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
    """Return whether most of these names are commit ids, and not versions or dates such as 20240131."""
    ids = [name for name in names if re.fullmatch(COMMIT_PATTERN, name)]
    return 2 * len(ids) > len(names) and not all(name.isdecimal() for name in ids)


def in_release_order(names: Iterable[str], beside: Iterable[str] = ()) -> list[str]:
    """Return release names sorted oldest first: by their kind, such as version or date, and then by number.

    `beside` holds the project's other names, which help to decide the kind (`Form`) of each. Commit ids say
    nothing about age, so they keep the order in which they are given.
    """
    names = list(names)
    if are_commit_ids(names):
        return names
    forms = forms_of({*names, *beside})

    def spelled_out(name: str) -> str:
        return re.sub(r"^(v?\d{4})(\d\d)(\d\d)", r"\1-\2-\3-", name) if forms[name] is Form.DATE else name

    return sorted(names, key=lambda name: (forms[name], version_order(spelled_out(name)), name))


def forms_of(names: Collection[str]) -> dict[str, Form]:
    """Return the kind, such as version or date, of each of a project's release names.

    One name's kind may depend on the other names.
    """
    forms = {name: _form_alone(name) for name in names}
    if Form.CALENDAR_VERSION in forms.values():  # After 2024.9.1, the name 2024.10.15 is no date.
        dotted = [name for name in names if _DOTTED.match(name) and _STARTS_WITH_YEAR.match(name)]
        forms |= dict.fromkeys(dotted, Form.CALENDAR_VERSION)
    for name in _numbers_that_are_versions(forms):
        forms[name] = Form.VERSION
    versions = [name for name in forms if forms[name] >= Form.VERSION]
    if Form.CALENDAR_VERSION in forms.values():  # After 2024.1, the name 2025 is a calendar version too.
        forms |= dict.fromkeys(filter(_STARTS_WITH_YEAR.match, versions), Form.CALENDAR_VERSION)
    if len(versions) == 1 and list(forms.values()).count(Form.DATE) >= _MANY_DATES:
        forms[versions[0]] = Form.ONLY_VERSION
    return forms


def has_unknown_word(name: str) -> bool:
    """Return whether a name ends in a word that releases don't use, as `3rdparty` and `4.0-roadmap` do."""
    word = re.search(r"[^\W\d_]{2,}$", name)
    return word is not None and word[0].lower() not in _RELEASE_WORDS


def _form_alone(name: str) -> Form:
    if _DATE.match(name):
        return Form.DATE
    if _DOTTED.match(name):
        return Form.CALENDAR_VERSION if _STARTS_WITH_YEAR.match(name) else Form.VERSION
    return Form.NUMBER if _UNDOTTED.match(name) and not has_unknown_word(name) else Form.WORDS


def _numbers_that_are_versions(forms: dict[str, Form]) -> list[str]:
    """Find the names without a dot that continue the versions: after 2.5 may come 3, 3rc1, 10 or v40."""
    bare = [found for name in forms if forms[name] is Form.NUMBER and (found := _UNDOTTED.match(name))]
    majors = [
        int(found[1]) for name in forms if forms[name] >= Form.VERSION and (found := _DOTTED.match(name))
    ]
    if majors:
        bare = [found for found in bare if found[1] or found[3].lower() in ("", *_PRERELEASE)]
    elif any(found[1] or int(found[2]) < 100 for found in bare):  # The project counts 1, 2, 3.
        majors = [int(found[2]) for found in bare if found[1] or not _STARTS_WITH_YEAR.match(found.string)]
    limit = 2 * max(majors) + 10 if majors else -1
    return [found.string for found in bare if found[1] or int(found[2]) <= limit]


def names_release(stated: str, release: str) -> bool:
    """Return whether the version that a page states, such as `Widget v1.02.0`, agrees with a release's name.

    They also count as agreeing if either of them has no number.
    """

    def numbers(version: str) -> list[int]:
        return [int(number) for number in re.sub(r"(\.0+)+$", "", version).split(".")]

    ours, theirs = (re.findall(r"[0-9]{1,9}(?:\.[0-9]{1,9}){0,9}", text) for text in (release, stated))
    return not ours or not theirs or numbers(ours[0]) in map(numbers, theirs)


def template_pattern(template: str, pattern: str) -> re.Pattern[str]:
    """Compile a template such as `v{release}`. The group `release` captures a name that matches `pattern`."""
    first, *others = map(re.escape, template.split(PLACEHOLDER))
    return re.compile(f"{first}(?P<release>{pattern}){'(?P=release)'.join(others)}")
