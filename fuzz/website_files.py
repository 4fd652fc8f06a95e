"""The links in a website's files, and what hosts do to them. Seed CORPUS with small pages and scripts."""

import atheris

with atheris.instrument_imports(include=["scraper"]):
    from scraper.doxygen.noise import hosts
    from scraper.doxygen.site_links import reachable
    from scraper.formats.web_links import is_server_listing

from harness import fuzz

NAMES = ("index.html", "d1/d2a/classa.html", "doxygen.css", "navtreedata.js", "search/searchdata.js", "a.svg")
MAIN_PAGE = "".join(f'<a href="{name}"></a>' for name in NAMES).encode()


def read(data: bytes) -> None:
    assert reachable(NAMES, lambda path: data + MAIN_PAGE if path == NAMES[0] else data) <= set(NAMES)
    is_server_listing(data)
    hosts.has_host_links(hosts.without_host_additions(data))
    hosts.with_own_links(NAMES[1], data, lambda path: path if len(path) % 2 else None)
    hosts.name_with_case_of_title("classa", data)


if __name__ == "__main__":
    fuzz(read)
