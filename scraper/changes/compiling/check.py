"""Compiles the uses of the old side's API against both sides, and corrects a report by the result."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor

from scraper.changes.compiling.headers import Headers
from scraper.changes.compiling.trials import Trials
from scraper.changes.compiling.use import Use
from scraper.changes.compiling.uses import UseWriter
from scraper.changes.compiling.verdicts import USE_FAILS, Result, Verdicts, short_error
from scraper.changes.generators import Regeneration
from scraper.changes.public_files import PublicFiles
from scraper.changes.records import Change, Compiled, Report
from scraper.changes.relevance import Relevance
from scraper.changes.rules.sides import Sides
from scraper.changes.rules.table import RULES
from scraper.changes.source_files import HEADER_MOVED, HEADER_REMOVED
from scraper.compiler.messages import Error
from scraper.compiler.program import Compiler, threads_for
from scraper.cxx.words import looks_like_macro
from scraper.model.links import site_of
from scraper.model.members import Symbol
from scraper.sites.derive.workers import core_count
from scraper.sites.site import Site
from scraper.text import counted, some_of

_MOST_TRACED = 3  # Finding the use behind an error takes a dozen runs of the compiler.
_MOST_TRIED_ALONE = 12  # So many headers that newly fail are also compiled by themselves.


def check_with_compiler(
    report: Report,
    old: Site,
    new: Site,
    public: PublicFiles,
    relevance: Relevance,
    flags: Sequence[str],
    scratch: str,
    jobs: int | None,
) -> None:
    """Correct a report's changes by what a compiler says, and record in it how much of the API that covers.

    Raises `UsageError` if there is no compiler.
    """
    compiled = report.summary.compiled = Compiled("", 0, 0, [], {})
    regeneration = Regeneration(old, new)
    for folder in sorted(old.declared_by_folder.keys() & new.declared_by_folder.keys()) or [""]:
        sides = Sides(old, new, regeneration, folder)
        compiler = Compiler(is_c=sides.old.is_c and sides.new.is_c, flags=flags)
        before, after = (
            Headers(
                site,
                folder,
                scopes,
                [row.file for row in site.source_files if row.file in public],
                compiler,
                scratch,
            )
            for site, scopes in ((old, sides.old), (new, sides.new))
        )
        changes = [change for change in report.changes if site_of(change.page or "") == folder]
        verdicts = Verdicts(changes, sides.old, RULES)
        check = _Check(sides, before, after, relevance.is_named_by_callers)
        with threads_for([compiler], jobs or core_count()) as threads:
            before.settle(threads)
            settled = threads.submit(after.settle_after, before, before.names.keys() & _unresolved(new))
            uses = check.old_uses(verdicts.may_confirm_a_break, threads)
            settled.result()
            results = check.results(uses, threads)
        report.changes += verdicts.apply(results)
        report.changes += check.header_changes(changes, new)
        compiled.compiler = " ".join([compiler.name, *before.standard])
        compiled.declarations += check.declarations
        compiled.checked += check.checked
        compiled.absent = sorted({*compiled.absent, *before.absent, *after.absent})
        compiled.errors |= {
            path: short_error(error) for side in (after, before) for path, error in side.errors.items()
        }
    report.summary.notes += _notes(compiled)


def _unresolved(site: Site) -> set[str]:
    return {row.include for row in site.includes if not row.target}


class _Check:
    """The check of one site. Afterwards, `checked` of its public `declarations` had a use that counts."""

    def __init__(
        self, sides: Sides, before: Headers, after: Headers, is_public: Callable[[Symbol], bool]
    ) -> None:
        self._sides, self._before, self._after = sides, before, after
        self._old_trials, self._new_trials = Trials(before), Trials(after)
        self._writer = UseWriter(sides.old, sides.new, is_public)
        self.declarations = self.checked = 0

    def old_uses(self, may_confirm_a_break: Callable[[Use], bool], threads: Executor) -> dict[int, Use]:
        """Return the uses that compile on the old side, each under a number.

        A use of a header with errors can do no more than confirm a break, so only such uses of it are tried.
        """
        before = self._before
        symbols = list(filter(self._writer.is_for_callers, self._sides.old.symbols))
        self.declarations = len(symbols)
        opened = [s for s in symbols if s.file in before.sound or s.file in before.flawed]
        written = (use for symbol in opened for use in self._writer.uses_of(symbol))
        uses = dict(enumerate(u for u in written if u.user.file in before.sound or may_confirm_a_break(u)))
        counted_ones = self._compiled(
            uses, self._old_trials, lambda use: use.user.file in before.sound, threads
        )[1]
        return {number: use for number, use in uses.items() if number in counted_ones}

    def results(self, uses: dict[int, Use], threads: Executor) -> list[Result]:
        """Compile these uses against the new side, and return those whose fate there could be told."""
        failed, passed = self._compiled(uses, self._new_trials, self._is_sound_now, threads)
        sound = {number: uses[number] for number in sorted(passed) if self._is_sound_now(uses[number])}
        traced, are_all_traced = self._traced_failures(sound)
        # Any of the uses may be behind an error that was not traced, so none of them counts as compiling.
        failed, passed = failed | traced, passed if are_all_traced else set()
        # If a failing use is set aside, the symbol's other uses must not lower its verdict.
        doubtful = {id(uses[n].symbol) for n in failed if self._may_lack_include(uses[n])}
        passed = {number for number in passed if id(uses[number].symbol) not in doubtful}
        tried = (self._result(use, failed.get(n)) for n, use in uses.items() if n in failed or n in passed)
        results = list(filter(None, tried))
        self.checked = len({id(result.use.user) for result in results})
        return results

    def _traced_failures(self, uses: dict[int, Use]) -> tuple[dict[int, Error], bool]:
        """Find the uses behind the new errors for which the compiler names none.

        Return those errors by use, and whether a use was found for each. GCC names none for the body of a
        template's virtual function.
        """
        fresh = self._new_trials.untraced - self._old_trials.untraced
        # Such an error may only explain that of a use which failed, and then these uses don't bring it.
        messages = sorted(fresh & self._new_trials.untraced_with(uses)) if fresh else []
        causes = {message: self._new_trials.cause_of(message, uses) for message in messages[:_MOST_TRACED]}
        failures = {
            number: Error("", message, number)
            for message, number in causes.items()
            if number is not None and not self._old_trials.untraced_with({number: uses[number]})
        }
        return failures, all(causes.get(message) is not None for message in messages)

    def _result(self, use: Use, error: Error | None) -> Result | None:
        """Return what a use shows by its error on the new side, or by having none. It may show nothing."""
        # A declaration behind an option may be compiled only because another header sets that option.
        is_sure = use.user.file in self._before.sound and use.symbol.declaration.is_usual
        is_sure &= self._is_sound_now(use)
        if error is None:
            return Result(use, self._text(use), None, is_sure=True) if is_sure else None
        if self._may_lack_include(use):
            return None
        is_sure &= not use.only_confirms and (error.is_in_piece or not use.is_guessed)
        is_sure &= not self._may_have_moved_out(use)
        return Result(use, self._text(use), short_error(error.message), is_sure)

    def _may_have_moved_out(self, use: Use) -> bool:
        """Tell whether a name that a use needs is gone, and may now be in a newly absent header."""
        keys = map(self._sides.old.key, {use.symbol.name, *use.needs})
        is_any_gone = any(key not in self._sides.new.named for key in keys)
        return is_any_gone and bool(self._after.absent - self._before.absent)

    def _compiled(
        self, uses: dict[int, Use], trials: Trials, is_sound: Callable[[Use], bool], threads: Executor
    ) -> tuple[dict[int, Error], set[int]]:
        sound = {number: use for number, use in uses.items() if is_sound(use)}
        others = {number: use for number, use in uses.items() if number not in sound}
        meanwhile = threads.submit(trials.failures, others, is_sound=False)
        (failed, passed), (errors, good) = trials.failures(sound, is_sound=True), meanwhile.result()
        return failed | errors, passed | good

    def _new_files(self, use: Use) -> Iterator[str]:
        """Yield the headers of the new side that have taken the place of those which a use needs."""
        sides = self._sides
        yield from filter(None, [sides.files.new_path(use.user.file)])
        for name in (use.symbol.name, *use.needs):
            namesakes = sides.new.named.get(sides.old.key(name), ())
            paths = [symbol.file for symbol in namesakes if symbol.file and symbol.declaration.is_usual]
            yield from paths[:1] if not any(path in self._after.sound for path in paths) else ()

    def _is_sound_now(self, use: Use) -> bool:
        return bool(self._after.sound) and all(path in self._after.sound for path in self._new_files(use))

    def _may_lack_include(self, use: Use) -> bool:
        """Tell whether a use may fail on the new side only because a newly needed header is absent."""
        new_path = self._sides.files.new_path(use.user.file)
        if new_path and new_path not in self._after.flawed and new_path not in self._after.sound:
            return new_path not in self._after.public or bool(self._after.absent)
        old = self._before.absent_for(use.user.file or "")
        return any(self._after.absent_for(path) - old for path in self._new_files(use))

    def _text(self, use: Use) -> str:
        """Return a use as a file of its own."""
        named = (self._sides.old.type_named(self._sides.old.key(name)) for name in sorted(use.needs))
        files = [use.user.file, *(symbol.file for symbol in named if symbol)]
        return f"{self._includes(filter(None, files))}\n{use.code.replace('@', '')}"

    def _includes(self, old_paths: Iterable[str]) -> str:
        """Return the includes that bring these headers. Some work only as a part of another."""
        before = self._before
        wanted: list[str] = []
        for path in old_paths:
            if not any(before.brings(other, path) for other in wanted):
                wanted.append(before.sound.get(path) or before.flawed.get(path, path))
        return "\n".join(f"#include <{before.name_of(path)}>" for path in dict.fromkeys(wanted))

    def header_changes(self, changes: list[Change], new: Site) -> Iterator[Change]:
        """Confirm the headers that went or moved, and yield a change for each that no longer compiles."""
        before, after, files = self._before, self._after, self._sides.files
        for change in changes:
            if change.rule in (HEADER_REMOVED.id, HEADER_MOVED.id) and change.file in before.sound:
                name = before.name_of(change.name)
                if error := after.error_of_include(name):
                    lines = [*self._includes([change.name]).split("\n"), f"#include <{name}>"]
                    change.use = "\n".join(dict.fromkeys(lines))
                    change.error, change.evidence = short_error(error), "compiler"
        pages = {row.file: row.home for row in new.source_files}
        suspects = [(files.old_path(path), path) for path in after.errors if path in after.public]
        fresh = [
            (old, path)
            for old, path in suspects
            if old in before.sound and old and not after.absent_for(path) - before.absent_for(old)
        ]
        for old, path in fresh[:_MOST_TRIED_ALONE]:
            error = after.error_by_itself(path)
            if error and not self._names_unknown_macro(error) and before.error_by_itself(old) is None:
                fields = {
                    "file": path,
                    "page": pages[path],
                    "use": self._includes([old]),
                    "error": short_error(error),
                }
                yield USE_FAILS.change(
                    "page", path, detail="it no longer compiles", evidence="compiler", **fields
                )

    def _names_unknown_macro(self, error: str) -> bool:
        """Tell whether an error is about a macro that neither side defines. The library's build may."""
        names = filter(looks_like_macro, re.findall(r"'(\w++)'", error))
        return any(name not in self._sides.old.named and name not in self._sides.new.named for name in names)


def _notes(compiled: Compiled) -> Iterator[str]:
    declarations = counted(compiled.declarations, "public declaration")
    yield f"The compiler checked {compiled.checked:,} of {declarations}, with {compiled.compiler}."
    if compiled.absent:
        yield f"Empty headers stood in for {some_of(compiled.absent, 5)}. Add their folders with -I."
    if compiled.errors:
        path, error = min(compiled.errors.items())
        headers = counted(len(compiled.errors), "header")
        yield f"{headers} did not compile with the others, such as {path}: {error}"
