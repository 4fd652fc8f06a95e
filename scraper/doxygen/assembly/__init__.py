"""Builds a site's datasets from its parsed pages: its members, source files, includes and pages.

`facts.py` reduces each page, or each file of a folder of headers, to the data that is needed. Start with
`assemble` in `datasets.py`, which joins that data. What a file declares comes from its code. The pages'
tables (`tables.py`) add descriptions, and stand in for the files whose code the site does not show
(`symbols.py`).
"""

from scraper.doxygen.assembly.datasets import Datasets, assemble
from scraper.doxygen.assembly.facts import PageFacts, facts_of, facts_of_source

__all__ = ["Datasets", "PageFacts", "assemble", "facts_of", "facts_of_source"]
