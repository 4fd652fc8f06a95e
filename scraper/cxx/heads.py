"""Reads the head of a template, and what stands before the brace of a class, an enum or a namespace."""

import re
from typing import cast

from scraper.cxx.declared import Declared
from scraper.cxx.spacing import spaced
from scraper.cxx.tokens import (
    CLASS_KEYS,
    is_attribute,
    is_macro_name,
    is_name,
    joined_calls,
    split_at,
    split_at_commas,
)
from scraper.model.members import ACCESSES, Access, BaseClass, Kind, access_among

_TEMPLATE = re.compile(r"template\b")


def split_template(tokens: list[str]) -> tuple[str | None, list[str]]:
    """Return the `template<...>` with its `requires` clause, and the other tokens."""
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


def class_head(tokens: list[str]) -> Declared | None:
    """Return the class or enum, possibly nameless, that the tokens before a brace declare.

    Return None if the brace opens something else, as in `struct point origin(void) {`.
    """
    if CLASS_KEYS.isdisjoint(tokens):
        return None
    template, tokens = split_template(tokens)
    before, head = split_at(tokens, *CLASS_KEYS)
    head, bases = split_at(head, ":")
    if not head or "=" in before or any(token[0] == "(" for token in joined_calls(before)):
        return None
    key, *words = joined_calls(head)
    is_scoped = key == "enum" and words[:1] in (["class"], ["struct"])
    words = words[is_scoped:]
    names = [word for word in words if word != "final" and word[-1] not in ")]"]
    is_function = bool(names) and words[-1][-1] == ")" and not is_attribute(words[-1])
    if is_function or not all(is_name(word) or is_attribute(word) for word in words):
        return None
    name = ([word for word in names if not is_macro_name(word)] or names or [""])[-1]
    declared = Declared(spaced(name), "", cast(Kind, key), "", template=template, has_body=True)
    declared.annotations = tuple(word for word in words if word not in (name, "final"))
    flags = {"final": "final" in words, "export": "export" in before, "strong": is_scoped}
    declared.specifiers = tuple(word for word, is_set in flags.items() if is_set)
    if key == "enum":
        underlying = f" : {spaced(' '.join(bases[1:]))}" if bases else ""
        declared.signature = f"enum {'class ' * is_scoped}{declared.name}{underlying}"
    else:
        declared.signature = f"{key} {declared.name}{' final' * flags['final']}"
        declared.bases = tuple(_base(part, default_access(key)) for part in split_at_commas(bases[1:]))
    return declared


def default_access(key: str) -> Access:
    return "private" if key == "class" else "public"


def _base(tokens: list[str], default: Access) -> BaseClass:
    words = [token for token in tokens if token not in (*ACCESSES, "virtual") and not is_attribute(token)]
    name = spaced(" ".join(words)).replace(" ...", "...")
    return BaseClass(name, access_among(tokens, default), "virtual" in tokens)


def namespace_heads(tokens: list[str]) -> list[Declared]:
    """Return the named namespaces that the tokens open. `namespace a::inline b` opens two."""
    before, (_, *words) = split_at(tokens, "namespace")
    words = joined_calls(words)
    names = [word for word in words if word[-1] not in ")]"]
    names = [word for word in names if not is_macro_name(word)] or names[:1]
    heads = []
    for part in " ".join(names).split("::"):
        if part.split():
            name = part.split()[-1]
            is_inline = "inline" in part.split() or before[-1:] == ["inline"]
            specifiers = ("inline",) * is_inline + ("export",) * ("export" in before)
            heads.append(Declared(name, "", "namespace", f"namespace {name}", specifiers=specifiers))
    if heads:
        heads[-1].annotations = tuple(word for word in words if word not in names)
    return heads
