"""Deals the games that a player asks for."""

from dataclasses import dataclass

from sqlalchemy import select, text

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.daily.dailies import Dailies
from pyramid_solitaire.deals.stock import DealStock
from pyramid_solitaire.games.game import TIME_LIMIT, UNPLAYED_LIFE, Game, Kind
from pyramid_solitaire.games.store import GameStore, game_from
from pyramid_solitaire.mint import Mint
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.rules import Deck, Passes, Position, Seed, shuffle
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, matches
from pyramid_solitaire.store.tables import games
from pyramid_solitaire.wire.errors import InvalidRequestError

_OPEN_RANKED = Statement(
    select(games).where(
        *matches(games.c.player_id, games.c.passes), text("kind = 'ranked' AND finished_at IS NULL")
    )
)


@dataclass
class Dealer:
    database: Database
    games: GameStore
    stock: DealStock
    dailies: Dailies
    referee: Referee
    mint: Mint
    clock: Clock

    async def deal(self, player_id: str, form: wire.NewGame) -> tuple[Game, bool]:
        """The game, and whether it is new."""
        if form.kind == "practice":
            return await self._practice(player_id, form), True
        for field in ("seed", "deck", "winnable"):
            if getattr(form, field) is not None:
                raise InvalidRequestError(f"for practice only; a {form.kind} deal is secret", field)
        if form.kind == "ranked":
            return await self._ranked(player_id, form.passes)
        game, new = await self.dailies.start(player_id, form.passes)
        return await self.referee.settle(game), new

    async def _practice(self, player_id: str, form: wire.NewGame) -> Game:
        if form.deck and form.seed:
            raise InvalidRequestError("give a seed or a deck, not both", "deck")
        if form.deck:
            game = self._new(player_id, "practice", form.passes, None, form.deck)
        else:
            seed = form.seed or (
                self.mint.short_seed()
                if form.winnable is False
                else await self.stock.take(form.passes, secret=False)
            )
            game = self._new(player_id, "practice", form.passes, seed, shuffle(seed))
        await self.games.insert(self.database, game)
        return game

    async def _ranked(self, player_id: str, passes: Passes) -> tuple[Game, bool]:
        while True:
            if row := await self.database.row(_OPEN_RANKED, player_id=player_id, passes=passes):
                game = await self.referee.settle(game_from(row))
                if not game.end_reason:
                    return game, False
            seed = await self.stock.take(passes, secret=True)
            game = self._new(player_id, "ranked", passes, seed, shuffle(seed))
            if await self.games.insert(self.database, game):
                return game, True

    def _new(
        self, player_id: str, kind: Kind, passes: Passes, seed: Seed | None, deck: Deck
    ) -> Game:
        now, secret = self.clock(), kind != "practice"
        return Game(
            id=self.mint.id(),
            player_id=player_id,
            kind=kind,
            position=Position.deal(deck, passes),
            seed=seed,
            secret=secret,
            revealed=not secret,
            started_at=now,
            expires_at=now + (TIME_LIMIT if secret else UNPLAYED_LIFE),
        )
