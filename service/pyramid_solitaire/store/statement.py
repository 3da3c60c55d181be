"""SQLAlchemy statements, compiled once and then run straight on asyncpg.

Running them through an engine instead costs several times the CPU of the query itself.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Table,
    TableValuedAlias,
    any_,
    bindparam,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.sql.compiler import SQLCompiler

_DIALECT = PGDialect_asyncpg()  # type: ignore[no-untyped-call]


class Statement:
    def __init__(self, clause: ClauseElement | str) -> None:
        self._clause = text(clause) if isinstance(clause, str) else clause

    def bind(self, given: Mapping[str, object]) -> list[Any]:
        """The SQL, followed by its arguments."""
        sql, names, constants = self._compiled
        return [sql, *[constants[name] if name in constants else given[name] for name in names]]

    @cached_property
    def _compiled(self) -> tuple[str, list[str], dict[str, object]]:
        compiled = self._clause.compile(dialect=_DIALECT)
        assert isinstance(compiled, SQLCompiler)
        constants = {
            name: bind.value for bind, name in compiled.bind_names.items() if not bind.required
        }
        return compiled.string, compiled.positiontup or [], constants


def given(table: Table, *names: str) -> dict[str, Any]:
    """Values for an insert or update, each taken from the argument of the column's name."""
    return {name: bindparam(name) for name in names or table.c.keys()}


def listed(table: Table, *names: str) -> TableValuedAlias:
    """Many rows in one statement. `by_column` makes its arguments."""
    arrays = [bindparam(f"all_{name}", type_=ARRAY(table.c[name].type)) for name in names]
    return func.unnest(*arrays).table_valued(*names).render_derived("listed")


def by_column(rows: Sequence[Mapping[str, object]]) -> dict[str, list[object]]:
    """An argument `all_<name>` for each of the rows' columns."""
    return {f"all_{name}": [row[name] for row in rows] for name in rows[0]}


def matches(*columns: ColumnElement[Any]) -> list[ColumnElement[bool]]:
    """Each column equals the argument of its name."""
    return [column == bindparam(column.key) for column in columns]


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    return column == any_(bindparam(name, type_=ARRAY(column.type)))
