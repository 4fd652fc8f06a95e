"""Blame, file and diff pages as HTML."""

from harness import check_kind, fuzz, html

from scraper.recover.kinds import html_page


def read(data: bytes) -> None:
    check_kind(html_page, data)
    html.read_page(data).regions("file")


if __name__ == "__main__":
    fuzz(read)
