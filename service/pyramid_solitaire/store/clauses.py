"""Conditions for statements that are built once and run with named arguments."""

from typing import Any

from sqlalchemy import ColumnElement, any_, bindparam
from sqlalchemy.dialects.postgresql import ARRAY


def matches(*columns: ColumnElement[Any]) -> list[ColumnElement[bool]]:
    """Each column equals the argument of its name. Not for an update, which would also set it."""
    return [column == bindparam(column.key) for column in columns]


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Like `in_`, but one prepared statement serves lists of every length."""
    return column == any_(bindparam(name, type_=ARRAY(column.type)))
