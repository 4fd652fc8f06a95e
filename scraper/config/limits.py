"""How much a source or a capture may hold. Apart from the other settings, since pure readers need it."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(gt=0)]


class Limits(Struct, frozen=True):
    file_size: Count = 512 * 2**20
    file_count: Count = 1_000_000
    unpacked_size: Count = 32 * 2**30
