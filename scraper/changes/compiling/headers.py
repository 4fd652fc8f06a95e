"""Makes as many of one side's headers compile together as can be."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from functools import cached_property

from scraper.compiler.messages import Error, is_about_absent_file
from scraper.compiler.program import Compiler
from scraper.compiler.workspace import Run, Workspace
from scraper.cxx.includes import IncludeNames
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.words import looks_like_macro
from scraper.model.links import site_of
from scraper.model.sourcefiles import Include, is_c_family, is_translation_unit
from scraper.sites.derive.workers import InlineExecutor
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site

_MOST_ROUNDS = 12


class Headers:
    """The headers of the site in one `folder`, of which `public` are those that callers may include.

    After `settle`, `sound` has each header that compiles without an error together with the others, and
    `flawed` has each that is opened when all are included. Both give the header that has to be included for
    it. `errors` has the first error of each header that has one, and `absent` the includes that nothing could
    be found for.
    """

    def __init__(
        self,
        site: Site,
        folder: str,
        scopes: Scopes,
        public: Collection[str],
        compiler: Compiler,
        scratch: str,
    ) -> None:
        self._compiler = compiler
        self._workspace = workspace_of(site, folder, scopes, scratch)
        paths = self._workspace.paths
        self._includes = [row for row in site.includes if site_of(row.page) == folder and row.file in paths]
        self.names = {row.include: row.target for row in reversed(self._includes) if row.target}
        self.name_of = IncludeNames(self._includes).name_of
        self.public = sorted(paths.intersection(public))
        self._graph = IncludeGraph(self._includes, dict.fromkeys(paths))
        self.standard: Sequence[str] = ()
        self.sound: dict[str, str] = {}
        self.flawed: dict[str, str] = {}
        self.errors: dict[str, str] = {}
        self.absent: set[str] = set()
        self._first_errors: set[Error] = set()
        self._standing_in: set[str] = set()
        self._absent_for: dict[str, set[str]] = {}
        self._includers: dict[bool, list[str]] = {True: [], False: []}

    def settle(self, threads: Executor) -> None:
        """Choose the best standard, stand in for absent includes, and set bad headers aside."""
        everything, standards = self._first_headers(self.public), self._compiler.standards
        run = self._try(everything, standards[0])
        self._set_aside(*self._best_way(run, standards, threads))

    def settle_after(self, old: "Headers", hidden: Iterable[str]) -> None:
        """Do as `settle`, but begin with the way that was best for the old version.

        `hidden` are names that the old version's headers had. A copy on this machine must not take their
        place.
        """
        for name in hidden:
            self._workspace.stand_in_for(name, hides_others=True)
            self._standing_in.add(name)
        everything = self._first_headers(self.public)
        run = self._try(everything, old.standard)
        if run.errors and (everything, set(run.errors)) == (old._includers[False], old._first_errors):
            self.errors = {path: error for path, error in old.errors.items() if path in self._workspace.paths}
            self._set_aside(run, everything, old.standard)
        else:  # A new version may need a newer standard.
            standards = [
                old.standard,
                *(other for other in self._compiler.standards if other != old.standard),
            ]
            self._set_aside(*self._best_way(run, standards, InlineExecutor()))

    def _best_way(
        self, run: Run, standards: Sequence[Sequence[str]], executor: Executor
    ) -> tuple[Run, list[str], Sequence[str]]:
        """Return the run, the order of includes and the standard with which the fewest headers have errors.

        `run` is the result of the usual order and the first standard.
        """
        everything = self._first_headers(self.public)
        # Some headers work only after the library's main one, which includes the most others.
        counts = Counter(row.file for row in self._includes if row.target and row.file in self.public)
        with_main = list(dict.fromkeys([*(path for path, _ in counts.most_common(1)), *everything]))
        ways = [(with_main, standards[0])] * (with_main != everything)
        ways += ((everything, standard) for standard in standards[1:])
        ways = ways if run.errors else []
        tried = zip(executor.map(lambda way: self._try(*way), ways), ways, strict=True)
        run, way = min([(run, (everything, standards[0])), *tried], key=lambda each: _bad_files(each[0]))
        return run, *way

    def _set_aside(self, run: Run, everything: list[str], standard: Sequence[str]) -> None:
        """Drop headers from `everything`, whose result is `run`, until the others compile together."""
        self.flawed, self._includers[False], self.standard = run.entries, everything, standard
        self._first_errors = set(run.errors)
        chosen = everything
        for _ in range(_MOST_ROUNDS):
            if not run.errors and run.stopped_in is None:
                self.sound, self._includers[True] = run.entries, chosen
                return
            self._note_errors(run, chosen)
            spoilt = {*self.errors, *(user for path in self.errors for user in self._dependants(path, run))}
            kept = [path for path in everything if path not in spoilt]
            uncovered = self._first_headers([path for path in self.public if path not in spoilt])
            chosen = list(dict.fromkeys([*kept, *uncovered]))
            run = self._try(chosen, self.standard)

    def _try(self, paths: list[str], standard: Sequence[str]) -> Run:
        """Compile these headers, and once more if that stops at an include that has no stand-in yet."""
        workspace, code = self._workspace, self._workspace.including(paths)
        run = workspace.compile(self._compiler, code, standard)
        if not any(is_about_absent_file(error.message) for error in run.errors):
            return run
        absent = set(workspace.stand_in_for_absent(self._compiler, code, standard))
        self._standing_in.update(absent)
        self.absent.update(absent & {row.include for row in self._includes})
        return workspace.compile(self._compiler, code, standard)

    def _note_errors(self, run: Run, chosen: list[str]) -> None:
        if run.stopped_in is not None:
            self.errors.setdefault(
                run.stopped_in or chosen[-1], "it reads other files, or needs too much time or memory"
            )
        for error in run.errors:
            self.errors.setdefault(error.file if error.file in run.entries else chosen[-1], error.message)

    def _dependants(self, path: str, run: Run) -> list[str]:
        """Return the headers that bring a bad one with them. One that `#if` turns off does not count."""
        entry = run.entries.get(path)
        if entry == path:
            return []
        return [*self._graph.dependants(path), *filter(None, [entry])]

    def _first_headers(self, paths: list[str]) -> list[str]:
        """Return the headers from which all these are included. Many work only as a part of another."""
        among = set(paths)
        included = {row.target for row in self._includes if row.file in among and row.target != row.file}
        chosen = sorted(among - included, key=lambda path: (-len(self._graph.dependencies(path)), path))
        reached = {*chosen, *(other for path in chosen for other in self._graph.dependencies(path))}
        for path in paths:  # Those that are left include each other.
            if path not in reached:
                chosen.append(path)
                reached.update(self._graph.dependencies(path))
        return chosen

    def absent_for(self, path: str) -> set[str]:
        """Return a header's includes, at any depth, for which an empty header stands in."""
        if path not in self._absent_for:
            files = self._graph.brought_by(path)
            self._absent_for[path] = {row.include for row in self._without_target if row.file in files}
        return self._absent_for[path]

    @cached_property
    def _without_target(self) -> list[Include]:
        return [row for row in self._includes if not row.target and row.include in self._standing_in]

    def brings(self, includer: str, path: str) -> bool:
        """Tell whether a header is this one, or includes it at some depth."""
        return path in self._graph.brought_by(includer)

    def error_of_include(self, name: str) -> str | None:
        """Return the error that including a name gives, if no header of the site can be meant by it."""
        is_there = name in self.names or any(
            f"/{path}".endswith(f"/{name}") and self.name_of(path) == name for path in self._workspace.paths
        )
        code = f"#include <{name}>\n"
        errors = [] if is_there else self._workspace.compile(self._compiler, code, self.standard).errors
        return errors[0].message if errors and is_about_absent_file(errors[0].message) else None

    def error_by_itself(self, path: str) -> str | None:
        """Return the first error of a header that is included alone, or None if none is known."""
        errors = self._try([path], self.standard).errors
        return errors[0].message if errors else None

    def followed_by(self, code: str, *, is_sound: bool) -> Run:
        """Compile some code after the sound headers, or after all."""
        start = self._workspace.including(self._includers[is_sound])
        return self._workspace.compile(self._compiler, start + code, self.standard)


def workspace_of(site: Site, folder: str, scopes: Scopes, scratch: str) -> Workspace:
    """Lay out the headers of the site in `folder` for a compiler, in a new folder below `scratch`."""
    rows = [row for row in site.source_files if site_of(row.home) == folder and row.listing and row.code]
    headers = (row for row in rows if is_c_family(row.file) and not is_translation_unit(row.file))
    texts = {row.file: site.read_code(row) for row in headers}
    includes = [row for row in site.includes if site_of(row.page) == folder and row.file in texts]
    return Workspace(scratch, texts, includes, _undefined_macros(scopes))


def _undefined_macros(scopes: Scopes) -> str:
    """Return empty definitions for the macros that mark declarations, and that the site lacks."""
    definitions = {}
    for symbol in scopes.symbols:
        for name, *call in symbol.declaration.macros:
            is_wrapper = call == ["(", "type", ")"]
            if looks_like_macro(name) and name not in scopes.named and not name.startswith("__"):
                definitions[name] = "(...) __VA_ARGS__" if is_wrapper else "(...)" * bool(call)
    return "".join(
        f"#ifndef {name}\n#define {name}{rest}\n#endif\n" for name, rest in sorted(definitions.items())
    )


def _bad_files(run: Run) -> int:
    return len({error.file for error in run.errors})
