"""A series' running score. It is added up from its races whenever it is asked for."""

from dataclasses import dataclass, field

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.races.chains import rounds_of
from pyramid_solitaire.races.playback import play_back
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.store import RaceStore


@dataclass
class Scoreboard:
    race_codes: list[str]
    _standings: dict[str, wire.Standing] = field(default_factory=dict)

    def add(self, race: Race) -> None:
        race = play_back(race, race.changed_at).race
        points, index = race.points(), self.race_codes.index(race.code)
        for rank, seat in enumerate(race.scorers(), 1):
            assert seat.progress
            player = wire.Player(seat.player_id, seat.name, seat.bot)
            blank = wire.Standing(0, player, 0, 0, [None] * len(self.race_codes), 0, 0)
            if seat.recording:
                blank.racer_type, blank.level = seat.recording.racer_type, seat.recording.level
            standing = self._standings.setdefault(player.id, blank)
            standing.by_round[index] = points[player.id]
            standing.points += points[player.id]
            standing.wins += rank == 1 and seat.progress.cleared > 0
            standing.cleared += seat.progress.cleared
            standing.elapsed_ms = (standing.elapsed_ms or 0) + seat.progress.elapsed_ms

    def standings(self) -> list[wire.Standing]:
        ranked = sorted(self._standings.values(), key=_order)
        ranks: dict[tuple[int, ...], int] = {}
        for place, standing in enumerate(ranked, 1):
            standing.rank = ranks.setdefault(_order(standing), place)
        return ranked


def _order(standing: wire.Standing) -> tuple[int, ...]:
    return -standing.points, -standing.wins, -standing.cleared, standing.elapsed_ms or 0


@dataclass
class SeriesReader:
    database: Database
    store: RaceStore

    async def read(self, code: str) -> wire.Series:
        latest = await self.store.read(code)
        series_code = latest.series_code
        board = Scoreboard((await rounds_of(self.database, [series_code]))[series_code])
        async for some in self.store.read_in_turns(board.race_codes):
            for latest in some:
                board.add(latest)
        return wire.Series(
            code=series_code,
            title=latest.terms.title,
            rounds=latest.terms.rounds,
            latest_code=latest.code,
            finished=not board.race_codes or bool(latest.finished_at and latest.is_last_round),
            race_codes=board.race_codes,
            standings=board.standings(),
        )
