"""Telling inputs apart: their wrappings, and which kind of capture each is."""

from harness import SETTINGS, check_proofs, fuzz, read


def read_input(data: bytes) -> None:
    check_proofs(read.read_capture([data], SETTINGS))


if __name__ == "__main__":
    fuzz(read_input)
