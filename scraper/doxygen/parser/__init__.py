"""Parses Doxygen's HTML into the records of `model.pages`, so that no later step sees HTML.

Start with `read_page` in `page.py`. `subject.py` reads a page's title and `contents.py` its main part, in
which `summaries.py` reads the tables and `details.py` each member's documentation. `blocks.py` and
`inline.py` turn descriptions into Markdown. Where the argument `whole` is false, parts such as function
bodies are skipped: see `read_page`.
"""

from scraper.doxygen.parser.inferred_names import inferred_name
from scraper.doxygen.parser.page import markup_to_read, read_markup, read_page

__all__ = ["inferred_name", "markup_to_read", "read_markup", "read_page"]
