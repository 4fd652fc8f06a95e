"""Takes the template head off a statement."""

import re

from scraper.cxx.spacing import spaced
from scraper.cxx.tokens import split_at

_TEMPLATE = re.compile(r"template\b")


def split_template(tokens: list[str]) -> tuple[str | None, list[str]]:
    """The `template<...>` with its `requires` clause, and the other tokens."""
    heads = [token for token in tokens if token[-1] == ">" and _TEMPLATE.match(token)]
    if not heads:
        return None, tokens
    template = f"template<{spaced(heads[-1].partition('<')[2][:-1])}>"
    before, after = split_at(tokens, heads[-1])
    end = 1
    while end < len(after) and after[end] in ("requires", "&&", "||", "!"):
        end += 1
        while after[end : end + 1] in (["requires"], ["!"]):
            end += 1
        end += 2 if after[end + 1 : end + 2] and after[end + 1][0] == "{" else 1
    if end > 1:
        template += f" requires {spaced(' '.join(after[2:end]))}"
    return template, [token for token in before if token not in heads] + after[end:]
