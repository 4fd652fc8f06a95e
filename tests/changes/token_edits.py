"""Makes random edits to one token of real headers, and asks libclang what each of them changes."""

import re
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Index, SourceLocation, SourceRange, TokenKind

from tests.cxx.libraries import language_and_flags
from tests.support import clang
from tests.support.doxygen import library_headers

WORDS = [
    *("const", "volatile", "static", "extern", "inline", "virtual", "explicit", "mutable", "constexpr"),
    *("noexcept", "final", "override", "friend", "typedef", "public", "protected", "private", "class"),
    *("struct", "union", "enum", "void", "bool", "char", "short", "int", "long", "unsigned", "float"),
    *("double", "*", "&", "&&", "-", "!", "0", "1", "2", "42", "seeded"),
]


class Edit(NamedTuple):
    """One edit of `file`. `text` is the file's content afterwards, and `lines` are those that it touched."""

    file: str
    lines: set
    text: bytes


class Headers:
    """A copy, in `folder/old`, of one header of a Debian package and of those that it includes from there.

    `folder/new` is a second copy, to which `apply` makes one edit at a time.
    """

    def __init__(self, package, header, folder):
        installed = library_headers(package).resolve()
        self.language, flags = language_and_flags(package)
        self.old, self.new = folder / "old", folder / "new"
        self.main = f'#include "{self.new / header}"\n'
        unit = clang.parse(f'#include "{installed / header}"\n', self.language, [f"-I{installed}", *flags])
        assert clang.errors_of(unit) == []
        files = clang.read(unit, installed, self.language).skipped
        self.texts = {file: (installed / file).read_bytes() for file in sorted(files)}
        self.tokens = {file: _tokens(unit, installed / file) for file in self.texts}
        for file, text in self.texts.items():
            (self.old / file).parent.mkdir(parents=True, exist_ok=True)
            (self.old / file).write_bytes(text)
        shutil.copytree(self.old, self.new)
        self.flags = [flag.replace(str(installed), str(self.new)) for flag in (f"-I{installed}", *flags)]
        self.flags += ["-include-pch", self._precompiled(unit, installed, folder)]
        self.before = self.declarations()
        assert self.before

    def _precompiled(self, unit, installed, folder):
        """Compile the system headers that the library includes once, and return the path of the result."""
        system = [
            each.include.name
            for each in unit.get_includes()
            if installed in Path(each.source.name).parents
            and installed not in Path(each.include.name).parents
        ]
        (folder / "system.h").write_text("".join(f'#include "{path}"\n' for path in system))
        flags = [*clang.system_flags(self.language), f"-x{self.language}-header"]
        Index.create().parse(str(folder / "system.h"), flags).save(str(folder / "system.pch"))
        return str(folder / "system.pch")

    def random_edit(self, chance):
        """Return an edit that replaces, deletes, inserts or swaps a token. No line changes its number."""
        (file,) = chance.choices(list(self.tokens), [len(tokens) - 1 for tokens in self.tokens.values()])
        text, tokens = self.texts[file], self.tokens[file]
        at = chance.randrange(len(tokens) - 1)
        token, following = tokens[at : at + 2]
        other = chance.choice([text[chance.choice(tokens)], chance.choice(WORDS).encode()])
        replacements = chance.choice(
            [
                [(token, other)],
                [(token, b"")],
                [(token, other + b" " + text[token])],
                [(following, text[token]), (token, text[following])],
            ]
        )
        for where, word in replacements:
            text = _joined(text[: where.start], word, text[where.stop :])
        return Edit(file, {self.texts[file].count(b"\n", 0, w.start) + 1 for w, _ in replacements}, text)

    def apply(self, edit):
        """Make `new` differ from `old` by this edit alone."""
        for file, text in self.texts.items():
            (self.new / file).write_bytes(edit.text if file == edit.file else text)

    def declarations(self):
        """Count the public and protected declarations in `new`, or return None if it does not compile."""
        unit = clang.parse(self.main, self.language, self.flags)
        if clang.errors_of(unit):
            return None
        found = clang.read(unit, self.new, self.language).declarations
        return Counter((each.name, each.kind, each.access, each.facts) for each in found)

    def shown(self, edit):
        """Return the edited lines, before and after."""
        old, new = (text.decode("latin-1").split("\n") for text in (self.texts[edit.file], edit.text))
        return "\n".join(f"{edit.file}:{n}\n- {old[n - 1]}\n+ {new[n - 1]}" for n in sorted(edit.lines))


def _tokens(unit, path):
    """Return the slice of each token of a file, except for comments and tokens that continue a line."""
    file, text = unit.get_file(str(path)), path.read_bytes()
    whole = SourceRange.from_locations(*(SourceLocation.from_offset(unit, file, n) for n in (0, len(text))))
    extents = [token.extent for token in unit.get_tokens(extent=whole) if token.kind != TokenKind.COMMENT]
    slices = [slice(extent.start.offset, extent.end.offset) for extent in extents]
    return [each for each in slices if b"\n" not in text[each]]


def _joined(*parts):
    """Join pieces of code, with a space wherever two words would otherwise become one."""
    text = b""
    for part in parts:
        text += b" " + part if re.fullmatch(rb"\w\w", text[-1:] + part[:1]) else part
    return text
