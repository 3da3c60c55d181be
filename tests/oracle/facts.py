"""What happened, with none of the service's totals in it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

MODES = ("1", "3", "unlimited")
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Player:
    id: str
    bot_since: datetime | None = None
    hidden: bool = False
    deleted_at: datetime | None = None
    blocked: frozenset[str] = frozenset()

    def was_deleted(self, at):
        return self.deleted_at is not None and self.deleted_at <= at


@dataclass(frozen=True)
class Game:
    id: str
    player_id: str
    kind: str
    passes: str
    seed: str | None
    date: date | None
    """Of a daily."""
    revealed: bool
    started_at: datetime
    first_move_at: datetime | None
    last_move_at: datetime | None
    assisted_at: datetime | None
    """Of the first hint or undo."""
    finished_at: datetime | None
    end_reason: str | None
    cleared: int
    moves: int
    elapsed_ms: int
    by_bot: bool
    """In a race: the player was a bot at the deal."""
    came: bool
    """In a race: the player looked at it between the deal and this game's end."""
    field: tuple[tuple[int, int, int], ...] = ()
    """In a ranked game: each computer racer's cards cleared, time and moves."""
    voided: bool = False
    was_held: bool = False
    released: bool = False

    @property
    def reaches_boards(self):
        return not self.voided and (self.released or not self.was_held)

    @property
    def beaten(self):
        orders = [(-cleared, elapsed_ms, moves) for cleared, elapsed_ms, moves in self.field]
        return sum(self.order[:3] < order for order in orders) if self.cleared else 0

    @property
    def won(self):
        return self.end_reason == "cleared"

    @property
    def counts(self):
        return self.kind != "practice" or self.first_move_at is not None

    @property
    def placed_at(self):
        """Its place in a streak. An abandoned game's is at its last move."""
        abandoned = self.end_reason in (None, "timeout")
        return (self.last_move_at or self.started_at) if abandoned else self.finished_at

    @property
    def order(self):
        """Among games on one deal, the least is the best."""
        return -self.cleared, self.elapsed_ms, self.moves, self.finished_at

    def counts_for(self, rival):
        """Only people count for a person, and anyone for a bot."""
        return rival.by_bot or not self.by_bot


@dataclass(frozen=True)
class Race:
    code: str
    passes: str
    together: bool
    secret: bool
    finished_at: datetime | None
    games: tuple[Game, ...]
    """In seating order."""
    removed_ids: frozenset[str]
    """Of the players whom the host has removed from its room. Their games stand."""
    opted_out: bool
    open_tables: bool
    cancelled: bool
    previous_code: str | None
    rounds: int | None
    closes_series: bool
    club_id: str | None = None
    met_an_outage: bool = False

    @property
    def unrated_reason(self):
        reasons = {
            "anytime": not self.together,
            "typed_seed": not self.secret,
            "open_tables": self.open_tables,
            "opted_out": self.opted_out,
            "outage": self.met_an_outage,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    @property
    def winner_id(self):
        if not (self.finished_at and self.games):
            return None
        first = self.standings[0]
        movers = [game for game in self.games if game.moves and game.counts_for(first)]
        return first.player_id if first.cleared and len(movers) >= 2 else None

    @property
    def standings(self):
        """Games that time out together can be equal in everything. Then the seating decides."""
        return sorted((game for game in self.games if game.end_reason), key=lambda g: g.order)


@dataclass(frozen=True)
class Facts:
    now: datetime
    players: dict[str, Player]
    games: list[Game]
    races: list[Race]

    @property
    def today(self):
        return self.now.date()

    @cached_property
    def ended(self):
        """The ended games that count, in the order of their ending."""
        ended = (game for game in self.games if game.end_reason and game.counts)
        return sorted(ended, key=lambda game: game.finished_at)


def ranked_games(facts):
    """Those that reach the boards, by player and mode."""
    ranked = (game for game in facts.ended if game.kind == "ranked" and game.reaches_boards)
    return by_player_and_mode(ranked)


def skill_from(games):
    return sum(game.beaten for game in games[-20:]) if games else None


def grouped(games, key):
    groups = defaultdict(list)
    for game in games:
        groups[key(game)].append(game)
    return groups


def by_player_and_mode(games):
    return grouped(games, lambda game: (game.player_id, game.passes))


def winning_runs(games):
    """The wins between one loss and the next. An assisted win neither adds to a run nor ends it."""
    runs = [[]]
    for game in games:
        if not game.won:
            runs.append([])
        elif not game.assisted_at:
            runs[-1].append(game)
    return runs
