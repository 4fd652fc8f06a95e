"""Blame, file and diff pages copied as text."""

from harness import check_kind, fuzz

from scraper.recover.kinds import text_diff_page, text_page


def read(data: bytes) -> None:
    check_kind(text_diff_page, data)
    check_kind(text_page, data)


if __name__ == "__main__":
    fuzz(read)
