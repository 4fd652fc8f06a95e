"""Pages through the readers of members and changes: `python fuzz/declarations.py CORPUS -max_total_time=600`.

Seed CORPUS with small pages of a Doxygen site. A find belongs in tests/api/test_odd_input.py.
"""

import sys

import atheris
import msgspec

with atheris.instrument_imports(include=["scraper"]):
    from scraper.analysis.changes.declarations import differences, parse
    from scraper.analysis.changes.pagedelta import page_delta
    from scraper.analysis.changes.symbols import member_changes
    from scraper.doxygen.api.pages import read_page
    from scraper.doxygen.api.site import collect

NAMES = ("classa_1_1_b.html", "d1/d2a/a_8h.html", "group__a.html")


def read(data: bytes) -> None:
    """Nothing may raise, and nothing differs from itself."""
    name = NAMES[len(data) % len(NAMES)]
    cut = data[: len(data) // 2] + data[len(data) // 2 + 7 :]
    old, new = (collect(filter(None, [read_page(name, page)])) for page in (data, cut))
    msgspec.json.encode([old, new])
    for loosely in (False, True):
        for member in old[0]:
            declaration = parse(member, loosely=loosely)
            assert not list(differences(declaration, declaration, member.kind))
        list(member_changes(old[0], new[0], lambda page, answer=loosely: answer))
        page_delta(data, cut, len(data) % 5 == 0, loosely)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
