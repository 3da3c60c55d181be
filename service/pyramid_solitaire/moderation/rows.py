"""Turns a query's row into the fields of a wire type."""

from datetime import datetime
from typing import Any

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.database import Row


def fields_of(row: Row) -> dict[str, Any]:
    return {
        name: wire.timestamp(value) if isinstance(value, datetime) else value
        for name, value in row._asdict().items()
    }
