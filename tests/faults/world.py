"""What the clients and the nemesis of one run share."""

import asyncio

import asyncpg

from pyramid_solitaire.games.packing import unpack_deck
from pyramid_solitaire.infra.postgres.primary import connect_to_primary
from tests.faults.history import History

PATIENCE_S = 60
"""It only ends a run that has gone wrong, so it is far longer than anything should take."""
RETRY_S = 0.25
_OUT_OF_REACH = OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError


class DerailedError(Exception):
    """The service answered what no client could go on from."""


class World:
    def __init__(self, cluster, think_s):
        self.cluster, self.think_s = cluster, think_s
        self.history = History()
        self.sockets = {}
        """The open sockets that the nemesis may pick on, oldest first."""
        self.idle_players = []
        self.club, self.club_evenings = None, 0
        self.cuts_owed = 0
        self.closing = False
        self._connection = None
        self._peeking = asyncio.Lock()

    def take_cut(self):
        """Whether the move about to be sent is to have its connection cut."""
        owed = self.cuts_owed > 0
        self.cuts_owed -= owed
        return owed

    async def attempts(self, what, pause_s=RETRY_S):
        """Yields until the caller has what it wants, or the service has had long enough."""
        deadline = self.history.time_with_postgres() + PATIENCE_S
        while self.history.time_with_postgres() < deadline:
            yield
            await asyncio.sleep(pause_s)
        raise DerailedError(f"gave up on {what}")

    async def peek(self, game_id):
        """A game's deck, straight from Postgres: secret deals are rarely won without it."""
        async with self._peeking:
            async for _ in self.attempts(f"the deck of {game_id}"):
                try:
                    async with asyncio.timeout(5):
                        if not self._connection or self._connection.is_closed():
                            self._connection = await connect_to_primary(self.cluster.database_url)
                        query = "SELECT deck FROM games WHERE id = $1"
                        if deck := await self._connection.fetchval(query, game_id):
                            return unpack_deck(deck)
                except _OUT_OF_REACH:
                    self.close()
        return None

    def close(self):
        if self._connection:
            self._connection.terminate()
