"""Keeps pictures by their content, and has new ones drawn in a process of low priority."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from cachetools import LRUCache

from pyramid_solitaire.api.pictures.subjects import Subject
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.wire.errors import UnavailableError

KEPT_BYTES = 16 * 2**20
QUEUE = 16


def fingerprint(subject: Subject) -> str:
    """Changes when the picture does, and is known without drawing it."""
    return sha256(_edition() + msgspec.msgpack.encode(subject)).hexdigest()[:20]


@cache
def _edition() -> bytes:
    """A release that draws differently gives new fingerprints."""
    folder = Path(__file__).parent
    sources = sorted([*folder.glob("*.py"), *folder.glob("templates/*")])
    return sha256(b"".join(source.read_bytes() for source in sources)).digest()


class Gallery:
    def __init__(self) -> None:
        self._kept: LRUCache[str, bytes] = LRUCache(KEPT_BYTES, getsizeof=len)
        self._asking = KeyedSemaphore()
        self._pool: SolverPool | None = None
        self._used = False

    async def picture(self, subject: Subject) -> bytes:
        """Those who ask for the same at once share one drawing."""
        key = fingerprint(subject)
        async with self._asking[key]:
            if key not in self._kept:
                self._kept[key] = await self._drawn(subject)
            return self._kept[key]

    async def rest(self) -> None:
        """Ends the process, to free its memory, if it has drawn nothing since the last call."""
        used, self._used = self._used, False
        if not used and self._pool and self._pool.idle:
            await self.close()

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await pool.close()

    async def _drawn(self, subject: Subject) -> bytes:
        # Not the solver's own pool, where a flood of pictures would hold up hints.
        self._pool, self._used = self._pool or SolverPool(1, QUEUE), True
        try:
            return await self._pool.run(_draw, subject)
        except UnavailableError as busy:
            raise UnavailableError("No picture can be drawn now", busy.retry_after_s) from None


def _draw(subject: Subject) -> bytes:
    # Imported here, so that only the drawing process loads the libraries and the fonts.
    from pyramid_solitaire.api.pictures.drawing import draw

    return draw(subject)
