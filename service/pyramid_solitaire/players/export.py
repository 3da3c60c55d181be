"""Streams everything stored about a player as one JSON document."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.players.tokens import MAX_TOKENS, Caller, Tokens

CHUNK_BYTES = 32 * 1024

_encode = msgspec.json.Encoder().encode


class Paged(NamedTuple):
    """A list of any length in the export. Only one page of it is in memory at a time."""

    read: Callable[[str | None], Awaitable[tuple[Iterable[object], str | None]]]
    """Given a cursor, or None for the first page, returns the page's items and the next cursor."""


Section: TypeAlias = Callable[[str, str], Awaitable[Mapping[str, Any]]]
"""Given a player's id and the site's origin, returns some fields of `wire.Export`."""


class Exporter:
    def __init__(self, database: Database, tokens: Tokens, sections: Sequence[Section]) -> None:
        self._database = database
        self._tokens = tokens
        self._sections = sections
        self._chunk_lock = asyncio.Lock()

    async def export(self, caller: Caller, origin: str) -> AsyncIterator[bytes]:
        """The JSON of a `wire.Export`, in chunks.

        The first chunk is built before the response starts, so that an outage gives an error status
        and not a truncated body.
        """
        pieces = _pieces(await self._fields(caller, origin))
        return self._chunks(await self._next_chunk(pieces), pieces)

    async def _fields(self, caller: Caller, origin: str) -> dict[str, Any]:
        own_row = select(*players.c["created_at", "hidden", "banned", "name_locked", "rate_factor"])
        [own] = await self._database.rows(own_row.where(players.c.id == caller.id))
        fields: dict[str, Any] = {
            "player": caller.player,
            **own._asdict(),
            "created_at": wire.timestamp(own.created_at),
            "tokens": (await self._tokens.page(caller, wire.PageQuery(limit=MAX_TOKENS))).items,
        }
        for section in self._sections:
            fields |= await section(caller.id, origin)
        return msgspec.structs.asdict(wire.Export(**fields))

    async def _chunks(self, chunk: bytes, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        while chunk:
            yield chunk
            # Shielded: a disconnect cancels this task, and a cancelled query loses its connection.
            chunk = await asyncio.shield(self._next_chunk(pieces))

    async def _next_chunk(self, pieces: AsyncIterator[bytes]) -> bytes:
        """All exports share one lock: one connection in all, and one chunk per loop iteration."""
        chunk = bytearray()
        async with self._chunk_lock:
            await asyncio.sleep(0)
            async for piece in pieces:
                chunk += piece
                if len(chunk) >= CHUNK_BYTES:
                    break
        return bytes(chunk)


async def _pieces(fields: Mapping[str, object]) -> AsyncIterator[bytes]:
    for index, (name, value) in enumerate(fields.items()):
        yield (b"," if index else b"{") + _encode(name) + b":"
        if isinstance(value, Paged):
            async for piece in _list_pieces(value):
                yield piece
        else:
            yield _encode(value)
    yield b"}"


async def _list_pieces(paged: Paged) -> AsyncIterator[bytes]:
    yield b"["
    comma, cursor = b"", None
    while True:
        items, cursor = await paged.read(cursor)
        for item in items:
            yield comma + _encode(item)
            comma = b","
        if not cursor:
            break
    yield b"]"
