"""The one reader of Doxygen's HTML. It gives the records of `model.pages`, so nothing after it sees HTML."""

from scraper.doxygen.parser.excerpt import read_excerpt
from scraper.doxygen.parser.inferred_names import inferred_name
from scraper.doxygen.parser.page import essential_markup, read_markup, read_page

__all__ = ["essential_markup", "inferred_name", "read_excerpt", "read_markup", "read_page"]
