"""Two versions of a folder of headers through the reader and the rules.

Seed CORPUS with small headers. `@@` parts the old text from the new, and `%%` one file from the next. A find
belongs in tests/cxx/test_reader.py.
"""

import atheris
from harness import fuzz

with atheris.instrument_imports(include=["scraper"]):
    from tests.changes.rules.odd_symbols import compare_headers


def read(data: bytes) -> None:
    old, _, new = data.partition(b"@@")
    compare_headers(old, new or old[: len(old) // 2] + old[len(old) // 2 + 3 :])


if __name__ == "__main__":
    fuzz(read)
