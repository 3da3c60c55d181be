"""A race's games from the deal to the results. The caller holds the race's lock, and saves it."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.results import Results
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards.entries import Entrant, lock_entrants
from pyramid_solitaire.metrics import RACES_FINISHED
from pyramid_solitaire.mint import Mint
from pyramid_solitaire.races.race import COUNTDOWN, LAST_CALL, Race
from pyramid_solitaire.races.ratings import rate
from pyramid_solitaire.rules import Position
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.packing import unpack_deck


class Course:
    def __init__(self, games: GameStore, results: Results, mint: Mint) -> None:
        self._games = games
        self._results = results
        self._mint = mint

    async def count_down(self, tx: Transaction, race: Race, now: datetime) -> Race:
        starts_at = now + COUNTDOWN
        ends_at = starts_at + timedelta(seconds=race.time_limit_s)
        race = replace(race, starts_at=starts_at, ends_at=ends_at)
        for seat in race.seats:
            race = await self.deal(tx, race, seat.player_id, starts_at)
        return race

    async def deal(self, tx: Transaction, race: Race, player_id: str, at: datetime) -> Race:
        game = Game(
            id=self._mint.id(),
            player_id=player_id,
            kind="race",
            position=Position.deal(unpack_deck(race.deck), race.passes),
            seed=race.seed,
            secret=race.secret,
            revealed=False,
            race_code=race.code,
            started_at=at,
            expires_at=at + timedelta(seconds=race.time_limit_s),
        )
        await self._games.insert(tx, game)
        return race.with_game(game)

    async def resign(self, tx: Transaction, race: Race, game_id: str, now: datetime) -> Race:
        game = await self._games.lock(tx, game_id)
        return (await self.game_ended(tx, race, game.resign(now), now))[0]

    async def game_ended(
        self, tx: Transaction, race: Race, game: Game, now: datetime
    ) -> tuple[Race, Game]:
        race = race.with_game(game)
        if race.is_played_out:
            games, entrants = await self._lock_field(tx, race)
            [games[game.id]] = await self._results.record(tx, [game], entrants)
            race, revealed = await self._finish(tx, race, games, entrants, now)
            return race, revealed[game.id]
        if game.end_reason == "cleared" and race.start == "together":
            race = await self._call_time(tx, race, game, now + LAST_CALL)
        entrants = await lock_entrants(tx, [game.player_id])
        [game] = await self._results.record(tx, [game], entrants)
        return race, game

    async def close(self, tx: Transaction, race: Race, now: datetime) -> Race:
        race = replace(race, closed_at=now)
        if race.is_played_out:
            race, _ = await self._finish(tx, race, *await self._lock_field(tx, race), now)
        return race

    async def _call_time(self, tx: Transaction, race: Race, won: Game, ends_at: datetime) -> Race:
        """After a win, an idle rival keeps nobody waiting for long."""
        if race.ends_at and race.ends_at <= ends_at:
            return race
        field = await self._games.lock_all_in(tx, race.code)
        rivals = [game for game in field if not game.end_reason and game.id != won.id]
        await self._games.save(tx, *(rival.revise(expires_at=ends_at) for rival in rivals))
        return replace(race, ends_at=ends_at)

    async def _lock_field(
        self, tx: Transaction, race: Race
    ) -> tuple[dict[str, Game], dict[str, Entrant]]:
        games = await self._games.lock_all_in(tx, race.code)
        entrants = await lock_entrants(tx, [game.player_id for game in games])
        return {game.id: game for game in games}, entrants

    async def _finish(
        self,
        tx: Transaction,
        race: Race,
        games: dict[str, Game],
        entrants: dict[str, Entrant],
        now: datetime,
    ) -> tuple[Race, dict[str, Game]]:
        revealed = await self._results.reveal(tx, games.values(), entrants)
        closed_at = race.closed_at or (now if race.start == "anytime" else None)
        race = replace(race, finished_at=now, closed_at=closed_at)
        if race.rated:
            for player_id, change in (await rate(tx, race, entrants, now)).items():
                race = race.with_seat(player_id, rating_change=change)
        tx.after_commit(RACES_FINISHED.inc)
        return race, {game.id: game for game in revealed}
