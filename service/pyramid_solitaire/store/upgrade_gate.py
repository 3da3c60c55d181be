"""Holds back what release 1.0's workers would get wrong, for as long as one of them serves."""

from time import monotonic

from sqlalchemy import text

from pyramid_solitaire.store.connections import APPLICATION
from pyramid_solitaire.store.database import Database, Queries
from pyramid_solitaire.wire.errors import UnavailableError

_TRUSTED_S = 1

_ANY_OLD_WORKER = text("""
    SELECT EXISTS (
        SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = :name
    )
""")


class UpgradeGate:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._open_until = 0.0

    async def check(self, queries: Queries | None = None) -> None:
        """A caller that is in a transaction passes it."""
        if monotonic() < self._open_until:
            return
        if await (queries or self._database).value(_ANY_OLD_WORKER, name=APPLICATION):
            raise UnavailableError("This needs every server upgraded, and one still runs 1.0", 10)
        self._open_until = monotonic() + _TRUSTED_S
