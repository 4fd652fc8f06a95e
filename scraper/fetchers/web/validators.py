"""Defines `Validators`, with which a request asks a server whether a file has changed."""

import re

from msgspec import Struct

from scraper.fetchers.http.reply import Reply, seconds_of

_FIT_FOR_HEADER = re.compile(r"[!-~][ -~]{0,300}")


class Validators(Struct, frozen=True, array_like=True):
    """A reply's `ETag` and `Last-Modified`, each of which may be empty."""

    tag: str = ""
    modified: str = ""

    @staticmethod
    def of(reply: Reply) -> "Validators":
        """Return those of a reply. A server that gives the present as the time of change tells nothing."""
        tag, modified = (reply.headers.get(name, "") for name in ("etag", "last-modified"))
        modified = "" if modified == reply.headers.get("date") else modified
        return Validators(*(value if _FIT_FOR_HEADER.fullmatch(value) else "" for value in (tag, modified)))

    @property
    def conditions(self) -> dict[str, str]:
        """Return the headers that ask for the file only if it has changed."""
        if self.tag:
            return {"If-None-Match": self.tag}
        return {"If-Modified-Since": self.modified} if self.modified else {}

    @property
    def seconds(self) -> float | None:
        """Return the time of change in seconds since 1970, or None if it is not known."""
        return seconds_of(self.modified)
