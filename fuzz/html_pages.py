"""Blame, file and diff pages as HTML."""

from harness import captures, check_proofs, fuzz, pages


def read(data: bytes) -> None:
    check_proofs(captures.read_html(data) or ())
    pages.page_regions(data, "file")


if __name__ == "__main__":
    fuzz(read)
