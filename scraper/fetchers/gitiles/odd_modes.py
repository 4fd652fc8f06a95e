"""Works out the details of a git tree that Gitiles hides, so that a listing can be checked by its hash.

Gitiles shows the old modes `040000` and `100664` as the usual ones, and leaves empty folders out of a
recursive listing. Both change the tree's id. The "odd modes" of a tree give the true mode of each such path.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, combinations, islice

from scraper.fetchers.faults import UnprovableError
from scraper.fetchers.source import Folder
from scraper.gitobjects import FILE, FOLDER, Entry, tree_id

_OLD_MODES = {FOLDER: "040000", FILE: "100664"}
# The search for a folder's modes ends when it has hashed this many entries, after about a second.
_MOST_ENTRIES_HASHED = 500_000
# At most this many folders are read in search of odd modes, since each costs a request.
_MOST_ODD_FOLDERS = 1000


def modes_that_fit(entries: list[Entry], tree: str) -> dict[str, str] | None:
    """Work out which entries of a folder git stores with a legacy mode, such as `100664`, that Gitiles hides.

    Returns those modes, by name, with which the entries hash to the id `tree`. The result is empty if the
    entries match as they are, and None if the search finds no match.
    """
    choices = islice(_choices(entries), 4 + _MOST_ENTRIES_HASHED // (len(entries) + 10))
    candidates = ({entry.path: _OLD_MODES[entry.mode] for entry in odd} for odd in choices)
    return next((modes for modes in candidates if tree_id(entries, modes) == tree), None)


def _choices(entries: list[Entry]) -> Iterator[tuple[Entry, ...]]:
    """Yield guesses at which entries of a folder have a legacy git mode such as `100664`, likeliest first.

    The order is: no entry, all folders, all files, both, and then ever larger subsets.
    """
    folders, files = (tuple(entry for entry in entries if entry.mode == mode) for mode in _OLD_MODES)
    both = folders + files
    return chain(
        [(), folders, files, both], *(combinations(both, size) for size in range(1, min(len(both), 16)))
    )


def odd_modes_below(files: list[Entry], tree: str, read: Callable[[str], Folder | None]) -> dict[str, str]:
    """Return the empty folders and legacy git modes, by path, that Gitiles' recursive listing hides.

    `read` returns the folder at a path. It is called only for folders whose listed files don't hash to their
    id.
    """
    modes: dict[str, str] = {}
    waiting = [("", tree, files)]
    for _ in range(_MOST_ODD_FOLDERS):
        if not waiting:
            return modes
        prefix, tree, files = waiting.pop()
        folder = read(prefix.rstrip("/"))
        if folder is None or folder.id != tree:
            return {}
        modes |= {prefix + name: mode for name, mode in folder.odd_modes.items()}
        by_folder = defaultdict(list)
        for file in files:
            name, _, rest = file.path.partition("/")
            by_folder[name].append(file._replace(path=rest))
        for name, mode, inner in folder.entries.values():
            if mode == FOLDER and not by_folder[name]:
                modes.setdefault(prefix + name, FOLDER)
            if mode == FOLDER and tree_id(by_folder[name]) != inner:
                waiting.append((f"{prefix}{name}/", inner, by_folder[name]))
    raise UnprovableError(f"over {_MOST_ODD_FOLDERS:,} folders are empty or have odd modes; use a git source")
