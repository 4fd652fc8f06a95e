"""Builds a site's datasets from its parsed pages: its members, source files, includes and pages.

`facts_of` in `facts.py` takes what is needed from each page by itself. Start with `assemble` in
`datasets.py`, which joins those facts. It takes the members from the summary tables (`tables.py`), and
corrects them from the source listings (`completion.py`).
"""

from scraper.doxygen.assembly.datasets import Datasets, assemble
from scraper.doxygen.assembly.facts import PageFacts, facts_of

__all__ = ["Datasets", "PageFacts", "assemble", "facts_of"]
