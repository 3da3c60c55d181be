"""Writes that can share a statement, so that a transaction stores all it changed in one round trip.

Each write takes its rows as one JSON argument, which costs far less to encode than an argument or
an array for each column.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter, itemgetter
from typing import TypeAlias

import msgspec
from sqlalchemy import Executable, LargeBinary, Table, text
from sqlalchemy.dialects.postgresql.asyncpg import dialect

Values: TypeAlias = Mapping[str, object]
"""One row, by column name. A column that is left out is written as NULL."""

_DIALECT = dialect()  # type: ignore[no-untyped-call]


@dataclass(frozen=True, eq=False)
class Write:
    """A statement whose one argument is a JSON array of rows. `Queries.write` runs it."""

    tables: tuple[str, ...]
    """All that it changes. The argument has the name of the first."""
    sql: str
    ctes: str = ""
    """For a `WITH` that writes, which Postgres allows only at the top of a statement."""
    key: tuple[str, ...] = ()
    """If given, a row replaces an unsent one that has the same values in these columns."""


def inserting(table: Table, names: Sequence[str] = (), **computed: str) -> Write:
    """`names` are the columns to write, by default all. `computed` gives SQL for some of them."""
    names = names or table.c.keys()
    rows = _given(table, names, **computed)
    return Write((table.name,), f"INSERT INTO {table.name} ({', '.join(names)}) {rows}")


def upserting(table: Table) -> Write:
    key = tuple(table.primary_key.columns.keys())
    changes = ", ".join(
        f"{each.key} = excluded.{each.key}" for each in table.c if each.key not in key
    )
    sql = f"{inserting(table).sql} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"
    return Write((table.name,), sql, key=key)


def updating(table: Table, names: Sequence[str] = ()) -> Write:
    """For a table whose key is one column, which each row must have beside `names`."""
    [key] = table.primary_key.columns.keys()
    names = names or [each.key for each in table.c if each.key != key]
    sql = f"""
        WITH given AS ({_given(table, (key, *names))})
        UPDATE {table.name} SET {", ".join(f"{name} = given.{name}" for name in names)}
        FROM given WHERE {_among_given(table, [key])}
    """
    return Write((table.name,), sql, key=(key,))


def deleting(table: Table, *names: str) -> Write:
    """Deletes what equals a given row in these columns. An index must start with the first."""
    sql = f"""
        WITH given AS ({_given(table, names)})
        DELETE FROM {table.name} USING given WHERE {_among_given(table, names)}
    """
    return Write((table.name,), sql)


class PendingWrites(dict[Write, list[Values]]):
    """Rows that have not been sent yet. No two of the writes may change the same table."""

    def clashes_with(self, write: Write) -> bool:
        """The parts of one statement run in no set order, and do not see each other's changes."""
        return any(each is not write and each.tables[0] == write.tables[0] for each in self)

    def are_needed_by(self, statement: Executable) -> bool:
        return any(not _words_in(statement).isdisjoint(each.tables) for each in self)

    def take(self) -> tuple[Executable, dict[str, str]]:
        """One statement for all of them, and its arguments."""
        arguments = {each.tables[0]: _encode(each, rows) for each, rows in self.items()}
        statement = _combine(frozenset(self))
        self.clear()
        return statement, arguments


def _encode(write: Write, rows: list[Values]) -> str:
    if write.key and len(rows) > 1:
        rows = list(dict(zip(map(itemgetter(*write.key), rows), rows, strict=True)).values())
    return msgspec.json.encode(rows).decode()


@cache
def _combine(writes: Iterable[Write]) -> Executable:
    ctes = (
        cte
        for each in sorted(writes, key=attrgetter("tables"))
        for cte in (each.ctes, f"{each.tables[0]}_written AS ({each.sql})")
    )
    return text(f"WITH {', '.join(filter(None, ctes))} SELECT")


@lru_cache(maxsize=256)
def _words_in(statement: Executable) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", str(statement)))


def _given(table: Table, names: Sequence[str], **computed: str) -> str:
    types = {name: table.c[name].type.compile(_DIALECT) for name in names}
    for name in names:
        if isinstance(table.c[name].type, LargeBinary):
            types[name], computed[name] = "text", f"decode({name}, 'base64')"
    values = [f"{computed.get(name, name)} AS {name}" for name in names]
    columns = ", ".join(f"{name} {type}" for name, type in types.items())
    return f"SELECT {', '.join(values)} FROM json_to_recordset(:{table.name}) AS given ({columns})"


def _among_given(table: Table, names: Sequence[str]) -> str:
    # With the join alone, a plan made for a small table could keep scanning the whole table.
    indexed = f"{table.name}.{names[0]} = ANY(ARRAY(SELECT {names[0]} FROM given))"
    return " AND ".join([indexed, *(f"{table.name}.{name} = given.{name}" for name in names)])
