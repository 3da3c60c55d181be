"""A series and its standings, as the API shows them."""

from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.races.model.series import Series, Standing, ranked
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.races.storage.standings import read_standings


@dataclass
class SeriesReader:
    database: Database
    store: RaceStore

    async def read(self, code: str) -> wire.Series:
        latest = await self.store.read(code)
        if latest.latest_code != code:
            latest = await self.store.read(latest.latest_code)
        series = latest.series
        stored = await read_standings(self.database, series.code)
        standings = [each for each in stored if each.racer_id not in latest.removed_ids]
        return wire.Series(
            code=series.code,
            title=latest.title,
            rounds=latest.settings.rounds,
            latest_code=latest.code,
            finished=not series.race_codes or bool(latest.finished_at and latest.is_last_round),
            race_codes=list(series.race_codes),
            standings=[_view(rank, each, series) for rank, each in ranked(standings)],
        )


def _view(rank: int, standing: Standing, series: Series) -> wire.Standing:
    points = dict(zip(standing.rounds, standing.points_by_round, strict=True))
    return wire.Standing(
        rank=rank,
        player=wire.Player(standing.racer_id, standing.name, standing.bot),
        points=standing.points,
        wins=standing.wins,
        by_round=[points.get(round) for round in range(1, len(series.race_codes) + 1)],
        cleared=standing.cleared,
        elapsed_ms=standing.elapsed_ms,
        racer_type="house" if standing.level else "player",
        level=standing.level,
    )
