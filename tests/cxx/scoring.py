"""This module pairs our rows with libclang's declarations, and counts those that are left over."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.support.clang import last_part, plain_name

FAMILIES = {"struct": "class", "union": "class", "interface": "class"}


@dataclass
class Score:
    """The result of comparing rows with clang's declarations.

    `missed` describes declarations without a row, and `extra` rows without a declaration. `misplaced`
    describes pairs that differ only in file or line, which count against both precision and recall.
    `set_aside` counts what was not scored, by the reason.
    """

    agreed: int = 0
    missed: list = field(default_factory=list)
    extra: list = field(default_factory=list)
    misplaced: list = field(default_factory=list)
    set_aside: Counter = field(default_factory=Counter)

    def __add__(self, other):
        return Score(*(value + getattr(other, name) for name, value in vars(self).items()))

    @property
    def precision(self):
        return self.agreed / max(1, self.agreed + len(self.extra) + len(self.misplaced))

    @property
    def recall(self):
        return self.agreed / max(1, self.agreed + len(self.missed) + len(self.misplaced))

    @property
    def disagreements(self):
        return [f"{how} {what}" for how in ("missed", "extra", "misplaced") for what in getattr(self, how)]

    def __str__(self):
        aside = ", ".join(f"{count} {reason}" for reason, count in sorted(self.set_aside.items()))
        return (
            f"precision {self.precision:.2%}, recall {self.recall:.2%}; {self.agreed} agree, "
            f"{len(self.missed)} missed, {len(self.extra)} extra, {len(self.misplaced)} misplaced; "
            f"set aside: {aside or 'nothing'}"
        )


def key_of(row):
    """Return the name, family of kinds and access of a row, in the form that clang's declarations have."""
    name = plain_name(row.name)
    if row.kind in ("friend", "using"):
        name = f"{plain_name(row.scope)}::{last_part(row.own_name)}".removeprefix("::")
    return name, FAMILIES.get(row.kind, row.kind), "public" if row.kind == "friend" else row.access


def score(rows, answer, listed=None):
    """Compare our rows with clang's `Answer`. If `listed` is given, only those headers are compared."""
    result = Score()
    ours = defaultdict(list)
    for row in rows:
        if key_of(row)[2] != "private":
            ours[key_of(row)].append(row)

    def take(declaration, fits):
        """Remove and return the first row that has this declaration's key and `fits` it."""
        candidates = ours[declaration.name, declaration.kind, declaration.access]
        at = next((at for at, row in enumerate(candidates) if fits(row, declaration)), None)
        return None if at is None else candidates.pop(at)

    def is_at_its_place(row, declaration):
        places = declaration.places
        return row.kind == "namespace" or any(
            f == row.file and a <= (row.line or 0) <= b for f, a, b in places
        )

    def is_on_another_branch(row, declaration):
        # Two branches of an #if may repeat a declaration, and its one row may be on either.
        in_file = any(file == row.file for file, _, _ in declaration.places)
        return row.kind != "define" and in_file and _is_skipped(row, answer)

    def is_scored(row, _=None):
        return not _reason_to_set_aside(row, answer, listed)

    theirs = [d for d in answer.declarations if listed is None or any(p[0] in listed for p in d.places)]
    for doubtful in (each for each in theirs if each.doubt):
        take(doubtful, is_at_its_place)
        result.set_aside[doubtful.doubt] += 1
    left = theirs = [each for each in theirs if not each.doubt]
    for fits in (is_at_its_place, is_on_another_branch):
        left = [declaration for declaration in left if not take(declaration, fits)]
    result.agreed = len(theirs) - len(left)
    for declaration in sorted(left, key=lambda each: each.places):
        file, line, _ = declaration.places[0]
        described = f"{declaration.name} {declaration.access} {declaration.kind} {file}:{line}"
        if row := take(declaration, is_scored):
            result.misplaced.append(f"{described}, not {row.file}:{row.line}")
        elif listed is not None and declaration.macro_file and declaration.macro_file not in listed:
            result.set_aside["made by a macro whose header has no listing"] += 1
        else:
            result.missed.append(described)

    for row in sorted(
        (row for same in ours.values() for row in same), key=lambda r: (r.file or "", r.line or 0)
    ):
        reason = _reason_to_set_aside(row, answer, listed)
        if row.kind == "namespace":
            # A namespace has no file, so it goes with what it holds.
            held = [r for r in rows if r.kind != "namespace" and r.name.startswith(f"{row.name}::")]
            reason = "namespaces of such rows" if held and not any(map(is_scored, held)) else None
        if reason:
            result.set_aside[reason] += 1
        else:
            result.extra.append(f"{row.name} {row.access} {row.kind} {row.file}:{row.line}")
    return result


def _is_skipped(row, answer):
    return any(first <= (row.line or 0) <= last for first, last in answer.skipped.get(row.file, ()))


def _reason_to_set_aside(row, answer, listed):
    """Return why clang can't say whether this row is right, or None if it can."""
    if listed is not None and row.file and row.file not in listed:
        return "in files without a listing or an installed header"
    if row.file in answer.errors:
        return "in headers that clang can't compile"
    if _is_skipped(row, answer):
        return "in skipped text"
    if any(f"{plain_name(row.scope)}::".startswith(f"{name}::") for name in answer.private):
        return "inside private types"
    return None
