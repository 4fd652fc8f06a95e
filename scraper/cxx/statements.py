"""Reads one statement's tokens as declarations. Their names are not yet qualified by any scope."""

import re

from scraper.cxx.declared import Declared, DeclaredKind
from scraper.cxx.heads import split_template
from scraper.cxx.naming import QUALIFIERS, SPECIFIERS, is_pointer, is_word, name_index, needs_no_type
from scraper.cxx.qualified_names import split_scope
from scraper.cxx.spacing import spaced, squeezed
from scraper.cxx.tokens import (
    BUILT_IN_TYPES,
    CLASS_KEYS,
    is_attribute,
    is_macro_name,
    is_name,
    joined_calls,
    split_at,
    split_at_commas,
    tokens_of,
)

_NOT_IN_SIGNATURE = frozenset({"inline", "explicit", "extern", "mutable", "export"})
_DEFINITIONS = {"0": "pure", "delete": "deleted", "default": "default"}
_IN_BRACKETS = re.compile(r"(\w++)\s*+[)\[(]")
_OPERATOR = re.compile(r"(?:^|::)operator$")
_OPERATOR_SIGN = re.compile(r"operator\s*+[^\w\s]")


def declarations_in(tokens: list[str], above: list[str], class_name: str, has_body: bool) -> list[Declared]:
    """Return what one statement declares.

    `above` are the macros on lines of their own before the statement, and `class_name` is the enclosing
    class.
    """
    if "friend" in tokens and not any(token[0] == "(" for token in tokens):
        return [_friend_class(tokens)]
    template, tokens = split_template(tokens)
    if not tokens or tokens[0] in ("template", "static_assert", "_Static_assert", "import", "module"):
        return []
    if "using" in tokens or "concept" in tokens:
        found = _alias_or_concept(tokens)
    elif "namespace" in tokens or tokens[1:2] in (["module"], ["import"]):
        return []
    else:
        found = _declarators(_with_operator_name(tokens), above, class_name)
    for declared in found:
        declared.annotations = (*above, *declared.annotations)
        for word in declared.annotations:
            declared.specifiers += ("nodiscard",) * (word.startswith("[[") and "nodiscard" in word)
        declared.has_body = has_body
        declared.template = " ".join(filter(None, [template, declared.template])) or None
        if has_body and class_name and declared.kind == "function":
            declared.specifiers += ("inline",)
        if declared.template:
            declared.signature = f"{declared.template} {declared.signature}"
    return found


def _friend_class(tokens: list[str]) -> Declared:
    template, name = split_template(tokens)[0], split_scope(spaced(tokens[-1]))[1]
    words = [template, "friend", *(token for token in tokens if token in CLASS_KEYS), name]
    return Declared(name, "", "friend", " ".join(filter(None, words)), template=template)


def _alias_or_concept(tokens: list[str]) -> list[Declared]:
    before, (keyword, *rest) = split_at(tokens, "using", "concept")
    head, value = split_at(rest, "=")
    if not head or head[0] in ("namespace", "enum"):
        return []
    if not value:
        target = spaced(" ".join(head))
        return [Declared(target.rpartition("::")[2], "", "using", f"using {target}")]
    kind: DeclaredKind = "typedef" if keyword == "using" else "concept"
    declared = Declared(head[0], "", kind, f"{keyword} {head[0]} = {spaced(' '.join(value[1:]))}")
    declared.specifiers = ("export",) * ("export" in before)
    declared.annotations = tuple(joined_calls(before + head[1:]))
    return [declared]


def _with_operator_name(tokens: list[str]) -> list[str]:
    """Join the words of a name such as `operator const char *` into one token."""
    for start, token in enumerate(tokens):
        if token.endswith("operator") and _OPERATOR.search(token):
            end = next((at for at in range(start, len(tokens)) if tokens[at][0] == "("), start + 1)
            return [*tokens[:start], spaced(" ".join(tokens[start:end])), *tokens[end:]]
    return tokens


def _declarators(tokens: list[str], above: list[str], class_name: str) -> list[Declared]:
    """Return a declaration for each name in a statement. `int a, *b` declares two."""
    head, rest = split_at(tokens, ":", "->", "requires")
    first, *others = split_at_commas(head) or [[]]
    (others[-1] if others else first).extend(rest)
    at = name_index(split_at(first, "=", ":", "->", "requires")[0], class_name, may_lack_type=bool(above))
    if at is None or ("::" in first[at] and is_name(first[at]) and split_scope(first[at])[0]):
        return []  # A definition outside its class or namespace, as of `Graph::Print`, declares nothing new.
    if at == 0 and above and not needs_no_type(first[0], class_name):
        first, at = [above[-1], *first], 1
    found = [_declared(first, at, class_name)]
    shared = split_at(first[:at], "*", "&")[0]
    for other in others:
        at = name_index(split_at(shared + other, "=", ":")[0], class_name, may_lack_type=False)
        if at is not None:
            found.append(_declared(shared + other, at, class_name))
    return [declared for declared in found if declared]


def _declared(tokens: list[str], at: int, class_name: str) -> Declared | None:
    lead, shown, tail = joined_calls(tokens[:at]), _spaced_name(tokens[at]), tokens[at + 1 :]
    if len(tail) > 1 and is_macro_name(tail[0]) and tail[1].startswith("(("):
        tail = [tail[1][1:-1], *tail]  # `int f OF((int a))`, from the days before prototypes
    name, gap = shown, " "
    if shown[0] == "(":
        if not (inner := _IN_BRACKETS.search(shown)):
            return None
        name, gap = inner[1], " " if is_pointer(shown) else ""
    is_function = bool(tail) and tail[0][0] == "(" and not is_pointer(shown)
    kind: DeclaredKind = "function" if is_function else "variable"
    kind = "typedef" if "typedef" in lead else "friend" if "friend" in lead else kind
    declared = Declared(name, "", kind, "")
    before = _read_lead(declared, lead, class_name)
    after = _read_function_tail(declared, tail) if is_function else _read_variable_tail(declared, tail)
    declared.signature = f"{before}{gap}{shown}{after}".strip()
    return declared


def _spaced_name(name: str) -> str:
    return squeezed(name) if _OPERATOR_SIGN.match(name) else spaced(name)


def _read_lead(declared: Declared, lead: list[str], class_name: str) -> str:
    """Take specifiers and annotations from what stands before the name, and give what the signature shows."""
    words = list(filter(is_word, lead))
    types = [word for word in words if not is_macro_name(word.partition("(")[0])]
    if not types and not needs_no_type(declared.name, class_name):
        types = [word for word in words if '"' not in word]
    shown = []
    for token in lead:
        is_condition = token.startswith("explicit(")
        is_macro = token in words and token not in BUILT_IN_TYPES and token not in types[-1:]
        is_macro_as_type = token in types[-1:] and is_macro_name(token.partition("(")[0]) and token[-1] == ")"
        is_annotation = is_condition or is_macro or is_attribute(token)
        if token in SPECIFIERS or (is_condition and squeezed(token) == "explicit(true)"):
            declared.specifiers += (token.partition("(")[0],)
        if is_annotation or is_macro_as_type:
            declared.annotations += (token,)
        if not (is_annotation and token[-1] in ")]") and token not in _NOT_IN_SIGNATURE and token[0] != '"':
            shown.append(token)
    return spaced(" ".join(sorted(shown, key=lambda token: token not in ("static", "virtual"))))


def _read_function_tail(declared: Declared, tail: list[str]) -> str:
    words, definition = split_at(split_at(joined_calls(tail[1:]), ":", "try")[0], "=")
    words, constraint = split_at(words, "requires")
    shown = [spaced(tail[0])]
    for word in words:
        if word in ("const", "volatile") and "->" in shown:
            pass  # It is a part of the return type.
        elif word in QUALIFIERS or squeezed(word) == "noexcept(true)":
            declared.specifiers += (word.partition("(")[0],)
        elif is_attribute(word) or ("->" not in shown and is_macro_name(word.partition("(")[0])):
            declared.annotations += (word,)
            if word[-1] in ")]":
                continue
        shown.append(word if word == "->" else spaced(word))
    text = " ".join(shown)
    if definition[1:2] and definition[1] in _DEFINITIONS:
        declared.specifiers += (_DEFINITIONS[definition[1]],)
        text += f"{' ' * text.endswith('const')}={definition[1]}"
    if constraint:
        declared.template = f"requires {spaced(' '.join(constraint[1:]))}"
    return text


def _read_variable_tail(declared: Declared, tail: list[str]) -> str:
    words, value = split_at(joined_calls(tail), "=", ":")
    annotations = [word for word in words if is_attribute(word) or is_name(word)]
    declared.annotations += tuple(annotations)
    text = spaced("".join(word for word in words if word not in annotations))
    return f"{text} {value[0]} {spaced(' '.join(value[1:]))}" if value else text


def enum_values(body: str) -> list[Declared]:
    """Return the values that the text between an enum's braces declares."""
    values = []
    for tokens in split_at_commas(tokens_of(body)):
        head, value = split_at(joined_calls(tokens), "=")
        names = [word for word in head if word.isidentifier()]
        if names:
            # A macro before it may stand for more values, and one after it for an attribute.
            name = next((word for word in names if not is_macro_name(word)), names[0])
            signature = f"{name} = {spaced(' '.join(value[1:]))}" if value else name
            annotations = tuple(word for word in head if word != name)
            values.append(Declared(name, "", "enumvalue", signature, annotations=annotations))
    return values
