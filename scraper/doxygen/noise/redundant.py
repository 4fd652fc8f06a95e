"""Recognises the files that only repeat what others hold, such as the search index and the navigation tree.

Both the name and the content must fit, so an author's file of the same name is kept.
"""

import re

_CHECKSUM = re.compile(rb"[0-9a-f]{32}\s?")
_SEARCH_FILE = re.compile(r"(?:^|/)search/(?:[a-z]++_[0-9a-f]++\.[\w.-]++|searchdata\.js)$")
_SEARCH_CONTENT = (b"var searchData=", b"var indexSectionsWithContent", b"searchResults")
_TREE_FILE = re.compile(r"navtree(?:data|index\d++)\.js")
_TREE_BRANCH = re.compile(rb'var (\w++) =\s++\[\s++\[ "')
_NOT_ALPHANUMERIC = re.compile(rb"[^A-Za-z0-9]++")


def redundancy_rule(path: str, content: bytes) -> str | None:
    """Return the noise rule that leaves this file out as redundant, or None.

    A checksum file is left out only if it belongs to a graph, which `placement.py` checks.
    """
    name = path.rpartition("/")[2]
    if name.endswith(".md5"):
        return "checksum-files" if _CHECKSUM.fullmatch(content) else None
    if "search/" in path and _SEARCH_FILE.search(path):
        return "search-index" if any(mark in content for mark in _SEARCH_CONTENT) else None
    if name.endswith(".js"):
        is_tree = _TREE_FILE.fullmatch(name) and b"var NAVTREE" in content
        return "navigation-index" if is_tree or _is_branch(name, content) else None
    if name.startswith("doxygen_crawl.") and b"<title>Validator / crawler helper</title>" in content:
        return "navigation-index"
    return None


def _is_branch(name: str, content: bytes) -> bool:
    """Tell whether a script is a branch of the navigation tree: one list, in a variable named after it."""
    found = _TREE_BRANCH.match(content)
    if not found or (not content.rstrip().endswith(b"]\n];") and not content.rstrip().endswith(b"]\r\n];")):
        return False
    return _NOT_ALPHANUMERIC.sub(b"", found[1]) == _NOT_ALPHANUMERIC.sub(b"", name[:-3].encode())
