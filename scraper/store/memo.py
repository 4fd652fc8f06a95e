"""Answers that are kept between runs, to spare a quiet night's requests.

A question must name every object id that its answer depends on, so that the answer can never change.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from scraper.store import disk

_MOST_ANSWERS = 5000

Answer = dict[str, str]


class Memo:
    """It starts empty if its file is damaged or absent. With no file, it is not kept."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._has_changed = False

    @cached_property
    def _answers(self) -> dict[str, Answer]:
        with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            content = self._file.read_bytes() if self._file else b""
            crc, answers = msgspec.json.decode(content, type=tuple[int, dict[str, Answer]])
            if crc == _crc(answers):
                return answers
        return {}

    def get(self, question: str) -> Answer | None:
        return self._answers.get(question)

    def put(self, question: str, answer: Answer) -> None:
        self._has_changed |= self._answers.pop(question, None) != answer
        self._answers[question] = answer

    def recall(self, question: str, ask: Callable[[str], Answer], commit: str) -> Answer:
        """The answer that is known, or else `ask(commit)`."""
        known = self.get(question)
        answer = ask(commit) if known is None else known
        self.put(question, answer)
        return answer

    def save(self) -> None:
        if self._file and self._has_changed:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            answers = dict(list(self._answers.items())[-_MOST_ANSWERS:])
            disk.replace_file(self._file, msgspec.json.encode([_crc(answers), answers]))


def _crc(answers: dict[str, Answer]) -> int:
    return zlib.crc32(msgspec.json.encode(answers))
