"""Puts facts on the boards: as they happen, or all over again. Both go by the same definitions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards import club_points
from pyramid_solitaire.leaderboards.board import CLUB_POINTS, GAMES, RATINGS, Boards, Source
from pyramid_solitaire.leaderboards.entries import (
    BoardEntry,
    Keep,
    read_entries,
    remove_entries,
    remove_from_boards,
    write_entries,
)
from pyramid_solitaire.leaderboards.stats.store import Rating
from pyramid_solitaire.players.locks import LockedPlayer, lock_players
from pyramid_solitaire.players.store import player_ids_after

_PLAYERS_AT_A_TIME = 200

_Facts: TypeAlias = Mapping[Source[Any], Iterable[Any]]


@dataclass
class Scoring:
    boards: Boards
    kinds: Kinds

    async def score_games(self, tx: Transaction, events: Sequence[GameEnded]) -> None:
        """A contest's games wait for its finish: until then, an entry would give its seed away."""
        solo = [event.outcome for event in events if not event.outcome.in_race]
        await self._add(tx, {event.entrant.id: event.entrant for event in events}, {GAMES: solo})

    async def score_race(
        self,
        tx: Transaction,
        locked_players: Mapping[str, LockedPlayer],
        outcomes: Sequence[Outcome],
        ratings: Sequence[Rating],
        gains: Sequence[club_points.ClubPoints],
    ) -> None:
        await self._add(tx, locked_players, {GAMES: outcomes, RATINGS: ratings, CLUB_POINTS: gains})

    async def erase(self, tx: Transaction, player: LockedPlayer) -> None:
        await remove_entries(tx, [player])
        await club_points.erase_scores(tx, [player.id])

    async def drop_club(self, tx: Transaction, club_id: str, member_ids: Collection[str]) -> None:
        scorers = await club_points.scorers_in(tx, club_id)
        locked_players = await lock_players(tx, {*member_ids, *scorers})
        days = [
            day for day in await club_points.days_of(tx, club_id) if day.player_id in locked_players
        ]
        claims = self._claims(locked_players, {CLUB_POINTS: days})
        await remove_from_boards(tx, locked_players.values(), {mark.board for mark, _ in claims})

    async def rebuild(self, database: Database) -> int:
        """Safe while the service runs. Answers how many entries there are."""
        total, last_id = 0, ""
        while ids := await player_ids_after(database, last_id, _PLAYERS_AT_A_TIME):
            async with database.transaction() as tx:
                total += await self.rescore(tx, await lock_players(tx, ids))
            last_id = ids[-1]
        return total

    async def rescore(self, tx: Transaction, locked_players: Mapping[str, LockedPlayer]) -> int:
        """Works out these players' entries again, and answers how many they have."""
        sources = {board.source for board in self.boards.values()}
        facts = {
            source: await source.history(tx, self.kinds, [*locked_players]) for source in sources
        }
        entries = _merged([], self._claims(locked_players, facts))
        await remove_entries(tx, locked_players.values())
        await write_entries(tx, locked_players, entries)
        return len(entries)

    async def _add(
        self, tx: Transaction, locked_players: Mapping[str, LockedPlayer], facts: _Facts
    ) -> None:
        claims = self._claims(locked_players, facts)
        stored = await read_entries(tx, [mark for mark, _ in claims])
        await write_entries(tx, locked_players, _merged(stored, claims).difference(stored))

    def _claims(
        self, locked_players: Mapping[str, LockedPlayer], facts: _Facts
    ) -> list[tuple[BoardEntry, Keep]]:
        return [
            (mark, board.keep)
            for source, found in facts.items()
            for fact in found
            if not locked_players[fact.player_id].deleted
            for board in self.boards.values()
            if board.source is source
            for mark in board.marks(fact)
        ]


def _merged(
    stored: Iterable[BoardEntry], claims: Iterable[tuple[BoardEntry, Keep]]
) -> set[BoardEntry]:
    entries = {(mark.player_id, mark.board): mark for mark in stored}
    for mark, keep in claims:
        old = entries.get((mark.player_id, mark.board))
        entries[mark.player_id, mark.board] = keep(old, mark) if old else mark
    return set(entries.values())
