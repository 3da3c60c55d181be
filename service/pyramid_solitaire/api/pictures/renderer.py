"""Draws pictures in a low-priority process, and caches them by their content."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from cachetools import LRUCache

from pyramid_solitaire.api.pictures.subjects import Subject
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.wire.errors import UnavailableError

CACHE_BYTES = 16 * 2**20
QUEUE = 16


def fingerprint(subject: Subject) -> str:
    """Changes whenever the picture does, and needs no drawing."""
    return sha256(_sources_hash() + msgspec.msgpack.encode(subject)).hexdigest()[:20]


@cache
def _sources_hash() -> bytes:
    """Gives a release that draws differently new fingerprints."""
    folder = Path(__file__).parent
    patterns = ("*.py", "templates/*", "card_art/*", "fonts/*")
    sources = sorted(file for pattern in patterns for file in folder.glob(pattern))
    return sha256(b"".join(source.read_bytes() for source in sources)).digest()


class Renderer:
    def __init__(self) -> None:
        self._cache: LRUCache[str, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
        self._locks = KeyedSemaphore()
        self._pool: SolverPool | None = None
        self._used = False

    async def picture(self, subject: Subject) -> bytes:
        """Concurrent requests for the same picture share one drawing."""
        key = fingerprint(subject)
        async with self._locks[key]:
            if key not in self._cache:
                self._cache[key] = await self._draw_in_pool(subject)
            return self._cache[key]

    async def stop_if_idle(self) -> None:
        """Ends the process, to free its memory, if nothing was drawn since the last call."""
        used, self._used = self._used, False
        if not used and self._pool and self._pool.idle:
            await self.close()

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await pool.close()

    async def _draw_in_pool(self, subject: Subject) -> bytes:
        # Not the solver's own pool, where a flood of pictures would hold up hints.
        self._pool, self._used = self._pool or SolverPool(1, QUEUE), True
        try:
            return await self._pool.run(_draw, subject)
        except UnavailableError as busy:
            raise UnavailableError("No picture can be drawn now", busy.retry_after_s) from None


def _draw(subject: Subject) -> bytes:
    # Imported here, so that only the drawing process loads Jinja and resvg.
    from pyramid_solitaire.api.pictures.drawing import draw

    return draw(subject)
