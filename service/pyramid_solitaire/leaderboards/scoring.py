"""Puts facts on the boards: as they happen, or all over again. Both go by the same definitions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.leaderboards.board import GAMES, RATINGS, Boards, Source
from pyramid_solitaire.leaderboards.entries import read_entries, remove_entries, write_entries
from pyramid_solitaire.leaderboards.marks import Keep, Mark
from pyramid_solitaire.players.entrants import Entrant, lock_entrants
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.players.roster import player_ids_after
from pyramid_solitaire.races.editing import RaceFinished
from pyramid_solitaire.store.database import Database, Transaction

_PLAYERS_AT_A_TIME = 200

_Facts: TypeAlias = Mapping[Source[Any], Iterable[Any]]


@dataclass
class Scoring:
    boards: Boards
    kinds: Kinds

    async def score_games(self, tx: Transaction, events: Sequence[GameEnded]) -> None:
        """A contest's games wait for its finish: until then, an entry would give its seed away."""
        solo = [event.outcome for event in events if not event.outcome.in_contest]
        await self._add(tx, {event.entrant.id: event.entrant for event in events}, {GAMES: solo})

    async def score_races(self, tx: Transaction, events: Sequence[RaceFinished]) -> None:
        for event in events:
            await self._add(tx, event.entrants, {GAMES: event.outcomes, RATINGS: event.ratings})

    async def erase(self, tx: Transaction, events: Sequence[PlayerErased]) -> None:
        await remove_entries(tx, [event.entrant for event in events])

    async def rebuild(self, database: Database) -> int:
        """Safe while the service runs. Answers how many entries there are."""
        sources = {board.source for board in self.boards.values()}
        total, last_id = 0, ""
        while ids := await player_ids_after(database, last_id, _PLAYERS_AT_A_TIME):
            async with database.transaction() as tx:
                entrants = await lock_entrants(tx, ids)
                facts = {source: await source.history(tx, self.kinds, ids) for source in sources}
                entries = _merged([], self._claims(entrants, facts))
                await remove_entries(tx, entrants.values())
                await write_entries(tx, entrants, entries)
            total, last_id = total + len(entries), ids[-1]
        return total

    async def _add(self, tx: Transaction, entrants: Mapping[str, Entrant], facts: _Facts) -> None:
        claims = self._claims(entrants, facts)
        stored = await read_entries(tx, [mark for mark, _ in claims])
        await write_entries(tx, entrants, _merged(stored, claims).difference(stored))

    def _claims(self, entrants: Mapping[str, Entrant], facts: _Facts) -> list[tuple[Mark, Keep]]:
        return [
            (mark, board.keep)
            for source, found in facts.items()
            for fact in found
            if not entrants[fact.player_id].deleted
            for board in self.boards.values()
            if board.source is source
            for mark in board.marks(fact)
        ]


def _merged(stored: Iterable[Mark], claims: Iterable[tuple[Mark, Keep]]) -> set[Mark]:
    entries = {(mark.player_id, mark.board): mark for mark in stored}
    for mark, keep in claims:
        old = entries.get((mark.player_id, mark.board))
        entries[mark.player_id, mark.board] = keep(old, mark) if old else mark
    return set(entries.values())
