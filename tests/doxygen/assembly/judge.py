"""Holds a site's symbols against the XML that Doxygen wrote in the same run.

Where the XML is no judge, the source text is, read by patterns of the judge's own:

- Around a macro with arguments the XML has false members. Where the two differ there, the member is
  set aside.
- It gives some templates bases that the source does not name. Those are set aside too.
- It lacks attributes. A declaration is deprecated if the XML says so, or its statement has that word.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from scraper.cxx.qualified_names import split_scope
from scraper.cxx.spacing import squeezed
from scraper.doxygen.parser import read_page
from scraper.formats.markdown import plain_text
from tests.doxygen.assembly.xml_truth import SPECIFIERS, base_key, key_of
from tests.support.parameters import parameters_text

MACRO = r"[A-Z][A-Z0-9]*_[A-Z0-9_]+"
# A call before any parameter list, or a macro beside a class's name.
MISREAD = re.compile(
    rf"^[^(=]*\b{MACRO} ?\(|^\s*template ?<.*\b{MACRO} ?\(\("
    rf"|\b(struct|class) (\w+ {MACRO} ?[:{{]|{MACRO} \w+;)"
)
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
    """A `Score` for members, specifiers, bases, deprecation and the words of descriptions."""
    statements = Statements(html, datasets.source_files)
    found = defaultdict(list)
    for symbol in datasets.symbols:
        if symbol.kind not in ("namespace", "friend") and symbol.access != "private":
            found[symbol_key(symbol)].append(symbol)
    result = {aspect: Score() for aspect in ("members", "specifiers", "bases", "deprecation", "words")}
    copies = _copies(truth)
    for key in sorted(truth.entries.keys() | found.keys(), key=str):
        entries, symbols = truth.entries.get(key, []), found.get(key, [])
        if entries and symbols:
            _compare(result, key, entries, symbols, statements)
        elif key in copies or _is_near_macro(entries, symbols, statements):
            result["members"].set_aside += 1
            continue
        result["members"].count(key, {key} if entries else set(), {key} if symbols else set())
    return result


def _copies(truth):
    """For `using other::Name`, newer Doxygens list the class and its members again, with the same lines."""
    longest = {}
    for entries in truth.entries.values():
        place = entries[0].file, entries[0].line, own_word(entries[0].name)
        longest[place] = max(longest.get(place, ""), entries[0].name, key=len)
    return {
        key
        for key, (entry, *_) in truth.entries.items()
        if longest[entry.file, entry.line, own_word(entry.name)].endswith(f"::{entry.name}")
    }


def _is_near_macro(entries, symbols, statements):
    if entries:
        is_named_so = re.search(rf"(^|::){MACRO}::", entries[0].name)
        return bool(is_named_so or MISREAD.search(statements.of_entry(entries[0])))
    misread = [text for _, text in statements.of(symbols[0].file) if MISREAD.search(text)]
    own, *scopes = reversed(symbols[0].name.split("::"))
    patterns = [rf"{re.escape(own)}(?!\w)", *(rf"(struct|class) {re.escape(name)} " for name in scopes)]
    return any(re.search("|".join(patterns), text) for text in misread)


def _compare(result, key, entries, symbols, statements):
    result["specifiers"].count(
        key,
        {word for entry in entries for word in entry.specifiers},
        {word for symbol in symbols for word in symbol.specifiers or ()} & SPECIFIERS,
    )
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
