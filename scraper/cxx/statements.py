"""Reads one statement's tokens as declarations. Their names are not yet qualified by any scope."""

import re

from scraper.cxx.declared import Declared, DeclaredKind
from scraper.cxx.spacing import spaced, squeezed
from scraper.cxx.tokens import (
    BUILT_IN_TYPES,
    CLASS_KEYS,
    is_attribute,
    is_macro_name,
    is_name,
    split_at,
    split_at_commas,
    tokens_of,
)
from scraper.model.qualified import split_scope

_SPECIFIERS = frozenset(
    {"static", "inline", "virtual", "explicit", "constexpr", "consteval", "constinit", "mutable", "extern"}
    | {"export", "thread_local"}
)
_NOT_IN_SIGNATURE = frozenset({"inline", "explicit", "extern", "mutable", "export"})
_QUALIFIERS = frozenset({"const", "volatile", "noexcept", "override", "final"})
_NO_TYPE = _SPECIFIERS | CLASS_KEYS | {"const", "volatile", "typename", "typedef", "friend", "register"}
_DEFINITIONS = {"0": "pure", "delete": "deleted", "default": "default"}
_POINTER = re.compile(r"\(\s*+(?:\w++\s++)?(?:[\w<>]++\s*+::\s*+)*+[*&^]")
_IN_BRACKETS = re.compile(r"(\w++)\s*+[)\[(]")
_TEMPLATE = re.compile(r"template\b")
_OPERATOR = re.compile(r"(?:^|::)operator$")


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


def joined_calls(tokens: list[str]) -> list[str]:
    """The tokens, with each macro and its arguments as one."""
    joined: list[str] = []
    for token in tokens:
        if token[0] == "(" and joined and is_macro_name(joined[-1]):
            joined[-1] += token
        else:
            joined.append(token)
    return joined


def declarations_in(tokens: list[str], above: list[str], class_name: str, has_body: bool) -> list[Declared]:
    """`above` are the macros on lines of their own before it, and `class_name` is that of its class."""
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
        if any(word.startswith("[[") and "nodiscard" in word for word in declared.annotations):
            declared.specifiers += ("nodiscard",)
        declared.has_body = has_body
        declared.template = " ".join(filter(None, [template, declared.template])) or None
        if has_body and class_name and declared.kind == "function":
            declared.specifiers += ("inline",)
        if declared.template:
            declared.signature = f"{declared.template} {declared.signature}"
    return found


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
    """The words of `operator const char *` as one token."""
    for start, token in enumerate(tokens):
        if token.endswith("operator") and _OPERATOR.search(token):
            end = next((at for at in range(start, len(tokens)) if tokens[at][0] == "("), start + 1)
            return [*tokens[:start], spaced(" ".join(tokens[start:end])), *tokens[end:]]
    return tokens


def _declarators(tokens: list[str], above: list[str], class_name: str) -> list[Declared]:
    """`int a, *b` declares two names."""
    head, rest = split_at(tokens, ":", "->", "requires")
    first, *others = split_at_commas(head) or [[]]
    (others[-1] if others else first).extend(rest)
    at = _name_index(split_at(first, "=", ":", "->", "requires")[0], class_name, bool(above))
    if at is None or ("::" in first[at] and is_name(first[at]) and split_scope(first[at])[0]):
        return []  # A definition outside its class or namespace, as of `Graph::Print`, declares nothing new.
    if at == 0 and above and not _needs_no_type(first[0], class_name):
        first, at = [above[-1], *first], 1
    found = [_declared(first, at)]
    shared = split_at(first[:at], "*", "&")[0]
    for other in others:
        if (at := _name_index(split_at(shared + other, "=", ":")[0], class_name, False)) is not None:
            found.append(_declared(shared + other, at))
    return [declared for declared in found if declared]


def _needs_no_type(name: str, class_name: str) -> bool:
    """Whether it names a constructor, a destructor or a conversion."""
    *scopes, own = (part.partition("<")[0].strip() for part in name.split("::"))
    return (
        own == class_name or own.startswith(("~", "operator ")) or scopes[-1:] == [own] or "operator " in name
    )


def _name_index(head: list[str], class_name: str, may_lack_type: bool) -> int | None:
    """Which token holds the declared name. None for a forward declaration, or a macro by itself."""
    words: list[int] = []  # those that may be a type or the name
    macro_calls: list[int] = []
    for at, token in enumerate(head):
        following = head[at + 1] if at + 1 < len(head) else " "
        if token[0] == "(":
            is_wrapped = following[0] == "(" and token[1:-1].strip().isidentifier()
            if words and (is_wrapped or (_POINTER.match(token) and at - 1 not in macro_calls)):
                return at
        elif not is_name(token) or token in _NO_TYPE or is_attribute(token) or token.startswith("explicit("):
            continue
        elif following[0] != "(" or token in BUILT_IN_TYPES or _opens_declarator(head, at + 1):
            words.append(at)
        elif _needs_no_type(token, class_name):
            return at
        elif is_macro_name(token):
            macro_calls.append(at)
        else:
            return at if words or macro_calls or may_lack_type else None
    plain = [at for at in words if not is_macro_name(head[at]) and head[at] not in _QUALIFIERS]
    if plain and head[plain[-1]] not in BUILT_IN_TYPES and (len(plain) > 1 or head[plain[-1] - 1] == "*"):
        return plain[-1]
    if typed := [at for at in macro_calls if words and words[0] < at]:
        return typed[0]
    is_typed = len(words) > 1 or macro_calls or may_lack_type
    if not words or not is_typed or head[words[-1]] in BUILT_IN_TYPES or head[words[-1] - 1] in CLASS_KEYS:
        return None
    return words[-1]


def _opens_declarator(head: list[str], at: int) -> bool:
    """Whether these brackets hold the name, as in `Result (*callback)(int)`."""
    return at + 1 < len(head) and head[at + 1][0] in "([" and not is_attribute(head[at + 1])


def _declared(tokens: list[str], at: int) -> Declared | None:
    lead, name, tail = joined_calls(tokens[:at]), tokens[at], tokens[at + 1 :]
    if len(tail) > 1 and is_macro_name(tail[0]) and tail[1].startswith("(("):
        tail = [tail[1][1:-1], *tail[2:]]  # `int f OF((int a))`, from the days before prototypes
    is_function = bool(tail) and tail[0][0] == "(" and not _POINTER.match(name)
    is_operator = name.startswith("operator") and not name[-1].isalnum()
    shown = (
        squeezed(name) if is_operator and not name[9:10].isalpha() else name if is_operator else spaced(name)
    )
    if name[0] == "(":
        if not (inner := _IN_BRACKETS.search(name)):
            return None
        name = inner[1]
    kind: DeclaredKind = "function" if is_function else "variable"
    kind = "typedef" if "typedef" in lead else "friend" if "friend" in lead else kind
    declared = Declared(shown if tokens[at][0] != "(" else name, "", kind, "")
    before = _read_lead(declared, lead)
    after = _read_function_tail(declared, tail) if is_function else _read_variable_tail(declared, tail)
    is_macro_argument = shown[0] == "(" and not _POINTER.match(shown)
    declared.signature = f"{before}{'' if is_macro_argument else ' '}{shown}{after}".strip()
    return declared


def _read_lead(declared: Declared, lead: list[str]) -> str:
    """Take specifiers and annotations from the words before the name, and give what the signature shows."""
    names = [word for word in lead if is_name(word) and word not in _NO_TYPE and not is_attribute(word)]
    names = [word for word in names if not word.startswith("explicit(")]
    types = [word for word in names if not is_macro_name(word.partition("(")[0])]
    if not types and not _needs_no_type(declared.name, declared.name if "explicit" in lead else ""):
        types = [word for word in names if '"' not in word][-1:]
    shown = []
    for word in lead:
        if word in _SPECIFIERS:
            declared.specifiers += (word,)
        elif word.startswith("explicit("):
            declared.specifiers += ("explicit",) * (squeezed(word) == "explicit(true)")
            declared.annotations += (word,)
            continue
        elif is_attribute(word) or (word in names and word not in BUILT_IN_TYPES and word not in types[-1:]):
            declared.annotations += (word,)
            if word[-1] in ")]":
                continue
        elif word[-1] == ")" and is_macro_name(word.partition("(")[0]):
            declared.annotations += (word,)
        if word not in _NOT_IN_SIGNATURE and word[0] != '"':
            shown.append(word)
    return spaced(" ".join(sorted(shown, key=lambda word: word not in ("static", "virtual"))))


def _read_function_tail(declared: Declared, tail: list[str]) -> str:
    words, definition = split_at(split_at(joined_calls(tail[1:]), ":", "try")[0], "=")
    words, constraint = split_at(words, "requires")
    shown = [spaced(tail[0])]
    for word in words:
        if word in ("const", "volatile") and "->" in shown:
            pass  # It is a part of the return type.
        elif word in _QUALIFIERS or squeezed(word) == "noexcept(true)":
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
    """The values between an enum's braces."""
    values = []
    for tokens in split_at_commas(tokens_of(body)):
        head, value = split_at(tokens, "=")
        if head and is_name(head[0]):
            signature = f"{head[0]} = {spaced(' '.join(value[1:]))}" if value else head[0]
            values.append(Declared(head[0], "", "enumvalue", signature))
            values[-1].annotations = tuple(joined_calls(head[1:]))
    return values
