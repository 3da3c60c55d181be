"""Responses as CSV for a spreadsheet. The columns are named after the JSON's fields."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import singledispatch

from pyramid_solitaire import wire

CSV = "text/csv"

_ZERO_WIDTH_SPACE = "\u200b"
"""Every spreadsheet treats a cell that begins with this as text."""
_FORMULA_SIGNS = "=+@\uff1d\uff0b\uff0d\uff20-"
# In some locales a spreadsheet splits at semicolons, so a formula can also start after one.
_FORMULA = re.compile(rf"(?:^|(?<=;))(?=[\s\"]*['{_FORMULA_SIGNS}])")
_DATE_AND_NUMBER_WORDS = (
    "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|uary|ruary|ch|il|ust|tember|ober|ember"
    "|am|pm|[ety]"
)
_LOOKS_LIKE_VALUE = re.compile(
    rf"true|false|#.*|(?=.*\d)(?:[\W\d]|{_DATE_AND_NUMBER_WORDS})+", re.IGNORECASE
)


@dataclass
class Sheet:
    name: str
    columns: Sequence[str]
    rows: list[Sequence[object]]
    extra_headers: dict[str, str] = field(default_factory=dict)

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Content-Disposition": f'attachment; filename="pyramid-{self.name}.csv"'
        } | self.extra_headers

    def as_csv(self) -> bytes:
        """The byte order mark tells Excel that the file is UTF-8."""
        output = io.StringIO()
        writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([self.columns, *self.rows])
        return output.getvalue().encode("utf-8-sig")


def as_text(text: str) -> str:
    """Escapes text that a spreadsheet would run as a formula, or read as a number or a date."""
    escaped = _FORMULA.sub(_ZERO_WIDTH_SPACE, text)
    if escaped == text and _LOOKS_LIKE_VALUE.fullmatch(text):
        return _ZERO_WIDTH_SPACE + text
    return escaped


@singledispatch
def sheet_of(response: object) -> Sheet:
    raise TypeError(f"A {type(response).__name__} has no table")


@sheet_of.register
def _board(board: wire.Leaderboard) -> Sheet:
    columns = "value", "cleared", "moves", "elapsed_ms", "achieved_at", "game_id", "provisional"
    rows = [[row.rank, *_player_cells(row.player), *_cells(row, columns)] for row in board.items]
    return Sheet(f"{board.board}-{board.passes}", ["rank", *_PLAYER_COLUMNS, *columns], [*rows])


@sheet_of.register
def _race(race: wire.Race) -> Sheet:
    columns = (
        "racer_type", "status", "cleared", "moves", "elapsed_ms", "points", "rating_change",
        "game_id",
    )  # fmt: skip
    rows = [[row.rank, *_player_cells(row), *_cells(row, columns)] for row in race.players]
    return Sheet(f"race-{race.code}", ["rank", *_PLAYER_COLUMNS, *columns], [*rows])


@sheet_of.register
def _series(series: wire.Series) -> Sheet:
    columns = "racer_type", "points", "wins", "cleared", "elapsed_ms"
    rounds = [f"round_{number}" for number, _ in enumerate(series.race_codes, 1)]
    rows = [
        [row.rank, *_player_cells(row.player), *_cells(row, columns), *row.by_round]
        for row in series.standings
    ]
    return Sheet(f"series-{series.code}", ["rank", *_PLAYER_COLUMNS, *columns, *rounds], [*rows])


@sheet_of.register
def _games(page: wire.GamePage) -> Sheet:
    columns = (
        "started_at", "kind", "passes", "status", "end_reason", "cleared", "moves", "elapsed_ms",
        "assisted", "offline", "seed", "race_code", "finished_at", "id", "beaten", "held",
    )  # fmt: skip
    return Sheet("games", columns, [_cells(game, columns) for game in page.items])


@sheet_of.register
def _skill(page: wire.SkillPage) -> Sheet:
    columns = "finished_at", "beaten", "skill", "game_id"
    return Sheet(f"skill-{page.passes}", columns, [_cells(step, columns) for step in page.items])


_PLAYER_COLUMNS = "name", "player_id", "bot"


def _player_cells(player: wire.Player | wire.Racer) -> list[object]:
    return _cells(player, ("name", "id", "bot"))


def _cells(item: object, names: Iterable[str]) -> list[object]:
    return [_cell(name, getattr(item, name)) for name in names]


def _cell(name: str, value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str) or name == "passes":
        return value
    # A spreadsheet parses this format as a time, but would leave RFC 3339 as text.
    return value[:19].replace("T", " ") if name.endswith("_at") else as_text(value)
