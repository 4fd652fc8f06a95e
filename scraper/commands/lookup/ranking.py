"""Ranks the entries of an index by how well they match what a user typed.

An entry gains for each typed word that it has, more for a rare word, and most for a word in its own name.
It gains again if the words cover its whole name. The sum is weighted so that the public API comes first.
"""

import math
import re
import sqlite3
from collections import Counter, defaultdict

from scraper.commands.lookup.records import Reference
from scraper.cxx.qualified_names import bare_name, name_words, split_scope
from scraper.formats.markdown import plain_text
from scraper.model.members import CLASS_KINDS

KIND_OF_PAGE = {"prose": "page", "group": "group", "example": "example"}
_COLUMN_WEIGHTS = {"own": 1.0, "scope": 0.6, "brief": 0.55, "description": 0.3, "declaration": 0.25}
# These weigh a word that is only some letters of a name, as `conv` and `tflite` are.
_PART_WEIGHTS = {"own": 0.7, "scope": 0.5}
_SHORTEST_PART = 3
_KIND_WEIGHTS = {
    **dict.fromkeys(CLASS_KINDS, 1.1),
    **dict.fromkeys(("variable", "enumvalue", "define", "typedef", "namespace"), 0.85),
    **dict.fromkeys(("file", "example", "using", "friend"), 0.7),
}
_FILLER = re.compile(
    "an?|and|are|can|do|does|for|from|how|i|in|into|is|it|my|of|on|or|the|to|what|which|with"
)
_OPERATOR = re.compile(r"\boperator\s*+(\(\s*+\)|\[\s*+\]|[-+*/%^&|~!=<>,]{1,3})")
_LETTERS_AND_DIGITS = re.compile(r"(?<![a-z])[a-z]{1,5}+\d++")
_MOST_WORDS = 24


def searched_columns(reference: Reference) -> tuple[list[object], list[str]]:
    """Return an entry's values for the index's tables `entries` and `search`, without its number."""
    if reference.kind in KIND_OF_PAGE.values():
        scope, own = "", reference.name
    elif reference.kind == "file":
        scope, _, own = reference.name.rpartition("/")
    else:
        scope, own = split_scope(reference.name)
    weight = _KIND_WEIGHTS.get(reference.kind, 1.0) * (1 if reference.public else 0.5)
    weight *= (1 if reference.doc else 0.9) * (1 if reference.documented else 0.8)
    weight *= 1 if reference.deprecated is None else 0.9
    if scope and own.lstrip("~") == bare_name(scope):  # The class stands for its constructors.
        weight *= 0.6
    if reference.declaration.startswith(("friend class ", "friend struct ")):
        weight *= 0.5
    words = _words(own.removeprefix("m_"))
    entry = [reference.name, reference.kind, _flat(own), _flat(scope), len(words) or 1, weight]
    texts = [reference.brief or "", plain_text(reference.doc or ""), name_words(reference.declaration)]
    return entry, [" ".join(words), " ".join(_words(scope)), *texts]


def ranked(database: sqlite3.Connection, typed: str) -> list[list[int]]:
    """Return the numbers of the matching entries, the best first. Overloads share a list."""
    if _OPERATOR.fullmatch(f"operator{typed.strip()}"):
        typed = f"operator{typed}"
    operators = [_flat(found[0]) for found in _OPERATOR.finditer(typed)]
    words = list(dict.fromkeys(word.lower() for word in _words(_OPERATOR.sub(" ", typed))))
    telling = ([word for word in words if not _FILLER.fullmatch(word)] or words)[:_MOST_WORDS]
    entries = database.execute("SELECT name, kind, own, scope, size, weight FROM entries").fetchall()
    # A name such as `fp16` or `s8` is split into words like any other, and counts as a whole too.
    telling += list(dict.fromkeys(_LETTERS_AND_DIGITS.findall(typed.lower())))[:_MOST_WORDS]
    matches = [_matches(database, word) for word in telling]
    matches += (
        {n: 1.0 for n, entry in enumerate(entries) if entry[2] == name} for name in operators[:_MOST_WORDS]
    )
    gains, found, in_name = defaultdict[int, float](float), Counter[int](), Counter[int]()
    rarities = [math.log(2 + len(entries) / (1 + len(weights))) for weights in matches]
    total = sum(rarities)
    for weights, rarity in zip(matches, rarities, strict=True):
        for number, weight in weights.items():
            gains[number] += weight * rarity / total
            found[number] += 1
            in_name[number] += weight >= _PART_WEIGHTS["own"]
    whole = _flat(typed if operators else typed.partition("(")[0]).removeprefix("::")
    scores = {}
    for number, gain in gains.items():
        _, _, own, scope, size, weight = entries[number]
        is_named = f"::{scope}::{own}".endswith(f"::{whole}")
        gain += 0.5 * min(in_name[number] / size, 1) + is_named
        scores[number] = gain * weight * found[number] / len(matches)
    by_name = defaultdict(list)
    for number in sorted(scores, key=lambda number: (-scores[number], len(entries[number][0]), number)):
        name, kind, *_ = entries[number]
        by_name[name, kind, number * (kind in KIND_OF_PAGE.values())].append(number)
    return list(by_name.values())


def _matches(database: sqlite3.Connection, word: str) -> dict[int, float]:
    """Return the entries that have a word, each with the weight of the best place that has it."""
    queries = [
        (weight, "SELECT rowid FROM search WHERE search MATCH ?", f'{column}: "{word}"')
        for column, weight in _COLUMN_WEIGHTS.items()
    ]
    if len(word) >= _SHORTEST_PART or _LETTERS_AND_DIGITS.fullmatch(word):
        parts = _PART_WEIGHTS.items()
        queries += (
            (weight, f"SELECT id FROM entries WHERE instr({column}, ?)", word) for column, weight in parts
        )
    return {
        number: weight
        for weight, query, argument in sorted(queries)
        for (number,) in database.execute(query, [argument])
    }


def _words(text: str) -> list[str]:
    """Split text into words of letters or digits. Only a word in English letters is split at its capitals."""
    runs = re.findall(r"[^\W_]++", text)
    return [word for run in runs for word in (name_words(run).split() if run.isascii() else [run])]


def _flat(name: str) -> str:
    return "".join(name.split()).lower()
