"""Finds the declarations of a source file, scope by scope. The bodies of functions are skipped."""

import re

from scraper.cxx.code import BRANCH_END, BRANCH_START, Code, without_directives
from scraper.cxx.declared import Declared, Outline
from scraper.cxx.heads import class_head, default_access, namespace_heads
from scraper.cxx.naming import SPECIFIERS
from scraper.cxx.qualified_names import bare_name, qualified
from scraper.cxx.statements import declarations_in, enum_values
from scraper.cxx.tokens import TOKEN, append_token, is_macro_name, is_name, joined_calls, split_at
from scraper.model.members import ACCESSES, Access, access_among

_BRANCH_MARKS = re.compile(f"[{BRANCH_START}{BRANCH_END}]")
_LINE_END = re.compile(r"[ \t]*+\n(?!\s*+[(=;,:\[])")
_LABELS = (*ACCESSES, "slots", "Q_SLOTS", "signals", "Q_SIGNALS")
_DEEPEST = 50
_LONGEST_STATEMENT = 500  # in tokens; no declaration is longer, and the limit keeps the work linear


def outline_of(source: str | Code) -> Outline:
    """Return all that a source file declares, private or not, in every branch of `#if`."""
    code = Code(source) if isinstance(source, str) else source
    text, outline = without_directives(code)
    reader = _Reader(text)
    while reader.position < len(text):  # A stray closing brace ends a block too early.
        outline.declarations += reader.block("", "public", 0)
    for declared in outline.declarations:
        declared.name = code.with_literals(qualified(declared.scope, declared.name))
        declared.signature = code.with_literals(declared.signature)
        declared.template = declared.template and code.with_literals(declared.template)
        declared.annotations = declared.annotations and tuple(map(code.with_literals, declared.annotations))
        declared.specifiers = declared.specifiers and tuple(sorted(set(declared.specifiers)))
    return outline


def _moved_into(scope: str, declarations: list[Declared]) -> list[Declared]:
    if scope:
        for declared in declarations:
            declared.scope = f"{scope}::{declared.scope}" if declared.scope else scope
    return declarations


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text.replace(BRANCH_START, " ").replace(BRANCH_END, " ")
        self.position = 0
        marks = _BRANCH_MARKS.finditer(text) if self.text != text else ()
        self._marks = [(found.start(), found[0]) for found in marks][::-1]
        self._open_branches = 0

    def block(self, class_name: str, access: Access, depth: int) -> list[Declared]:
        """Read the declarations up to the closing brace. Their scopes are relative to this block."""
        found: list[Declared] = []
        while True:
            tokens, above, end = self._statement(class_name)
            is_conditional = self._is_conditional()
            if end in ("}", ""):
                return found
            if end == ":":
                access = access_among(" ".join(tokens[-2:]).lower())
                continue
            inner: list[Declared] = []
            if end == ";":
                own = declarations_in(tokens, above, class_name, has_body=False)
            else:
                own, inner = self._braced(tokens, above, class_name, depth)
            for declared in own:
                declared.access = access
                declared.is_conditional = is_conditional
            found += own + inner

    def _is_conditional(self) -> bool:
        while self._marks and self._marks[-1][0] < self.position:
            self._open_branches += 1 if self._marks.pop()[1] == BRANCH_START else -1
        return self._open_branches > 0

    def _statement(self, class_name: str) -> tuple[list[str], list[str], str]:
        """Return the next statement's tokens, the macros on lines above it, and its last character."""
        tokens: list[str] = []
        above: list[str] = []
        while found := TOKEN.match(self.text, self.position):
            token, self.position = found[1], found.end()
            if token == "{" and _is_initializer(tokens):
                token = f"{{{self._skip_braces()}}}"
            elif token in ";{}" or (token == ":" and _is_label(tokens)):
                return tokens, above, token
            if len(tokens) < _LONGEST_STATEMENT:
                append_token(tokens, token)
            if len(tokens) <= 2 and token[-1] != ":" and is_macro_name(tokens[0]) and tokens[0] != class_name:
                first, *rest = joined_calls(tokens)
                if not rest and _LINE_END.match(self.text, self.position):
                    above.append(first)
                    tokens = []
        self.position = len(self.text)
        return tokens, above, ""

    def _skip_braces(self) -> str:
        """Move past the brace that closes the one just read, and give what lies between them."""
        start, depth = self.position, 1
        while depth and self.position < len(self.text):
            end = self.text.find("}", self.position) + 1 or len(self.text)
            depth += self.text.count("{", self.position, end) - 1
            self.position = end
        return self.text[start : self.position - 1]

    def _braced(
        self, tokens: list[str], above: list[str], class_name: str, depth: int
    ) -> tuple[list[Declared], list[Declared]]:
        """Return what a statement with braces declares in this scope, and what it declares further in."""
        if depth < _DEEPEST and _opens_namespace_or_linkage(tokens):
            inner = self.block("", "public", depth + 1)
            for declared in inner if "export" in tokens else ():
                declared.specifiers += ("export",) * (not declared.scope)
            for head in reversed(namespace_heads(tokens) if "namespace" in tokens else []):
                inner = [head, *_moved_into(head.name, inner)]
            return [], inner
        if depth < _DEEPEST and (defined := class_head(tokens)):
            defined.annotations += tuple(above)
            return self._class(defined, split_at(tokens, defined.kind)[0], depth)
        self._skip_braces()
        return declarations_in(tokens, above, class_name, has_body=True), []

    def _class(self, head: Declared, before: list[str], depth: int) -> tuple[list[Declared], list[Declared]]:
        """Read the body of a class or enum, as `_braced` does. `before` is what precedes its keyword."""
        if head.kind == "enum":
            members = enum_values(self._skip_braces())
            for value in members:
                value.is_conditional = self._is_conditional()
        else:
            members = self.block(bare_name(head.name) or head.kind, default_access(head.kind), depth + 1)
        _note_order(members)
        start = self.position
        tokens, _, end = self._statement("")
        if end != ";":  # A macro stands for the semicolon, or for more.
            self.position, tokens = start, []
        # What follows the body is read as if a type's name stood in its place.
        lead = [*(word for word in before if word == "typedef" or word in SPECIFIERS), head.kind, "Type"]
        names = declarations_in(lead + tokens, [], "", has_body=False) if tokens else []
        for declared in names:
            declared.signature = declared.signature.replace(" Type", f" {head.name}".rstrip(), 1)
        if "typedef" in lead and names and not head.name:
            head.name, head.signature = names[0].name, f"{head.kind} {names[0].name}"
            head.annotations += names.pop(0).annotations
        elif not names:
            head.annotations += tuple(joined_calls(tokens))
        own = [head, *names] if head.name else names
        if not head.name:  # Its members belong to the scope around it.
            return own + [member for member in members if not member.scope], [m for m in members if m.scope]
        members = _moved_into(head.name, members)
        return (own + members, []) if head.kind == "enum" else (own, members)


def _note_order(members: list[Declared]) -> None:
    """Give each value of an enum, or each field of a class, the name of the one before it."""
    previous = ""
    for member in members:
        is_field = member.kind == "variable" and "static" not in member.specifiers
        if not member.scope and (is_field or (member.kind == "enumvalue" and member.follows is None)):
            member.follows, previous = previous, member.name


def _is_label(tokens: list[str]) -> bool:
    """Tell whether a colon after these tokens ends a label: `public`, Qt's `signals`, or a macro for one."""
    return bool(tokens) and (tokens[-1] in _LABELS or (len(tokens) == 1 and is_macro_name(tokens[0])))


def _opens_namespace_or_linkage(tokens: list[str]) -> bool:
    is_linkage = tokens[-2:-1] == ["extern"] and tokens[-1][0] == '"'
    return is_linkage or "namespace" in tokens or tokens[-1:] == ["export"]


def _is_initializer(tokens: list[str]) -> bool:
    """Tell whether a brace after these tokens opens a value, and not a scope or a function's body."""
    if len(tokens) < 2 or _opens_namespace_or_linkage(tokens):
        return False
    if "=" in tokens or ("requires" in tokens[-2:] and tokens.count("requires") > 1):
        return True
    if class_head(tokens):
        return False
    if not any(token[0] == "(" for token in tokens):
        return True
    return ":" in tokens and is_name(tokens[-1]) and tokens[-2] in (":", ",")
