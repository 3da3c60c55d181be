"""Reads that can share a statement, so that a step loads all it needs in one round trip."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from sqlalchemy import Executable

from pyramid_solitaire.infra.postgres.clauses import query_with_columns

Value_co = TypeVar("Value_co", covariant=True)
Mapped = TypeVar("Mapped")
Rows: TypeAlias = Sequence[Sequence[Any]]


class StaleReadError(Exception):
    """A row changed while the statement waited for its lock, so the statement must run again.

    A statement sees only what was committed when it began, apart from the rows that it locks.
    """


class Query(NamedTuple):
    """Queries that are read together share one set of names for their arguments and `ctes`."""

    select: str
    ctes: str = ""
    """For a `WITH` that writes, which Postgres allows only at the top of a statement."""


class Read(Generic[Value_co]):
    """A query, its arguments, and how its rows become a value. `Queries.read` runs it."""

    def __init__(
        self, query: Query, parse: Callable[[Rows], Value_co], **arguments: object
    ) -> None:
        self.query, self.parse, self.arguments = query, parse, arguments

    def map(self, convert: Callable[[Value_co], Mapped]) -> "Read[Mapped]":
        return Read(self.query, lambda rows: convert(self.parse(rows)), **self.arguments)


@cache
def combine_queries(*queries: Query) -> Executable:
    """One row, with an array of rows for each query. They run, and take their locks, in order."""
    ctes = ", ".join(each.ctes for each in queries if each.ctes)
    arrays = ", ".join(f"ARRAY(SELECT ROW(r.*) FROM ({each.select}) AS r)" for each in queries)
    sql = f"WITH {ctes} SELECT {arrays}" if ctes else f"SELECT {arrays}"
    return query_with_columns(sql, [f"rows_{index}" for index in range(len(queries))])
