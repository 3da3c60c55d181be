"""Recordings in Postgres."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import asdict, replace
from sqlalchemy import delete, exists, func, insert, select

from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import players, recordings
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.recording import Recording

HAS_A_GHOST = exists().where(recordings.c.ghost_of == players.c.id)

_players_name = select(players.c.name).where(players.c.id == recordings.c.ghost_of)
_name = func.coalesce(recordings.c.name, _players_name.scalar_subquery())
_READ = (
    select(
        recordings.c.race_code,
        recordings.c.reserve,
        *(
            _name if field == "name" else recordings.c[field]
            for field in Recording.__struct_fields__
        ),
    )
    .where(among(recordings.c.race_code, "codes"))
    .order_by(recordings.c.race_code, recordings.c.place)
)
_RACE_OF = select(recordings.c.race_code).where(
    *matches(recordings.c.game_id), recordings.c.ghost_of.is_(None)
)
_DELETE = delete(recordings).where(*matches(recordings.c.race_code))


async def with_recordings(queries: Queries, races: Collection[Race]) -> dict[str, Race]:
    found = defaultdict(list)
    rows = await queries.rows(_READ, codes=[race.code for race in races]) if races else ()
    for code, reserve, *fields in rows:
        found[code, reserve].append(Recording(*fields))
    return {
        race.code: replace(
            race, recordings=tuple(found[race.code, False]), reserves=tuple(found[race.code, True])
        )
        for race in races
    }


async def race_of_house_game(queries: Queries, game_id: str) -> str | None:
    code: str | None = await queries.value(_RACE_OF, game_id=game_id) if is_id(game_id) else None
    return code


async def save_recordings(tx: Transaction, before: Race | None, after: Race) -> None:
    stored, rows = _rows(before) if before else [], _rows(after)
    if stored and rows != stored:
        await tx.execute(_DELETE, {"race_code": after.code})
    if rows and rows != stored:
        await tx.execute(insert(recordings), rows)


def _rows(race: Race) -> list[dict[str, object]]:
    return [
        asdict(one)
        | {"race_code": race.code, "place": place, "reserve": place >= len(race.recordings)}
        | {"name": None if one.ghost_of else one.name}
        for place, one in enumerate((*race.recordings, *race.reserves))
    ]
