"""Helpers for statements that are built once and run with named arguments."""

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
    """`column = :column` for each. Not for an UPDATE, which would also set those columns."""
    return [each == bindparam(each.key) for each in columns]


def among(expression: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Like `in_`, but one prepared statement serves lists of every length."""
    return expression == any_(bindparam(name, type_=ARRAY(expression.type)))


def query_with_columns(sql: str, names: Sequence[str]) -> TextualSelect:
    """Without the names, SQLAlchemy inspects the result's columns on every run, at 1 µs each."""
    return text(sql).columns(*map(column, names))


def insert_many(table: Table, names: Sequence[str]) -> Insert:
    """Run it with `by_column(rows)`, which is cheaper than one statement for each row."""
    return insert(table).from_select(names, select(_unnested_rows(table, names)))


def update_many(table: Table, names: Sequence[str]) -> Update:
    """Run it with `by_column(rows)`. Each row must have its `id`."""
    given = _unnested_rows(table, ("id", *names))
    return (
        update(table)
        # With the join alone, a plan made for a small table could keep scanning the whole table.
        .where(table.c.id == given.c.id, table.c.id == any_(_array_argument(table, "id")))
        .values({name: given.c[name] for name in names})
    )


def by_column(rows: Sequence[Mapping[str, object]]) -> dict[str, list[object]]:
    return {f"each_{name}": [row[name] for row in rows] for name in rows[0]}


def _unnested_rows(table: Table, names: Sequence[str]) -> TableValuedAlias:
    columns = [_array_argument(table, name) for name in names]
    return func.unnest(*columns).table_valued(*names).render_derived()


def _array_argument(table: Table, name: str) -> BindParameter[Any]:
    return bindparam(f"each_{name}", type_=ARRAY(table.c[name].type))
