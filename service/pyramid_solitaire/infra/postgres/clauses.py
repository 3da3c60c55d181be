"""Helpers for statements that are built once and run with named arguments."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Column, ColumnElement, TextualSelect, any_, bindparam, column, text
from sqlalchemy.dialects.postgresql import ARRAY


def matches(*columns: ColumnElement[Any]) -> list[ColumnElement[bool]]:
    """`column = :column` for each. Not for an UPDATE, which would also set those columns."""
    return [each == bindparam(each.key) for each in columns]


def among(expression: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Like `in_`, but one prepared statement serves lists of every length."""
    return expression == any_(bindparam(name, type_=ARRAY(expression.type)))


def query_with_columns(sql: str, names: Sequence[str]) -> TextualSelect:
    """Without the names, SQLAlchemy inspects the result's columns on every run, at 1 µs each."""
    return text(sql).columns(*map(column, names))


def unexpired(expires_at: Column[Any], lifetime: timedelta) -> ColumnElement[bool]:
    """Takes the argument `now`. What was made before the clock was set back expires too."""
    now = bindparam("now", type_=expires_at.type)
    return (expires_at > now) & (expires_at <= now + 2 * lifetime)
