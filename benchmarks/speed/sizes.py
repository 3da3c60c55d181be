"""How much each measure does. The docs' figures are for `FULL`."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.builds import WORKING_TREE, Build


@dataclass(frozen=True)
class Size:
    sockets: int = 200
    rounds: int = 3
    """Of throughput, and of races."""
    seconds: float = 10
    warm_up_s: float = 3
    warm_up_moves: int = 15_000
    solved_deals: int = 200
    racers: int = 2000
    race_seconds: float = 20
    pace_ms: int = 2000
    head_start: int = 60
    """The most moves that a race has behind it when timing begins."""
    saturate: bool = True
    """Whether a spell with the solver saturated follows the calm one."""
    reviewed_games: int = 700
    big_race: tuple[int, int] = (100, 300)
    """Racers and spectators."""
    ordinary_tables: int = 5
    misbehaving_seconds: float = 10
    misbehaving: str = ""
    """Only the misbehaving clients whose title holds this."""
    idle_sockets: int = 10_000
    idle_seconds: float = 4
    filled_games: int = 1_000_000
    board_requests: int = 100
    """For each board, period, filter and kind of page."""
    unread_s: float = 60
    steady_games: int = 9000
    """Played at 30 a second, to see what autovacuum leaves."""
    games_each: int = 10
    solver_deals: int = 1500
    starts: int = 5
    calls: int = 100
    """The most calls of one route in a round."""
    lines: tuple[str, ...] = ("all",)
    """Which of the routes' scenarios are played."""
    services: tuple[str, ...] = ("empty", "history")
    show_sql: bool = False
    deal_stock: int | None = None
    """None leaves the service's own setting."""
    peers: bool = True
    against: tuple[str, ...] = ()
    """Which of throughput's other contenders play. Empty for all of them."""
    packages: bool = True
    """Whether npm packages may be installed. Without them the generator is slower."""
    decks: Path | None = None
    beside: Build | None = None

    @property
    def builds(self):
        return (WORKING_TREE, self.beside) if self.beside else (WORKING_TREE,)


FULL = Size()
QUICK = Size(
    rounds=1,
    seconds=3,
    warm_up_s=1,
    warm_up_moves=0,
    solved_deals=40,
    racers=200,
    big_race=(25, 25),
    race_seconds=4,
    misbehaving_seconds=2,
    idle_sockets=1000,
    idle_seconds=1,
    filled_games=20_000,
    board_requests=5,
    unread_s=3,
    steady_games=300,
    games_each=1,
    solver_deals=100,
    starts=2,
    calls=40,
    lines=("race", "mix", "move"),
    services=("empty",),
    deal_stock=4,
)
