"""The version of this package, and a digest of its code."""

import hashlib
import os
from functools import cache
from pathlib import Path

VERSION = "0.7.0"
USER_AGENT = f"gitiles-scraper/{VERSION}"


@cache
def code_digest() -> str:
    """Return a digest of this package's code. Unlike the version, it changes with each edit of a checkout."""
    files = sorted(
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.dirname(__file__))
        for name in names
        if name.endswith((".py", ".html", ".css", ".js"))
    )
    return hashlib.sha256(
        b"\0".join([VERSION.encode(), *(Path(file).read_bytes() for file in files)])
    ).hexdigest()
