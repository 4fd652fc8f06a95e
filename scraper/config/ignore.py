"""The `ignore:` key of a project's configuration."""

from msgspec import Struct


class IgnoreSettings(Struct, frozen=True):
    """The changes to leave out of reports: by the id of their rule, and by globs of their names."""

    rules: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
