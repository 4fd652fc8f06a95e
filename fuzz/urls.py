"""Gitiles' addresses."""

from harness import addresses, fuzz


def read(data: bytes) -> None:
    address = addresses.read_address(data.decode(errors="surrogateescape"))
    place = address.place({"refs/heads/a/b", "refs/tags/a.b"})
    assert place.revision in address.target and address.target.rstrip("/").endswith(place.path or "")


if __name__ == "__main__":
    fuzz(read)
