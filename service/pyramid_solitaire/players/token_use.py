"""Records when apps last used their tokens, without making a request wait for that."""

from collections.abc import Iterable

from cachetools import TTLCache
from sqlalchemy import text

from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.postgres.database import Database

_PRECISION_S = 300

_RECORD = text("""
    UPDATE tokens SET last_used_at = :now WHERE id = ANY(ARRAY(
        SELECT id FROM tokens WHERE id = ANY(:ids) FOR NO KEY UPDATE SKIP LOCKED
    ))
""")


class TokenUse:
    def __init__(self, database: Database, clock: ServiceClock) -> None:
        self._database = database
        self._clock = clock
        self._unrecorded = CoalescingQueue[str, None]()
        self._recent = TTLCache[str, None](10_000, _PRECISION_S, lambda: clock.steady().timestamp())

    def note(self, token_ids: Iterable[str]) -> None:
        for token_id in token_ids:
            if token_id not in self._recent:
                self._recent[token_id] = None
                self._unrecorded.put(token_id, None)

    async def record(self) -> None:
        """Waits for a use first."""
        used = await self._unrecorded.take_all()
        await self._database.execute(_RECORD, {"ids": list(used), "now": self._clock()})
