import hashlib
from functools import cache
from pathlib import Path

VERSION = "0.3.0"
USER_AGENT = f"gitiles-scraper/{VERSION}"


@cache
def code_digest() -> str:
    """What a kept result must have been made by. A checkout changes without getting a new version."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"\0".join([VERSION.encode(), *(file.read_bytes() for file in files)])).hexdigest()
