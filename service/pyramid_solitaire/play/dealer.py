"""Deals the games that a player asks for."""

from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.clock import BEING_SET, ServiceClock
from pyramid_solitaire.daily.dailies import Dailies
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Dealing, Kind, Kinds
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.players.tokens import lock_living
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.rules import Deck, Passes, Position, Seed, shuffle
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.wire.errors import InvalidRequestError, UnavailableError


@dataclass
class Dealer:
    database: Database
    kinds: Kinds
    games: GameStore
    supply: DealSupply
    dailies: Dailies
    referee: Referee
    ids: RandomIds
    clock: ServiceClock

    async def deal(self, player_id: str, form: wire.NewGame) -> tuple[Game, bool]:
        """The game, and whether it is new."""
        kind = self.kinds[form.kind]
        if kind.dealing is Dealing.CHOSEN:
            return await self._chosen(player_id, kind, form), True
        for field in ("seed", "deck", "winnable"):
            if getattr(form, field) is not None:
                raise InvalidRequestError(f"for practice only; a {kind.name} deal is secret", field)
        if kind.dealing is Dealing.DAILY:
            game, new = await self.dailies.start(player_id, kind, form.passes)
            return await self.referee.settle(game), new
        assert kind.dealing is Dealing.SECRET
        return await self._secret(player_id, kind, form.passes)

    async def _chosen(self, player_id: str, kind: Kind, form: wire.NewGame) -> Game:
        if form.deck and form.seed:
            raise InvalidRequestError("give a seed or a deck, not both", "deck")
        if form.deck:
            game = self._new(player_id, kind, form.passes, None, form.deck)
        else:
            seed = form.seed or (
                self.ids.short_seed()
                if form.winnable is False
                else await self.supply.take(form.passes, secret=False, taker=player_id)
            )
            game = self._new(player_id, kind, form.passes, seed, shuffle(seed))
        set_by = self.clock.set_by
        await self.games.add(game)
        if self.clock.paused or self.clock.set_by != set_by:  # It may have been left behind.
            await self.games.delete(self.database, [game.id])
            raise UnavailableError(BEING_SET)
        return game

    async def _secret(self, player_id: str, kind: Kind, passes: Passes) -> tuple[Game, bool]:
        while True:
            game = await self.games.find_open(self.database, player_id, kind, passes)
            if game and not (game := await self.referee.settle(game)).end_reason:
                return game, False
            seed = await self.supply.take(passes, secret=True, taker=player_id)
            async with self.database.transaction(about=player_id) as tx:
                await lock_living(tx, player_id)  # So that a second tap finds the first one's game.
                overtaken = await self.games.find_open(tx, player_id, kind, passes)
                game = self._new(player_id, kind, passes, seed, shuffle(seed))
                if not overtaken and await self.games.insert_unless_taken(tx, game):
                    return game, True

    def _new(
        self, player_id: str, kind: Kind, passes: Passes, seed: Seed | None, deck: Deck
    ) -> Game:
        position = Position.deal(deck, passes)
        return Game.deal(self.ids.id(), player_id, kind, position, seed, self.clock.agreed())
