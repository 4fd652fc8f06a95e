"""Opens the index that `show` and `search` read: a SQLite database of one release, which the cache keeps."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec

from scraper.commands.lookup.records import Reference
from scraper.config import Project
from scraper.model.members import Access
from scraper.sites.fingerprints import inputs_of
from scraper.store.cache import Cache
from scraper.store.layout import LOOKUP, Slot

SEARCHED = "own, scope, brief, description, declaration"
# The entries are numbered from 0, and start with the release's symbols in the order of `members.jsonl`.
# `own` and `scope` are the two parts of a name, in lower case and without spaces.
SCHEMA = f"""
CREATE TABLE entries (id INTEGER PRIMARY KEY, name, kind, own, scope, size, weight);
CREATE TABLE records (id INTEGER PRIMARY KEY, reference, held);
CREATE TABLE notes (note);
CREATE VIRTUAL TABLE search USING fts5 ({SEARCHED}, content='', tokenize='porter unicode61');
"""
# This is a member that an entry holds: its number, the access that it has there, and whether it is inherited.
Held = tuple[int, Access, bool]


class Index:
    """The symbols, source files and pages of one release, each of which is a numbered entry."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def names(self) -> list[tuple[int, str, str]]:
        """Return the number, the name and the kind of every entry."""
        return self.database.execute("SELECT id, name, kind FROM entries").fetchall()

    def reference(self, number: int) -> Reference:
        """Return an entry's reference, without its members and its age."""
        (encoded,) = self.database.execute("SELECT reference FROM records WHERE id = ?", [number]).fetchone()
        return msgspec.msgpack.decode(encoded, type=Reference)

    def held_by(self, number: int) -> list[Held]:
        (encoded,) = self.database.execute("SELECT held FROM records WHERE id = ?", [number]).fetchone()
        return msgspec.msgpack.decode(encoded, type=list[Held])

    def notes(self) -> list[str]:
        """Return sentences on what the release lacks."""
        return [note for (note,) in self.database.execute("SELECT note FROM notes")]


@contextmanager
def opened_index(slot: Slot, project: Project, jobs: int | None) -> Iterator[Index]:
    """Open the index of a stored release, and build it first unless the cache has it."""
    key = inputs_of([slot], project)[0].changes
    with closing(Cache(slot.work(LOOKUP))) as cache:
        content = cache.get(key, bytes)
        if content is None:
            from scraper.commands.lookup.building import built_index

            content = built_index(slot, project, jobs)
            # A fetch may have replaced the release meanwhile.
            if inputs_of([slot], project)[0].changes == key:
                cache.save_if_possible({key: content})
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(content)
        yield Index(database)
