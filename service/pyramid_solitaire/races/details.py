"""The part of a race that is stored in `race_details`, since `races` can gain no column."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.infra.postgres.schema import race_details
from pyramid_solitaire.races.formats import FORMATS, SINGLE
from pyramid_solitaire.races.race import Race, Terms

_PLAIN = (
    "series_code", "round", "closes_series", "scheduled_for", "countdown_at", "host_acted_at",
    "difficulty",
)  # fmt: skip
COLUMNS = ("format", *_PLAIN, *Terms.__struct_fields__, "recorded")
_FOR_SEARCHES = ("on_list", "unseated_host_id", "gathering")

_new = insert(race_details)
_SAVE = _new.on_conflict_do_update(
    constraint=race_details.primary_key,
    set_={name: _new.excluded[name] for name in (*COLUMNS, *_FOR_SEARCHES)},
)


def fields_from(code: str, values: Sequence[Any]) -> dict[str, Any]:
    """Takes `COLUMNS`, which are all null for a race with no row."""
    if values[0] is None:
        return {"format": SINGLE, "series_code": code}
    terms = Terms(*values[1 + len(_PLAIN) : -1])
    return {
        "format": FORMATS[values[0]],
        **dict(zip(_PLAIN, values[1:], strict=False)),
        "terms": replace(terms, barred=tuple(terms.barred), rivals=tuple(terms.rivals)),
    }


async def save_details(tx: Transaction, before: Race | None, after: Race) -> None:
    if (row := _row(after)) != (before and _row(before)):
        await tx.execute(_SAVE, row)


def _row(race: Race) -> dict[str, object]:
    return {
        "race_code": race.code,
        "format": race.format.name,
        "on_list": race.terms.listed and not race.over,
        "unseated_host_id": race.unseated_host_id,
        "gathering": race.is_gathering,
        "recorded": bool(race.recordings or race.reserves),
        **{name: getattr(race, name) for name in _PLAIN},
        **asdict(race.terms),
    }
