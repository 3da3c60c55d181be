"""Remembers the answer to a create for a day, so that a retry with the same key makes nothing new.

The key is claimed before the create runs, and the answer is stored after it. The answer may hold a
token, so it is encrypted with what the client sent, of which only hashes are stored.
"""

import asyncio
import zlib
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, text, update

from pyramid_solitaire import wire
from pyramid_solitaire.infra.background import Background
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.infra.postgres.schema import idempotency_keys
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.players.sealing import xor_with
from pyramid_solitaire.wire.errors import KeyReusedError, UnavailableError

LIFETIME = timedelta(days=1)
_CLAIM_LIFETIME = timedelta(seconds=30)
"""After this, the worker that claimed a key and stored no answer is taken to have died."""
_WAIT_S, _POLL_S = 5, 0.05

# A worker runs one request for a key at a time, so a claim of its own is one that it gave up.
_CLAIM = text("""
    INSERT INTO idempotency_keys AS stored (digest, fingerprint, player_id, worker_id, created_at)
    VALUES (:digest, :fingerprint, :player_id, :worker_id, :now)
    ON CONFLICT (digest) DO UPDATE SET fingerprint = :fingerprint, worker_id = :worker_id,
        created_at = :now, status = NULL, nonce = NULL, sealed = NULL
    WHERE stored.created_at <= :expired OR stored.status IS NULL
        AND (stored.worker_id = :worker_id OR stored.created_at <= :abandoned)
    RETURNING digest
""")
_key = idempotency_keys.c
_READ = select(idempotency_keys).where(*matches(_key.digest))
_claimed = _key.digest == bindparam("key"), _key.worker_id == bindparam("worker")
_STORE = update(idempotency_keys).where(*_claimed)
_RELEASE = delete(idempotency_keys).where(*_claimed, _key.status.is_(None))
_due = select(_key.digest).where(_key.created_at <= bindparam("expired")).limit(1000)
_SWEEP = delete(idempotency_keys).where(_key.digest.in_(_due))
_OF_PLAYER = select(_key.created_at).where(*matches(_key.player_id)).order_by(_key.created_at)
_ERASE = delete(idempotency_keys).where(*matches(_key.player_id))


class KeyedRequest(NamedTuple):
    player_id: str | None
    key: bytes
    """The client's key, after whose it is."""
    content: bytes
    """All that a retry must repeat."""


class Answer(NamedTuple):
    status: int
    body: bytes
    player_id: str | None = None
    """Of a player whom the request created or signed in."""
    is_replay: bool = False


class IdempotencyKeys:
    def __init__(
        self,
        database: Database,
        background: Background,
        worker_id: str,
        ids: RandomIds,
        clock: Clock,
    ) -> None:
        self._database = database
        self._background = background
        self._worker_id = worker_id
        self._ids = ids
        self._clock = clock
        self._running = KeyedSemaphore()
        self._unstored: dict[bytes, tuple[bytes, Answer]] = {}
        """Fingerprints and answers that Postgres could not take yet, by their key's digest."""

    async def once(self, request: KeyedRequest, create: Callable[[], Awaitable[Answer]]) -> Answer:
        """A refusal is not remembered, so its key can be used again."""
        digest = sha256(request.key).digest()
        async with self._running[digest]:
            if earlier := await self._claim_or_recall(digest, request):
                return earlier._replace(is_replay=True)
            claim = {"key": digest, "worker": self._worker_id}
            try:
                answer = await create()
            except Exception:
                with suppress(UnavailableError):
                    await self._database.execute(_RELEASE, claim)
                raise
            nonce = self._ids.random.randbytes(16)
            row = claim | {
                "status": answer.status,
                "nonce": nonce,
                "sealed": xor_with(_cipher_key(request, nonce), zlib.compress(answer.body)),
                "player_id": request.player_id or answer.player_id,
            }
            try:
                await self._database.execute(_STORE, row)
            except UnavailableError:  # The create has been committed, so it is answered anyway.
                self._unstored[digest] = _fingerprint(request), answer
                self._background.start(self._store_when_back(digest, row))
            return answer

    async def sweep(self) -> None:
        expired = {"expired": self._clock() - LIFETIME}
        while (await self._database.execute(_SWEEP, expired)).rowcount:
            pass

    async def export(self, player_id: str, _origin: str) -> dict[str, object]:
        rows = await self._database.rows(_OF_PLAYER, player_id=player_id)
        return {"idempotency_keys_used_at": [wire.timestamp(at) for (at,) in rows]}

    async def erase(self, tx: Transaction, player: LockedPlayer) -> None:
        await tx.execute(_ERASE, {"player_id": player.id})

    async def _claim_or_recall(self, digest: bytes, request: KeyedRequest) -> Answer | None:
        fingerprint = _fingerprint(request)
        if unstored := self._unstored.get(digest):
            _require_same(unstored[0], fingerprint)
            return unstored[1]
        for _ in range(round(_WAIT_S / _POLL_S)):
            now = self._clock()
            if await self._database.row(
                _CLAIM,
                digest=digest,
                fingerprint=fingerprint,
                player_id=request.player_id,
                worker_id=self._worker_id,
                now=now,
                expired=now - LIFETIME,
                abandoned=now - _CLAIM_LIFETIME,
            ):
                return None
            if stored := await self._database.row(_READ, digest=digest):
                _require_same(stored.fingerprint, fingerprint)
                if stored.status:
                    body = xor_with(_cipher_key(request, stored.nonce), stored.sealed)
                    return Answer(stored.status, zlib.decompress(body))
                await asyncio.sleep(_POLL_S)
        raise UnavailableError("The first request with this Idempotency-Key is still running")

    async def _store_when_back(self, digest: bytes, row: Mapping[str, object]) -> None:
        while True:
            with suppress(UnavailableError):
                await self._database.execute(_STORE, row)
                del self._unstored[digest]
                return
            await asyncio.sleep(0.5)


def _fingerprint(request: KeyedRequest) -> bytes:
    return sha256(b"fingerprint\n" + request.key + b"\n" + request.content).digest()


def _cipher_key(request: KeyedRequest, nonce: bytes) -> bytes:
    return nonce + request.key + b"\n" + request.content


def _require_same(stored: bytes, fingerprint: bytes) -> None:
    if stored != fingerprint:
        raise KeyReusedError(KeyReusedError.example)
