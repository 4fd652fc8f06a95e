"""Makes the short hashes by which the program tells whether an input has changed."""

import hashlib

import msgspec


def digest(*values: object) -> str:
    """Return a short hash of any values that msgpack can encode."""
    return hashlib.sha256(msgspec.msgpack.encode(values)).hexdigest()[:16]
