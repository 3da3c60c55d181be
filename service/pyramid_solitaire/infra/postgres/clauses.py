"""Parts of statements that are built once and run with named arguments."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Table,
    TableValuedAlias,
    TextualSelect,
    Update,
    any_,
    bindparam,
    column,
    func,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY, Insert, insert


def matches(*columns: ColumnElement[Any]) -> list[ColumnElement[bool]]:
    """Each column equals the argument of its name. Not for an update, which would also set it."""
    return [each == bindparam(each.key) for each in columns]


def among(sought: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Like `in_`, but one prepared statement serves lists of every length."""
    return sought == any_(bindparam(name, type_=ARRAY(sought.type)))


def query_with_columns(sql: str, names: Sequence[str]) -> TextualSelect:
    """Given no names, SQLAlchemy describes the columns anew at each run, for 1 µs apiece."""
    return text(sql).columns(*map(column, names))


def insert_many(table: Table, names: Sequence[str]) -> Insert:
    """Takes its rows `by_column`, which costs less than running a statement for each."""
    return insert(table).from_select(names, select(_given_rows(table, names)))


def update_many(table: Table, names: Sequence[str]) -> Update:
    """Takes its rows `by_column`, each with its `id`."""
    given = _given_rows(table, ("id", *names))
    return (
        update(table)
        # With the join alone, a plan made for a small table could go on reading all of it.
        .where(table.c.id == given.c.id, table.c.id == any_(_column_of(table, "id")))
        .values({name: given.c[name] for name in names})
    )


def by_column(rows: Sequence[Mapping[str, object]]) -> dict[str, list[object]]:
    return {f"each_{name}": [row[name] for row in rows] for name in rows[0]}


def _given_rows(table: Table, names: Sequence[str]) -> TableValuedAlias:
    columns = [_column_of(table, name) for name in names]
    return func.unnest(*columns).table_valued(*names).render_derived()


def _column_of(table: Table, name: str) -> BindParameter[Any]:
    return bindparam(f"each_{name}", type_=ARRAY(table.c[name].type))
