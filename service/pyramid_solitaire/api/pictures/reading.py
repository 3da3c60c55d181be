"""Reads a picture's subject from the views that the API gives a stranger."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.api.pictures import words
from pyramid_solitaire.api.pictures.subjects import (
    DealSubject,
    GameSubject,
    Layout,
    Racer,
    RaceSubject,
)
from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.races.view import RaceScene
from pyramid_solitaire.rules import PLACES, REMOVALS, Seed, shuffle

_ROOM = {"lobby": 4, "lanes": 5, "podium": 3}
_VISIBLE = select(players.c.id).where(
    among(players.c.id, "ids"), ~players.c.hidden, ~players.c.deleted
)


@dataclass
class Subjects:
    database: Database
    races: RaceStore
    replays: Replays
    clock: Clock

    async def race(self, code: str) -> RaceSubject:
        stored, now = await self.races.read(code), self.clock()
        race = RaceScene(stored, {}, now).view(None, "", now)
        podium = _on_podium(race)
        begun = any(seat.progress for seat in stored.seats) or race.status == "countdown"
        layout: Layout = "podium" if podium else "lanes" if begun else "lobby"
        shown = (podium or race.players)[: _ROOM[layout]]
        # Either of them may have written the title.
        authors = {stored.creator_id, stored.host_id}
        visible = await self._visible([*authors, *(one.ghost_of or one.id for one in shown)])
        seating = [seat.player_id for seat in stored.seats] + [one.id for one in stored.recordings]
        seats = sorted((racer.id for racer in shown), key=seating.index)
        host = stored.seat_of(stored.host_id)
        invites = stored.takes_players and not race.locked and len(stored.seats) < stored.room
        won = "won the race" if race.winner_id and shown[0].id == race.winner_id else "came 1st"
        return RaceSubject(
            layout=layout,
            code=race.code,
            passes=race.passes,
            title=(race.title or "") if authors <= visible else "",
            host=host.name if host and host.player_id in visible else "",
            invites=invites,
            over=stored.over,
            news=won if podium else words.race_news(race, invites=invites),
            terms=words.race_terms(race),
            racers=tuple(_racer(one, seats.index(one.id), visible) for one in shown),
            others=len(race.players) - len(shown),
        )

    async def game(self, game_id: str) -> GameSubject:
        game = await self.replays.replay(game_id)
        is_house = game.racer_type == "house"
        visible = bool(await self._visible([game.player.id]))
        gone = {card for entry in game.log for card in REMOVALS.get(entry.move, ())}
        return GameSubject(
            name=game.player.name if visible or is_house else "",
            label=words.label_of(game.racer_type, bot=game.player.bot),
            feat=words.feat_of(game),
            terms=words.game_terms(game),
            cleared=game.cleared,
            time=words.result_time(game.elapsed_ms or 0),
            moves=game.moves,
            seed=game.seed,
            raceable=visible and not (game.assisted or game.offline),
            pyramid=tuple(None if card in gone else card for card in game.deck[:PLACES]),
        )

    @staticmethod
    def deal(seed: Seed) -> DealSubject:
        """It looks nothing up, so it cannot tell that a seed is a secret one."""
        return DealSubject(seed, shuffle(seed)[:PLACES])

    async def _visible(self, ids: Iterable[str]) -> set[str]:
        return {row.id for row in await self.database.rows(_VISIBLE, ids=list(ids))}


def _on_podium(race: wire.Race) -> list[wire.Racer]:
    """As on the page: nobody in a race that nobody won, nor anyone who cleared no card."""
    contested = race.winner_id or any(one.racer_type != "player" for one in race.players)
    finished = race.status == "finished"
    return [one for one in race.players if one.cleared] if finished and contested else []


def _racer(racer: wire.Racer, seat: int, visible: set[str]) -> Racer:
    if racer.racer_type == "house":
        name = racer.name.partition(" the ")[0]
    else:
        name = racer.name if (racer.ghost_of or racer.id) in visible else ""
    label = words.label_of(racer.racer_type, bot=racer.bot)
    return Racer(name, label, seat, racer.rank, racer.cleared, words.result_of(racer))
