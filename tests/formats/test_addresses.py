"""Where a Gitiles address's repository, revision and path end."""

import pytest

from scraper.formats.addresses import read_address

REFS = {"HEAD", "refs/heads/main", "refs/heads/branches/v1.0", "refs/heads/x/y", "refs/tags/x"}


@pytest.mark.parametrize(
    ("rest", "refs", "place"),
    [
        ("+/main", REFS, ("main", None, None)),
        ("+/main/", REFS, ("main", None, "")),
        ("%2B/main/a%20b/c+d.txt?autodive=0#12", REFS, ("main", None, "a b/c+d.txt")),
        ("+/main/a..b", REFS, ("main", None, "a..b")),
        ("+/branches/v1.0/a/b", REFS, ("branches/v1.0", None, "a/b")),
        ("+/refs/heads/branches/v1.0~2/a", REFS, ("refs/heads/branches/v1.0~2", None, "a")),
        ("+/x/y/z", REFS, ("x", None, "y/z")),
        ("+/branches/v1.0%5E%21/a", REFS, ("branches/v1.0", "branches/v1.0^", "a")),
        ("+/branches/v1.0..refs/heads/x/y/a", REFS, ("refs/heads/x/y", "branches/v1.0", "a")),
        ("+archive/branches/v1.0.tar.gz", REFS, ("branches/v1.0", None, "")),
        ("+/0123abc/a/b", REFS, ("0123abc", None, "a/b")),
        ("+/refs/heads/main/a", (), ("refs/heads/main", None, "a")),
        ("+/refs/changes/01/101/2/a", (), ("refs/changes/01/101/2", None, "a")),
        ("+/refs/tags/v1.0..refs/tags/v1.1/a", (), ("refs/tags/v1.1", "refs/tags/v1.0", "a")),
        ("+/topic/one^!/a", (), ("topic/one", "topic/one^", "a")),
    ],
)
def test_the_place_that_an_address_names(rest, refs, place):
    address = read_address(f"https://gitiles.example/plugins/gitiles/ml/armnn/{rest}")
    assert address.repository == "https://gitiles.example/plugins/gitiles/ml/armnn"
    assert address.place(refs) == place
