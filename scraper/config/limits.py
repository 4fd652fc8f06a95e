"""Defines the size limits for downloads and input files.

They are apart from the other settings so that the parsers, which import no I/O, can use them.
"""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(gt=0)]


class Limits(Struct, frozen=True):
    """The key `limits`: the most bytes in one file, files in one release, and bytes once all is unpacked."""

    file_size: Count = 512 * 2**20
    file_count: Count = 1_000_000
    unpacked_size: Count = 32 * 2**30
    # A crawl may find this many pages that are many links away from the main page. More mean endless links.
    distant_pages: Count = 1000
