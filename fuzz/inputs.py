"""Telling inputs apart: wrappings, bare files, web archives and the replies in them."""

from harness import LIMITS, check_proofs, fuzz, streams, warc


def read(data: bytes) -> None:
    check_proofs(warc.read_input(streams.Stream([data]), LIMITS, None))


if __name__ == "__main__":
    fuzz(read)
