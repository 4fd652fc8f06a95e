"""The one reader of Doxygen's HTML. It gives the records of `model.pages`, so nothing after it sees HTML."""

from scraper.doxygen.parser.excerpt import read_excerpt
from scraper.doxygen.parser.inferred_names import inferred_name
from scraper.doxygen.parser.page import read_page

__all__ = ["inferred_name", "read_excerpt", "read_page"]
