"""Builds a site's datasets from its parsed pages: its members, source files, includes and pages.

`facts_of` in `facts.py` reduces each page to the data that is needed. Start with `assemble` in `datasets.py`,
which joins that data. It takes the members from the pages' tables of members (`tables.py`), and corrects them
from the pages that show source code (`completion.py`).
"""

from scraper.doxygen.assembly.datasets import Datasets, assemble
from scraper.doxygen.assembly.facts import PageFacts, facts_of

__all__ = ["Datasets", "PageFacts", "assemble", "facts_of"]
