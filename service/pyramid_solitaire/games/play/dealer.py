"""Deals the games that a player asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.daily.dailies import Dailies
from pyramid_solitaire.games.deals.stock import RANKED_DIFFICULTY, GradedSeed
from pyramid_solitaire.games.deals.supply import DealSupply
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import DealSource, Kind, Kinds
from pyramid_solitaire.games.play.referee import Referee
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.clock import BEING_SET, ServiceClock
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.tokens import lock_caller
from pyramid_solitaire.rules import (
    UNDO,
    Deck,
    IllegalMoveError,
    Move,
    Passes,
    Position,
    Seed,
    shuffle,
)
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
        """Returns the game, and whether this call created it."""
        kind = self.kinds[form.kind]
        if kind.deal_source is DealSource.CHOSEN:
            return await self._deal_chosen(player_id, kind, form), True
        for field in ("seed", "deck", "winnable", "difficulty", "opening"):
            if getattr(form, field) is not None:
                raise InvalidRequestError(f"for practice only; a {kind.name} deal is secret", field)
        if kind.deal_source is DealSource.DAILY:
            game, new = await self.dailies.start(player_id, kind, form.passes)
            return await self.referee.end_if_expired(game), new
        assert kind.deal_source is DealSource.SECRET
        return await self._deal_secret(player_id, kind, form.passes)

    async def _deal_chosen(self, player_id: str, kind: Kind, form: wire.NewGame) -> Game:
        _check_field_combinations(form)
        if form.deck:
            game = self._new(player_id, kind, form.passes, None, form.deck)
        elif form.seed or form.winnable is False:
            seed = form.seed or self.ids.short_seed()
            game = self._new(player_id, kind, form.passes, seed, shuffle(seed))
        else:
            deal = await self.supply.take(
                form.passes, secret=False, requester=player_id, difficulty=form.difficulty
            )
            game = self._new_graded(player_id, kind, form.passes, deal)
        if form.opening is not None:
            game = _play_opening(game, form.opening)
        set_by = self.clock.set_by
        if not await self.referee.writer.add(game):
            await self.games.insert(self.database, game)
        # A clock step during the insert may have missed this game when it shifted the others.
        if self.clock.paused or self.clock.set_by != set_by:
            await self.games.delete(self.database, [game.id])
            raise UnavailableError(BEING_SET)
        return game

    async def _deal_secret(self, player_id: str, kind: Kind, passes: Passes) -> tuple[Game, bool]:
        while True:
            game = await self.games.find_open(self.database, player_id, kind, passes)
            if game and not (game := await self.referee.end_if_expired(game)).end_reason:
                return game, False
            deal = await self.supply.take(
                passes, secret=True, requester=player_id, difficulty=RANKED_DIFFICULTY
            )
            async with self.database.transaction(lock_key=player_id) as tx:
                await lock_caller(tx, player_id)  # So that a repeated request finds this game.
                already_open = await self.games.find_open(tx, player_id, kind, passes)
                game = self._new_graded(player_id, kind, passes, deal)
                if not already_open and await self.games.insert_if_absent(tx, game):
                    return game, True

    def _new_graded(self, player_id: str, kind: Kind, passes: Passes, deal: GradedSeed) -> Game:
        game = self._new(player_id, kind, passes, deal.seed, shuffle(deal.seed))
        return replace(game, difficulty=deal.difficulty)

    def _new(
        self, player_id: str, kind: Kind, passes: Passes, seed: Seed | None, deck: Deck
    ) -> Game:
        position = Position.deal(deck, passes)
        return Game.deal(self.ids.id(), player_id, kind, position, seed, self.clock.synced())


def _check_field_combinations(form: wire.NewGame) -> None:
    if form.deck and form.seed:
        raise InvalidRequestError("give a seed or a deck, not both", "deck")
    if form.difficulty and (form.deck or form.seed or form.winnable is False):
        raise InvalidRequestError("it goes with no seed, deck or `winnable: false`", "difficulty")
    if form.opening is not None and not (form.deck or form.seed):
        raise InvalidRequestError("give the seed or the deck that it is played on", "opening")


def _play_opening(game: Game, opening: Sequence[Move]) -> Game:
    for number, move in enumerate(opening, 1):
        if move == UNDO:
            raise InvalidRequestError(f"move {number} is an undo; give those that stand", "opening")
        try:
            game = game.play(move, game.started_at)
        except IllegalMoveError as error:
            raise InvalidRequestError(f"move {number}, {move}: {error}", "opening") from None
        if game.end_reason:
            raise InvalidRequestError(f"move {number} ends the game; stop before it", "opening")
    return replace(game, assisted=True)
