"""From pages to datasets: `facts_of` for each page by itself, then one light pass of `assemble` over all."""

from scraper.doxygen.assembly.datasets import Datasets, assemble
from scraper.doxygen.assembly.facts import PageFacts, facts_of

__all__ = ["Datasets", "PageFacts", "assemble", "facts_of"]
