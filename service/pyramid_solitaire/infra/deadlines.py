"""Handles rows whose `due_at` has passed. Any worker may claim a row, so restarts lose none."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

import structlog
from sqlalchemy import Column, bindparam, select, update

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()

_BATCH_SIZE = 50
_LEASE = timedelta(seconds=4)


class Deadline:
    def __init__(
        self, key: Column[Any], due_at: Column[Any], handle: Callable[[str], Awaitable[object]]
    ) -> None:
        """`handle` is given the key of a row that is due, and sets the row's next deadline."""
        self._handle = handle
        due = (
            select(key, due_at.label("was_due_at"))
            .where(due_at <= bindparam("now"))
            .order_by(due_at)
            .limit(_BATCH_SIZE)
            .with_for_update(key_share=True, skip_locked=True)
            .cte("due")
        )
        # A claim postpones the row by a lease. If the worker dies, another worker claims it again.
        self._claim = (
            update(key.table)
            .where(key == due.c[key.key])
            .values({due_at: bindparam("lease")})
            .returning(due.c.was_due_at, key)
        )

    async def handle_due(self, database: Database, clock: Clock) -> None:
        """Handles each row that is due, the earliest first."""
        while True:
            now = clock()
            claimed = await database.rows(self._claim, now=now, lease=now + _LEASE)
            for _, key in sorted(claimed):
                try:
                    await self._handle(key)
                except UnavailableError:
                    raise
                except Exception:
                    log.exception("a deadline failed")
            if len(claimed) < _BATCH_SIZE:
                return
