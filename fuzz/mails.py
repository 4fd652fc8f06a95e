"""Mails and mailboxes, in their MIME encodings."""

from harness import check_kind, fuzz

from scraper.recover.kinds import mail


def read(data: bytes) -> None:
    check_kind(mail, data)


if __name__ == "__main__":
    fuzz(read)
