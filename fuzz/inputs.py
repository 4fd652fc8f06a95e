"""Telling inputs apart: their wrappings, and which kind of capture each is."""

from harness import SETTINGS, captures, check_proofs, fuzz


def read(data: bytes) -> None:
    check_proofs(captures.read_capture([data], SETTINGS))


if __name__ == "__main__":
    fuzz(read)
