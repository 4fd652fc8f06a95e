"""Reads YAML into typed records, with errors that name the line and the key.

It works on YAML's nodes and not on loaded values, since nodes know their line and keep `23.10` as text.
"""

from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect as types

from scraper.errors import UsageError
from scraper.text import suggestion, without_credentials

T = TypeVar("T")
_NULL = "tag:yaml.org,2002:null"
_MERGE = "tag:yaml.org,2002:merge"


class _InvalidNodeError(Exception):
    """A YAML node does not fit the type that is expected at its place. `where` is the path of its key."""

    def __init__(self, node: yaml.Node, where: str, problem: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {where + ': ' if where else ''}{problem}")


def read_yaml(content: bytes, kind: type[T], name: str) -> T:
    """Parse a YAML document into a record of the type `kind`.

    Raises a UsageError that gives the file's `name`, and the line and key of whatever is invalid.
    """
    try:
        root = yaml.compose(content, Loader=yaml.SafeLoader)
        if root is None:
            raise UsageError(f"{name} is empty; `init` writes a configuration to start from")
        record: T = _build(root, types.type_info(kind), "")
    except _InvalidNodeError as error:
        raise UsageError(without_credentials(f"{name}, {error}")) from None
    except yaml.MarkedYAMLError as error:
        # str(error) is not used, since it quotes the line, which may hold a password.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError(f"{name}, line {line}: not valid YAML: {error.problem}{_hint(content)}") from None
    except yaml.YAMLError as error:
        raise UsageError(f"{name} is not text in UTF-8 or UTF-16: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise UsageError(f"{name} is nested too deeply") from None
    return record


def top_level_keys(content: bytes) -> set[str] | None:
    """Return the keys of a YAML document, or None if it is not valid or is no mapping."""
    try:
        root = yaml.compose(content, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return {str(key.value) for key, _ in root.value} if isinstance(root, yaml.MappingNode) else None


def _hint(content: bytes) -> str:
    """Return a hint about a no-break space or an indenting tab, which an editor does not show, or no text."""
    for number, line in enumerate(content.split(b"\n"), 1):
        if "\u00a0".encode() in line.partition(b"#")[0]:
            return f"; line {number} has a no-break space where a plain one may be meant"
        if line.lstrip(b" ").startswith(b"\t"):
            return f"; line {number} is indented with a tab, and YAML takes only spaces"
    return ""


def _build(node: yaml.Node, kind: types.Type, where: str) -> Any:
    """Convert a YAML node to a value of the type `kind`. `where` is the path of its key, for errors."""
    if isinstance(kind, types.UnionType):
        kind = next(option for option in kind.types if not isinstance(option, types.NoneType))
    if isinstance(kind, types.StructType):
        return _build_record(node, kind, where)
    if isinstance(kind, types.DictType):
        pairs = _pairs(node, where).items()
        return {key: _build(value, kind.value_type, f"{where}.{key}") for key, (_, value) in pairs}
    if isinstance(kind, types.CollectionType):
        nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
        items = [_build(item, kind.item_type, f"{where}[{number}]") for number, item in enumerate(nodes)]
        return tuple(items) if isinstance(kind, types.VarTupleType) else items
    if isinstance(node, yaml.MappingNode):
        raise _InvalidNodeError(
            node, where, "expected one value, not keys; put text that starts with { in quotes"
        )
    if isinstance(node, yaml.SequenceNode):
        raise _InvalidNodeError(node, where, "expected one value, not a list")
    if isinstance(kind, types.IntType | types.FloatType):
        return _number(node, kind, where)
    if "\0" in node.value:
        raise _InvalidNodeError(node, where, "holds a NUL")
    return node.value


def _number(node: yaml.Node, kind: types.IntType | types.FloatType, where: str) -> float:
    """Convert a YAML node to a number, and check it against the bounds of its type."""
    whole = isinstance(kind, types.IntType)
    try:
        number = msgspec.convert(node.value.replace("_", ""), int if whole else float, strict=False)
    except msgspec.ValidationError:
        raise _InvalidNodeError(
            node, where, f"expected a {'whole ' * whole}number, not {node.value!r}"
        ) from None
    if kind.gt is not None and not number > kind.gt:
        raise _InvalidNodeError(node, where, f"must be more than {kind.gt:g}")
    if kind.ge is not None and not number >= kind.ge:
        raise _InvalidNodeError(node, where, f"must be at least {kind.ge:g}")
    if kind.le is not None and not number <= kind.le:
        raise _InvalidNodeError(node, where, f"must be at most {kind.le:g}")
    return float(number) if not whole else int(number)


def _build_record(node: yaml.Node, kind: types.StructType, where: str) -> Any:
    """Convert a YAML mapping to a record, and refuse unknown or missing keys."""
    fields = {field.encode_name: field for field in kind.fields}
    values = {}
    for key, (key_node, value) in _pairs(node, where, f" ({', '.join(fields)})").items():
        if key not in fields:
            raise _InvalidNodeError(key_node, where, f"unknown key {key!r}; {suggestion(key, list(fields))}")
        if value.tag != _NULL:
            values[fields[key].name] = _build(value, fields[key].type, f"{where}.{key}".lstrip("."))
    for key, field in fields.items():
        if field.required and field.name not in values:
            raise _InvalidNodeError(node, where, f"{key} is missing")
    try:
        return kind.cls(**values)
    except ValueError as error:
        raise _InvalidNodeError(node, where, str(error)) from None


def _pairs(node: yaml.Node, where: str, hint: str = "") -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """Return the key node and the value node of each key in a mapping, with `<<` merges applied."""
    if not isinstance(node, yaml.MappingNode):
        raise _InvalidNodeError(node, where, f"expected keys with values{hint}")
    merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        if key.tag == _MERGE:
            for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                merged = _pairs(other, where) | merged
        elif not isinstance(key, yaml.ScalarNode):
            raise _InvalidNodeError(key, where, "a key must be plain text")
        elif key.value in own:
            raise _InvalidNodeError(key, where, f"{key.value!r} is given twice")
        else:
            own[key.value] = key, value
    return merged | own
