"""Words the notes that tell a report's reader what the source files of two sites leave unseen."""

from collections.abc import Iterator

from scraper.changes.gaps import knows_all_files
from scraper.changes.header_folders import headers_of, is_header_folder
from scraper.changes.source_paths import changed_roots, ends_alike
from scraper.sites.site import Site
from scraper.text import some_of

_UNSEEN = (
    "so this report can't see what only the code shows: undocumented, static and private declarations, "
    "macros, and other branches of an #if."
)


def notes_on_listings(old: Site, new: Site) -> Iterator[str]:
    """Yield a note if a site has no listings (pages that show a file's code), or none for a header."""
    without_any, unlisted = [], set[str]()
    for site in (old, new):
        if not site.is_doxygen or not knows_all_files(site):
            continue
        headers = headers_of(site)
        listed = {row.file for row in site.source_files if row.listing}
        if site.symbols and not listed:
            without_any.append(site.name)
        else:
            unlisted.update(
                path for path in headers - listed if not any(ends_alike(path, other) for other in listed)
            )
    if without_any:
        yield f"There are no source listings in {' or '.join(dict.fromkeys(without_any))}, {_UNSEEN}"
    if unlisted:
        yield f"There is no source listing of {some_of(sorted(unlisted), 3)}, {_UNSEEN}"


def notes_on_roots(old: Site, new: Site) -> Iterator[str]:
    """Yield a note if all the files of two folders of headers lie below other leading folders."""
    if is_header_folder(old) and is_header_folder(new) and knows_all_files(old, new):
        roots = changed_roots(*([row.file for row in site.source_files] for site in (old, new)))
        if any(roots):
            yield f"All the sources lay in {roots.old or './'} and lie in {roots.new or './'}."
