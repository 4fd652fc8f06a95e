"""Tells from a declaration's attributes and macros whether it is deprecated, and with what message."""

import re
from collections import defaultdict
from collections.abc import Iterable

from scraper.cxx.declared import Macro
from scraper.cxx.tokens import words_in

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STRINGS = re.compile(rf"(?:{_STRING}\s*+)++")
_ONE_STRING = re.compile(_STRING)
_ESCAPE = re.compile(r"\\(.)")
_ATTRIBUTE_OPENING = re.compile(r"\[\[|__attribute|__declspec")
_DEPRECATED = re.compile(rf"\b_*+deprecated_*+\b\s*+(\(\s*+(?:{_STRING}\s*+)++)?")
_ABOUT_WARNINGS = re.compile(
    r"(?:^|_)(?:NO|NOT|ALLOW|IGNORE|DISABLE|ENABLE|SUPP?RESS|SILENCE|RESTORE|BEGIN|START|END|PUSH|POP|WARNINGS)"
    r"(?:_|$)"
)


class Deprecations:
    """Knows which macros of a site mark a declaration as deprecated."""

    def __init__(self, macros: Iterable[Macro]) -> None:
        self._messages: dict[str, str] = {}
        self._pragmas: set[str] = set()
        users = defaultdict(list)
        for name, _, replacement in macros:
            if "pragma" in replacement.lower():
                self._pragmas.add(name)
            elif (message := _attribute_message(replacement)) is not None:
                self._messages[name] = self._messages.get(name) or message
            elif ";" not in replacement:
                for word in words_in(_ONE_STRING.sub("", replacement)):
                    users[word].append((name, replacement))
        waiting = [*self._messages, *filter(self._has_deprecating_name, users)]
        while waiting:
            used = waiting.pop()
            for name, replacement in users.pop(used, []):
                if name not in self._messages:
                    self._messages[name] = _message_in(replacement) or self._messages.get(used, "")
                    waiting.append(name)

    def message(self, annotations: Iterable[str]) -> str | None:
        """Return the deprecation message of these attributes and macros, which may be empty, or None."""
        messages = [message for message in map(self._message, annotations) if message is not None]
        return max(messages, key=len, default=None)

    def _message(self, annotation: str) -> str | None:
        if _ATTRIBUTE_OPENING.match(annotation):
            return _attribute_message(annotation)
        name = annotation.partition("(")[0]
        if name in self._messages or self._has_deprecating_name(name):
            return _message_in(annotation) or self._messages.get(name, "")
        return None

    def _has_deprecating_name(self, name: str) -> bool:
        upper = name.upper()
        return "DEPRECATED" in upper and name not in self._pragmas and not _ABOUT_WARNINGS.search(upper)


def _attribute_message(code: str) -> str | None:
    if "deprecated" not in code or not _ATTRIBUTE_OPENING.search(code):
        return None
    if not _DEPRECATED.search(_ONE_STRING.sub("", code)):
        return None
    return max((_message_in(arguments) for arguments in _DEPRECATED.findall(code)), key=len, default="")


def _message_in(code: str) -> str:
    """Return the string literal with the most letters, since any others are versions or dates."""
    texts = ["".join(part[1:-1] for part in _ONE_STRING.findall(run)) for run in _STRINGS.findall(code)]
    best = max(texts, key=lambda text: sum(map(str.isalpha, text)), default="")
    return _ESCAPE.sub(lambda found: " " if found[1] in "nt" else found[1], best).strip()
