"""Answers as tables for a spreadsheet. The columns have the names of the JSON's fields."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import singledispatch

from pyramid_solitaire import wire

CSV = "text/csv"

_JOINER = "\u200b"
"""It has no width, and a cell that begins with it is text in every spreadsheet."""
_SIGNS = "=+@\uff1d\uff0b\uff0d\uff20-"
# Where a list is split at semicolons, what follows one begins a cell too.
_FORMULA = re.compile(rf"(?:^|(?<=;))(?=[\s\"]*['{_SIGNS}])")
_WORDS_OF_VALUES = (
    "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|uary|ruary|ch|il|ust|tember|ober|ember"
    "|am|pm|[ety]"
)
_VALUE = re.compile(rf"true|false|#.*|(?=.*\d)(?:[\W\d]|{_WORDS_OF_VALUES})+", re.IGNORECASE)


@dataclass
class Sheet:
    name: str
    columns: Sequence[str]
    rows: list[Sequence[object]]
    more: dict[str, str] = field(default_factory=dict)
    """Further headers."""

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Content-Disposition": f'attachment; filename="pyramid-{self.name}.csv"'
        } | self.more

    def as_csv(self) -> bytes:
        """The byte order mark tells Excel that it is UTF-8."""
        written = io.StringIO()
        writer = csv.writer(written, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([self.columns, *self.rows])
        return written.getvalue().encode("utf-8-sig")


def as_text(text: str) -> str:
    """What a spreadsheet would run as a formula, or read as a number or a date, stays as it is."""
    guarded = _FORMULA.sub(_JOINER, text)
    return _JOINER + guarded if guarded == text and _VALUE.fullmatch(text) else guarded


@singledispatch
def sheet_of(answer: object) -> Sheet:
    raise TypeError(f"A {type(answer).__name__} has no table")


@sheet_of.register
def _board(board: wire.Leaderboard) -> Sheet:
    rest = "value", "cleared", "moves", "elapsed_ms", "achieved_at", "game_id"
    rows = [[one.rank, *_who(one.player), *_cells(one, rest)] for one in board.items]
    return Sheet(f"{board.board}-{board.passes}", ["rank", *_WHO, *rest], [*rows])


@sheet_of.register
def _race(race: wire.Race) -> Sheet:
    rest = (
        "racer_type", "status", "cleared", "moves", "elapsed_ms", "points", "rating_change",
        "game_id",
    )  # fmt: skip
    rows = [[one.rank, *_who(one), *_cells(one, rest)] for one in race.players]
    return Sheet(f"race-{race.code}", ["rank", *_WHO, *rest], [*rows])


@sheet_of.register
def _series(series: wire.Series) -> Sheet:
    rest = "racer_type", "points", "wins", "cleared", "elapsed_ms"
    rounds = [f"round_{number}" for number, _ in enumerate(series.race_codes, 1)]
    rows = [
        [one.rank, *_who(one.player), *_cells(one, rest), *one.by_round] for one in series.standings
    ]
    return Sheet(f"series-{series.code}", ["rank", *_WHO, *rest, *rounds], [*rows])


@sheet_of.register
def _games(page: wire.GamePage) -> Sheet:
    columns = (
        "started_at", "kind", "passes", "status", "end_reason", "cleared", "moves", "elapsed_ms",
        "assisted", "offline", "seed", "race_code", "finished_at", "id",
    )  # fmt: skip
    return Sheet("games", columns, [_cells(game, columns) for game in page.items])


_WHO = "name", "player_id", "bot"


def _who(player: wire.Player | wire.Racer) -> list[object]:
    return _cells(player, ("name", "id", "bot"))


def _cells(thing: object, names: Iterable[str]) -> list[object]:
    return [_cell(name, getattr(thing, name)) for name in names]


def _cell(name: str, value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str) or name == "passes":
        return value
    # A spreadsheet reads this as a time, and RFC 3339 as text.
    return value[:19].replace("T", " ") if name.endswith("_at") else as_text(value)
