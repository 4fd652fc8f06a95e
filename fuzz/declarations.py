"""Signatures through their parser and the rules: `python fuzz/declarations.py CORPUS -max_total_time=600`.

Seed CORPUS with files of two signatures, a line each. A find belongs in tests/cxx/test_signatures.py.
"""

import atheris

with atheris.instrument_imports(include=["scraper"]):
    from tests.changes.rules.odd_symbols import KINDS, compare_signatures

from harness import fuzz


def read(data: bytes) -> None:
    old, _, new = data.decode(errors="replace").partition("\n")
    compare_signatures(KINDS[len(old) % len(KINDS)], old, KINDS[len(new) % len(KINDS)], new)


if __name__ == "__main__":
    fuzz(read)
