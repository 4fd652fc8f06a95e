"""Adds a project to the text of a configuration, and keeps the file's comments, layout and encoding."""

import re
import textwrap

import yaml

from scraper.config.settings import ProjectSettings, Settings
from scraper.config.yamlfile import read_yaml
from scraper.errors import UsageError


def with_project(content: bytes, name: str, entry: str, file: str) -> bytes:
    """Return a configuration's bytes with the project `name` added. `file` names it in error messages.

    `entry` is the project's YAML, including its key and not indented.
    """
    before = read_yaml(content, Settings, file)
    if name in before.projects:
        raise UsageError(
            f"{file} exists and has a project {name!r}; use --project to add this one under another name, "
            "or --force to replace the file"
        )
    encoding = yaml.reader.Reader(content).encoding or "utf-8"
    text = content.decode(encoding)
    line_end = "\r\n" if "\r\n" in text else "\n"

    def inserted(text: str, mapping: yaml.MappingNode, addition: str) -> str:
        position, addition = (_in_flow if mapping.flow_style else _in_block)(text, mapping, addition)
        return text[:position] + addition.replace("\n", line_end) + text[position:]

    projects = next((value for key, value in _root(text).value if key.value == "projects"), _root(text))
    text = inserted(text, projects, entry)
    if before.default is None and len(before.projects) == 1:
        # The only project was the default, and commands that name none must go on meaning it.
        before.default = next(iter(before.projects))
        text = inserted(text, _root(text), f'default: "{before.default}"\n')

    before.projects |= read_yaml(entry.encode(), dict[str, ProjectSettings], "the new project")
    try:
        if read_yaml(text.encode(), Settings, file) == before:
            return text.encode(encoding)
    except UsageError:
        pass
    raise UsageError(
        f"{file} is laid out in a way that `init` can't add to; put this under `projects`:\n{entry}"
    )


def _root(text: str) -> yaml.MappingNode:
    root = yaml.compose(text, Loader=yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)  # The text has already been read as a valid configuration.
    return root


def _in_block(text: str, mapping: yaml.MappingNode, addition: str) -> tuple[int, str]:
    """Return the position and the text with which to add an entry at the end of an indented YAML mapping.

    The position is after the mapping's last value, and after the comments that are indented as a part of it.
    """
    indent = mapping.value[0][0].start_mark.column
    tokens = (token for token in yaml.scan(text) if token.start_mark.index < mapping.end_mark.index)
    last = max(token.end_mark.index for token in tokens if not isinstance(token, yaml.BlockEndToken))
    rest = re.compile(rf"[^\n]*\n?(?:\s*^ {{{indent + 1},}}#.*\n?)*", re.MULTILINE).match(text, last - 1)
    end = rest.end() if rest else len(text)
    return end, "\n" * (1 + (text[end - 1] != "\n")) + textwrap.indent(addition, " " * indent)


def _in_flow(text: str, mapping: yaml.MappingNode, addition: str) -> tuple[int, str]:
    """Return the position and the one-line text that add a first entry to a YAML mapping in braces."""
    one_line = yaml.safe_dump(
        yaml.safe_load(addition), default_flow_style=True, sort_keys=False, width=1 << 20
    )
    return text.index("{", mapping.start_mark.index) + 1, f"{one_line.strip()[1:-1]}, "
