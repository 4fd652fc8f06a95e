"""Compiles the client against both versions of the library, and ties each new error to its change."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from scraper.changes.client.places import Noticed
from scraper.changes.client.units import Client, LibraryInclude, Unit
from scraper.changes.compiling.headers import workspace_of
from scraper.changes.compiling.verdicts import USE_FAILS, USES_SURVIVE, set_rule, short_error
from scraper.changes.records import Change, Place
from scraper.changes.rule import LEVELS_WORST_FIRST
from scraper.changes.rules import enums, functions, specifiers, whole_classes
from scraper.changes.source_files import HEADER_GONE
from scraper.compiler.build_database import BuildDatabase
from scraper.compiler.messages import Diagnostic
from scraper.compiler.program import Compiler, threads_for
from scraper.compiler.workspace import FileRun
from scraper.cxx.qualified_names import bare_name, split_scope
from scraper.sites.client_code import RealPath, plain_include
from scraper.sites.derive.workers import core_count
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site
from scraper.text import counted, some_of

# Under these rules, code that still compiles may behave otherwise or fail to link.
_SILENT = {
    rule.id
    for rule in (
        *(enums.VALUE_RENUMBERED, enums.VALUES_SHIFTED, enums.SENTINEL_CHANGED, functions.NOEXCEPT_REMOVED),
        *(functions.PARAMETERS_REORDERED, whole_classes.FIELDS_REORDERED, specifiers.LINKAGE_LOST),
    )
}


class _Outcome(NamedTuple):
    """The errors that only the new version gives a unit. If there is a `doubt`, they can only confirm.

    `unknown_words` are those that the library's headers fail on, for want of other headers. `unseen` are the
    headers whose code one of the versions does not show.
    """

    errors: list[tuple[Place, Diagnostic]]
    doubt: str | None
    unknown_words: set[str]
    unseen: set[str]

    def settles(self, change: Change) -> bool:
        """Tell whether the lack of an error shows that a change leaves the unit compiling."""
        if self.doubt or change.file in self.unseen:
            return False
        return self.unknown_words.isdisjoint(_words(f"{change.old} {change.new}"))


class ClientCheck:
    """Has a compiler decide which of `changes` break the client. `flags` are added to the client's own.

    After `corrected`, `unexplained` has a change for each error that none of the others accounts for.
    """

    def __init__(
        self,
        client: Client,
        old: Site,
        new: Site,
        changes: list[Change],
        flags: Sequence[str],
        opener: SiteOpener,
    ) -> None:
        self.unexplained: list[Change] = []
        self._client, self._changes, self._flags, self._jobs = client, changes, tuple(flags), opener.jobs
        self._compiler = cache(lambda is_c, flags: Compiler(is_c=is_c, flags=flags))
        self._database = BuildDatabase(client.code.given)
        self._before = workspace_of(old, client.folder, client.sides.old, str(opener.scratch))
        self._after = workspace_of(new, client.folder, client.sides.new, str(opener.scratch))
        self._unseen = client.old_headers.paths - self._before.paths
        self._unseen |= client.new_headers.paths - self._after.paths
        self._outcomes: dict[RealPath, _Outcome] = {}
        self._names: set[str] = set()
        self._absent: set[str] = set()
        self._lay_out_names()

    def _lay_out_names(self) -> None:
        """Make the client's includes lead to each version's headers, and never to a copy on this machine."""
        client = self._client
        had = {row.include for row in client.old_headers.includes if row.target}
        lacking = {row.include for row in client.new_headers.includes if not row.target}
        for name in had & lacking:
            self._after.stand_in_for(name, hides_others=True)
        includes = {include.name: include for unit in client.units for include in unit.includes}
        for name, include in includes.items():
            self._before.add_name(name, include.header, is_first=include.is_sure)
            if name in lacking and include.is_sure:  # The library still has it, though the site does not.
                self._after.stand_in_for(name, hides_others=True)
            else:
                self._after.add_name(name, self._new_header(include), is_first=include.is_sure)

    def _new_header(self, include: LibraryInclude) -> str | None:
        """Return the header that an include names in the new version, or None if it names none."""
        now = self._client.sides.files.new_path(include.header)
        if not any(c.rule in HEADER_GONE and c.name == include.header for c in self._changes):
            return now
        # A header that moved is still found if only the folder on the include path has another name.
        root = include.header.removesuffix(include.name)
        is_found = now and now.endswith(f"/{include.name}") and not now.startswith(root)
        return now if is_found else None

    def corrected(self, noticed: list[Noticed]) -> list[Noticed]:
        """Compile the units that may use the library, and return what each notices according to that."""
        units = [each.unit for each in noticed if each.unit.includes or each.changes]
        compilers = [self._compiler_for(unit) for unit in units]
        with threads_for(compilers, self._jobs or core_count()) as threads:
            outcomes = threads.map(self._compile, units, compilers)
            self._outcomes = {unit.path: outcome for unit, outcome in zip(units, outcomes, strict=True)}
        compiled = [each for each in noticed if each.unit.path in self._outcomes]
        failing = [self._failures(each) for each in compiled]
        failed = {id(change) for failures in failing for change, _ in failures}
        unsettled = {
            id(change)
            for each in compiled
            for change, _ in each.changes
            if not self._outcomes[each.unit.path].settles(change)
        }
        for change in self._changes:
            if id(change) not in failed | unsettled and not _SILENT.isdisjoint(change.rules):
                _mark_as_compiling(change)
        result = []
        for (unit, changes), failures in zip(compiled, failing, strict=True):
            settles = self._outcomes[unit.path].settles
            kept = [
                (c, at) for c, at in changes if not settles(c) or _outlasts_compiling(c, failed | unsettled)
            ]
            result.append(Noticed(unit, [*kept, *failures]))
        return result

    def _compiler_for(self, unit: Unit) -> Compiler:
        """Return the compiler with a unit's flags: its build's, and those that find its own headers."""
        code, recorded = self._client.code, self._database.flags_for(unit.path)
        is_c = unit.path.suffix == ".c" or (
            unit.path.suffix == ".h"
            and self._client.sides.old.is_c
            and all(path.suffix in (".c", ".h") for path in code.files)
        )
        folders = {
            str(found).removesuffix(plain_include(include.name)) or "/"
            for path in unit.files
            for include in code.files[path].includes
            if not code.beside(path, include)
            for found in code.included_by(path, include)
            if found in unit.files
        }
        own = [flag for folder in sorted(folders) for flag in ("-idirafter", folder)]
        flags = [f for f in (*self._flags, *recorded) if not f.startswith("-std=") or ("++" in f) != is_c]
        return self._compiler(is_c, (*flags, *own))

    def _compile(self, unit: Unit, compiler: Compiler) -> _Outcome:
        self._names.add(compiler.name)
        tried = []
        for standard in compiler.standards:
            tried.append((self._before.compile_file(compiler, unit.path, standard), standard))
            if not tried[-1][0].errors:
                break
        was, standard = min(tried, key=lambda each: len(each[0].errors))
        now = self._after.compile_file(compiler, unit.path, standard)
        # A site may lack a dependency or a generated header. Its own errors then say nothing of the client.
        self._absent.update(was.stand_ins, now.stand_ins)
        lacks_headers = bool(was.stand_ins or now.stand_ins)
        of_site = [e for e in (*was.errors, *now.errors) if lacks_headers and self._is_only_of_site(e)]
        was, now = (run._replace(errors=[e for e in run.errors if e not in of_site]) for run in (was, now))
        known = {self._place_of(error, unit) for error in was.errors}
        errors = [(self._place_of(error, unit), error) for error in now.errors]
        return _Outcome(
            [(place, error) for place, error in errors if place not in known],
            self._doubt(was, now),
            set().union(*(_quoted_words(error.message) for error in of_site)),
            self._unseen,
        )

    def _is_only_of_site(self, error: Diagnostic) -> bool:
        """Tell whether an error arises in a header of the site just by including it."""
        files = [RealPath(file) for file, _ in error.places]
        return any(not file.is_absolute() for file in files) and self._client.code.files.keys().isdisjoint(
            files
        )

    def _doubt(self, was: FileRun, now: FileRun) -> str | None:
        """Say why compiling a unit does not settle what breaks it, or return None if it does."""
        if not (was.is_whole and now.is_whole):
            return "a header reads other files, or the compiler needs too much time or memory"
        if was.errors:
            lacking = f" (an empty header stood in for {min(was.stand_ins)})" if was.stand_ins else ""
            return f"it fails with the old version too: {short_error(was.errors[0].message)}{lacking}"
        has_headers = was.headers and (now.headers or now.errors)
        if not has_headers or not self._client.copies.isdisjoint(was.others | now.others):
            return "it does not get the library's headers from the site"
        if now.errors and (lacking_now := now.stand_ins - was.stand_ins):
            return f"the new version needs {min(lacking_now)}, which was not found"
        return None

    def _place_of(self, error: Diagnostic, unit: Unit) -> Place:
        """Return the line of the user's code that has an error or leads to it."""
        files = self._client.code.files
        places = ((RealPath(file), line) for file, line in (*error.places, *error.includers))
        path, line = next((place for place in places if place[0] in files), (unit.path, 1))
        return Place(files[path].shown, line)

    def _failures(self, noticed: Noticed) -> list[tuple[Change, set[Place]]]:
        """Mark the change behind each of a unit's new errors as breaking, and return it with the place."""
        outcome, failures = self._outcomes[noticed.unit.path], []
        for place, error in outcome.errors:
            change = self._cause_of(place, error, noticed)
            if outcome.doubt and not (change and (change.level == "breaking" or change.rule in HEADER_GONE)):
                continue
            if change is None:
                same = (each for each in self.unexplained if each.error == short_error(error.message))
                if (change := next(same, None)) is None:
                    detail = "it no longer compiles, and no one change explains that"
                    self.unexplained.append(change := USE_FAILS.change("page", place.file, detail=detail))
            elif change.level != "breaking":
                set_rule(change, USE_FAILS)
            change.evidence, change.error = "compiler", change.error or short_error(error.message)
            failures.append((change, {place}))
        return failures

    def _cause_of(self, place: Place, error: Diagnostic, noticed: Noticed) -> Change | None:
        """Return the change that an error most likely comes from, by the names and lines that it cites."""
        quoted, first = _quoted_words(error.message + error.notes), _words(error.message)
        places = {id(change): at for change, at in noticed.changes}

        def signs(change: Change) -> tuple[int, ...]:
            word = bare_name(change.name).lstrip("~") if change.is_to_symbol else ""
            is_here = place in places.get(id(change), ())
            is_cited = change.change != "removed" and (change.file, change.line) in error.places
            is_named = word in quoted or (
                change.rule in HEADER_GONE and change.name.rpartition("/")[2] in error.message
            )
            has_scope = bare_name(split_scope(change.name)[0]) in quoted
            strength = 2 * is_here + 2 * is_cited + is_named + (word in first) + has_scope
            is_unsafe, is_reached = change.level != "safe", id(change) in places
            is_likely = (is_reached and is_unsafe) or is_cited or (is_named and (is_here or is_unsafe))
            worst = -LEVELS_WORST_FIRST.index(change.level)
            return is_likely, strength + 2 * is_unsafe + is_reached, worst, is_here

        relevant = (change for change in self._changes if change.is_to_symbol or change.level != "safe")
        likely = sorted(((signs(change), change) for change in relevant), key=lambda pair: pair[0])
        likely = [pair for pair in likely if pair[0][0]]
        # A change that the unit reaches, and that nothing else points to, counts only if it is the only one.
        is_clear = likely and (likely[-1][0][1] > 3 or len(likely) == 1)
        return likely[-1][1] if is_clear else None

    def notes(self) -> Iterator[str]:
        """Say how many units the compiler settled, and why it did not settle the others."""
        doubts = {path: outcome.doubt for path, outcome in self._outcomes.items() if outcome.doubt}
        files = counted(len(self._outcomes), "file")
        names = f", with {', '.join(sorted(self._names))}" * bool(self._names)
        flags = f" and the flags of {self._database.name}" * bool(self._database.name and self._names)
        settled = len(self._outcomes) - len(doubts)
        yield f"The compiler settled {settled:,} of {files} using the library{names}{flags}."
        if absent := sorted(self._absent):
            yield f"Empty headers stood in for {some_of(absent, 5)}. Add their folders with -I."
        for path, doubt in list(doubts.items())[:3]:
            yield f"The rules' verdicts stand for {self._client.code.files[path].shown}, since {doubt}."


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w++", text))


def _quoted_words(message: str) -> set[str]:
    return _words(" ".join(re.findall(r"'(.*?)'", message)))


def _mark_as_compiling(change: Change) -> None:
    """Record that a compiler found no error from a change. That proves nothing about linking or arguments."""
    if {specifiers.LINKAGE_LOST.id, functions.PARAMETERS_REORDERED.id}.isdisjoint(change.rules):
        change.evidence = "compiler"
        if change.level == "breaking":
            set_rule(change, USES_SURVIVE)


def _outlasts_compiling(change: Change, open_ones: set[int]) -> bool:
    """Tell whether a change matters at a place that compiles. `open_ones` fail elsewhere, or may."""
    return change.level == "safe" or (id(change) not in open_ones and not _SILENT.isdisjoint(change.rules))
