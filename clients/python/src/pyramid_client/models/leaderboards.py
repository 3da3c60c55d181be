"""A board and its entries."""

import datetime as dt

from pyramid_client.models.base import Model, Page
from pyramid_client.models.players import Player


class Entry(Model, frozen=True):
    rank: int
    player: Player
    value: int
    achieved_at: dt.datetime
    game_id: str | None
    cleared: int | None
    moves: int | None
    elapsed_ms: int | None


class Leaderboard(Page[Entry], frozen=True):
    passes: str
    board: str
    total: int
    my_entry: Entry | None
