"""Blame, file and diff pages copied as text."""

from harness import captures, check_proofs, fuzz, textpages


def read(data: bytes) -> None:
    captures.diff_in_text(data)
    check_proofs([captures.prove_page(textpages.read_text_page(data))])


if __name__ == "__main__":
    fuzz(read)
