"""One secret deal for each UTC date and pass mode, and one attempt at it for each player."""

import datetime

from asyncpg import Record
from sqlalchemy import select, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.deals.stock import DealStock
from pyramid_solitaire.games.game import TIME_LIMIT, Game
from pyramid_solitaire.games.store import GameStore, game_from
from pyramid_solitaire.mint import Mint
from pyramid_solitaire.rules import Passes, Position, seed_hash, shuffle
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.packing import pack_deck, unpack_deck
from pyramid_solitaire.store.statement import Statement, given, matches
from pyramid_solitaire.store.tables import dailies, games
from pyramid_solitaire.wire.errors import NotFoundError, UnavailableError

_of_day = matches(dailies.c.date, dailies.c.passes)
_READ = Statement(select(dailies).where(*_of_day))
_INSERT = Statement(
    insert(dailies)
    .values(given(dailies, "date", "passes", "seed", "deck"))
    .on_conflict_do_nothing()
)
_ATTEMPT = Statement(select(games).where(*matches(games.c.player_id, games.c.passes, games.c.date)))
# This also locks the row, so nobody starts a daily while it is being revealed.
_COUNT_PLAYER = Statement(
    update(dailies)
    .where(*_of_day, ~dailies.c.revealed)
    .values(player_count=dailies.c.player_count + 1)
    .returning(dailies.c.date)
)


class Dailies:
    def __init__(
        self, database: Database, store: GameStore, stock: DealStock, mint: Mint, clock: Clock
    ) -> None:
        self._database = database
        self._store = store
        self._stock = stock
        self._mint = mint
        self._clock = clock

    async def read(
        self, passes: Passes, date: datetime.date | None, viewer_id: str | None
    ) -> wire.Daily:
        today = self._clock().date()
        date = date or today
        if date > today:
            raise NotFoundError(f"The daily of {date} has not been dealt yet")
        daily = (
            await self._deal(passes, date)
            if date == today
            else await self._database.row(_READ, date=date, passes=passes)
        )
        if daily is None:
            raise NotFoundError(f"There was no daily on {date}")
        attempt = await self._attempt(viewer_id, passes, date) if viewer_id else None
        midnight = datetime.datetime.combine(date, datetime.time(), datetime.UTC)
        return wire.Daily(
            date=date,
            passes=passes,
            seed_hash=seed_hash(daily["seed"]),
            seed=daily["seed"] if daily["revealed"] else None,
            resets_at=wire.timestamp(midnight + datetime.timedelta(days=1)),
            player_count=daily["player_count"],
            game_id=attempt.id if attempt else None,
        )

    async def start(self, player_id: str, passes: Passes) -> tuple[Game, bool]:
        """Today's game, and whether it is new."""
        date = self._clock().date()
        while not (attempt := await self._attempt(player_id, passes, date)):
            daily = await self._deal(passes, date)
            now = self._clock()
            game = Game(
                id=self._mint.id(),
                player_id=player_id,
                kind="daily",
                position=Position.deal(unpack_deck(daily["deck"]), passes),
                seed=daily["seed"],
                secret=True,
                revealed=False,
                date=date,
                started_at=now,
                expires_at=now + TIME_LIMIT,
            )
            async with self._database.transaction() as tx:
                if await self._store.insert(tx, game):
                    if not await tx.row(_COUNT_PLAYER, date=date, passes=passes):
                        raise UnavailableError("The day has just changed")
                    return game, True
        return attempt, False

    async def deal_today(self) -> None:
        """Gives every date that the service lives through its dailies, asked for or not."""
        for passes in Passes:
            await self._deal(passes, self._clock().date())

    async def _attempt(self, player_id: str, passes: Passes, date: datetime.date) -> Game | None:
        row = await self._database.row(_ATTEMPT, player_id=player_id, passes=passes, date=date)
        return game_from(row) if row else None

    async def _deal(self, passes: Passes, date: datetime.date) -> Record:
        while not (daily := await self._database.row(_READ, date=date, passes=passes)):
            seed = await self._stock.take(passes, secret=True)
            deck = pack_deck(shuffle(seed))
            await self._database.rows(_INSERT, date=date, passes=passes, seed=seed, deck=deck)
        return daily
