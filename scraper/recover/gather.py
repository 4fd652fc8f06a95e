"""Collect what the inputs hold, within the limits."""

import logging
from collections.abc import Iterable

from scraper.config.limits import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.recover.candidates import Collected
from scraper.recover.findings import Blamed, Finding, Found, Listed, Missed
from scraper.recover.patchqueue import PatchQueue

log = logging.getLogger(__name__)


def gather(
    name: str, findings: Iterable[Finding], collected: Collected, patches: PatchQueue, limits: Limits
) -> None:
    """Take in one input. If it turns out unreadable, that is noted, and what it gave until then is kept."""
    log.debug("reading %s", name)
    files, rows, size_before = 0, 0, collected.size
    try:
        for finding in findings:
            rows += isinstance(finding, Listed)
            files += not isinstance(finding, Listed)
            if max(files, rows) > limits.file_count:
                raise LimitError("the number of its files", "file_count", limits.file_count)
            match finding:
                case Found():
                    patches.offer(collected.add(name, finding))
                case FilePatch():
                    patches.take(name, finding)
                case Missed():
                    collected.missed.append((name, finding))
                case Listed():
                    collected.listed.append((name, finding))
                case Blamed():
                    collected.blamed.append(finding)
            if collected.size - size_before > limits.unpacked_size:
                raise LimitError("what it gives", "unpacked_size", limits.unpacked_size)
    except (UnreadableError, LimitError) as error:
        collected.skip(name, None, "unusable", str(error))
