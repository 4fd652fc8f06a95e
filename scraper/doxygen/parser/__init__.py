"""The one reader of Doxygen's HTML. It gives the records of `model.pages`, so nothing after it sees HTML.

Start at `read_page` in `page.py`.
"""

from scraper.doxygen.parser.inferred_names import inferred_name
from scraper.doxygen.parser.page import markup_to_read, read_markup, read_page

__all__ = ["inferred_name", "markup_to_read", "read_markup", "read_page"]
