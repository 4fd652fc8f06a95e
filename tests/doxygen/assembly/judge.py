"""Holds what a site's symbols take from its pages against the XML that Doxygen wrote in the same run.

Which declarations there are is libclang's to judge. So only those count here that both the XML and the
dataset have, and the XML's others are set aside. Where the XML is no judge, the source text is:

- It gives some templates bases that the source does not name. Those are set aside too.
- It lacks attributes. A declaration is deprecated if the XML says so, or its statement has that word.
- It lacks the specifiers that macros stand for. So the dataset may have more of them.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from scraper.cxx.qualified_names import qualified, split_scope
from scraper.cxx.spacing import squeezed
from scraper.doxygen.parser import read_page
from scraper.formats.markdown import plain_text
from tests.doxygen.assembly.xml_truth import CLASSES, base_key, key_of
from tests.support.parameters import parameters_text

COMMENT_OR_DIRECTIVE = re.compile(r"//.*|/\*(?s:.*?)\*/|^\s*#(?:.*\\\n)*.*", re.MULTILINE)
STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')


@dataclass
class Score:
    """`missed` and `extra` hold the items on which the two sides differ."""

    agreed: int = 0
    set_aside: int = 0
    missed: list = field(default_factory=list)
    extra: list = field(default_factory=list)

    def count(self, about, wanted, found):
        self.agreed += len(wanted & found)
        self.missed += [(about, item) for item in wanted - found]
        self.extra += [(about, item) for item in found - wanted]

    def __add__(self, other):
        return Score(*(getattr(self, name) + getattr(other, name) for name in vars(self)))

    @property
    def precision(self):
        return self.agreed / (self.agreed + len(self.extra))

    @property
    def recall(self):
        return self.agreed / (self.agreed + len(self.missed))


class Statements:
    """The site's source text, cut at each semicolon and brace."""

    def __init__(self, html, source_files):
        self._html, self._cache = html, {}
        self._listings = {row.file: row.listing for row in source_files if row.listing}

    def of(self, file):
        """Pairs of a statement's last line and its text."""
        if file not in self._cache:
            self._cache[file] = list(self._read(self._listings[file])) if file in self._listings else []
        return self._cache[file]

    def _read(self, path):
        listing = read_page(path, (self._html / path).read_bytes(), whole=False).listing
        text = STRING.sub('""', "\n".join(listing.lines))
        text = COMMENT_OR_DIRECTIVE.sub(lambda found: "\n" * found[0].count("\n"), text)
        row = 0
        for statement in re.findall(r"[^;{}]*[;{}]", text):
            row += statement.count("\n")
            yield listing.numbers[row], re.sub(r"^(\w+ ?: )+", "", " ".join(statement.split()))

    def of_entry(self, entry):
        """The first that names it from its line on."""
        name = own_word(entry.name)
        return next((text for last, text in self.of(entry.file) if last >= entry.line and name in text), "")


def own_word(name):
    return split_scope(name)[1].partition("<")[0].strip()


def symbol_key(symbol):
    return key_of(symbol.name, symbol.kind, symbol.access, parameters_text(symbol.signature, symbol.name))


def scores(truth, datasets, html):
    """Return a `Score` for being documented, specifiers, bases, deprecation and the words of descriptions."""
    statements = Statements(html, datasets.source_files)
    classes = {key[0] for key in truth.entries if key[1] in CLASSES}
    classes |= {squeezed(symbol.name) for symbol in datasets.symbols if symbol.kind in CLASSES}

    def without_namespaces(key):
        """Doxygen misses a namespace that a macro opens."""
        scope, own_name = split_scope(key[0])
        return qualified(split_scope(scope)[1] if scope in classes else "", own_name), *key[1:]

    found, wanted = defaultdict(list), defaultdict(list)
    for symbol in datasets.symbols:
        found[without_namespaces(symbol_key(symbol))].append(symbol)
    for key, entries in truth.entries.items():
        wanted[without_namespaces(key)] += entries
    result = {aspect: Score() for aspect in ("members", "specifiers", "bases", "deprecation", "words")}
    for key, entries in sorted(wanted.items(), key=str):
        if symbols := [symbol for symbol in found[key] if symbol.documented]:
            _compare(result, key, entries, symbols, statements)
        if found[key]:
            result["members"].count(key, {key}, {key} if symbols else set())
        else:
            result["members"].set_aside += 1
    return result


def _compare(result, key, entries, symbols, statements):
    wanted = {word for entry in entries for word in entry.specifiers}
    result["specifiers"].count(key, wanted, wanted & {word for s in symbols for word in s.specifiers or ()})
    _compare_bases(result["bases"], key, entries, symbols, statements)
    result["deprecation"].count(
        key,
        {True for entry in entries if entry.is_deprecated or _is_marked(entry, key[1], statements)},
        {True for symbol in symbols if symbol.deprecated is not None},
    )
    wanted = {word for entry in entries for word in entry.words}
    shown = " ".join(f"{plain_text(symbol.doc or '')} {symbol.deprecated}" for symbol in symbols).lower()
    result["words"].count(key, wanted, {word for word in wanted if word in shown})


def _compare_bases(score, key, entries, symbols, statements):
    wanted = {base for entry in entries for base in entry.bases}
    found = {base_key(b.name, b.access, b.virtual) for symbol in symbols for b in symbol.bases or ()}
    text = statements.of_entry(entries[0]) if wanted != found else ""
    if "template" in text or (text and "<" in key[0]):  # A macro may stand for the template's head.
        clause, replaced = re.split(r"(?<!:):(?!:)", text)[-1], 1
        while replaced:  # A template's argument is no base.
            clause, replaced = re.subn(r"<[^<>]*>", " ", clause)
        written = set(re.findall(r"\w+", clause))
        aside = {base for base in wanted - found if base[0] not in written}
        aside |= {
            base
            for base in found - wanted
            if base[0] in written and base[0] not in dict(b[:2] for b in wanted)
        }
        score.set_aside += len(aside)
        wanted, found = wanted - aside, found - aside
    score.count(key, wanted, found)


def _is_marked(entry, kind, statements):
    if kind == "define":
        return False
    text = statements.of_entry(entry)
    if kind == "enumvalue":
        text = next(
            (value for value in text.split(",") if squeezed(value).startswith(own_word(entry.name))), ""
        )
        text = text if re.match(rf" ?{own_word(entry.name)} ", text) else ""
    return re.search(r"[A-Z]_DEPRECATED|[\[(]deprecated", text.replace(own_word(entry.name), "")) is not None
