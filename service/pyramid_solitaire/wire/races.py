"""Races: several players on one deal."""

from typing import Annotated, Literal

from msgspec import Struct

from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.wire.fields import (
    Cleared,
    Elapsed,
    Form,
    Id,
    MoveCount,
    RaceCode,
    SeedHash,
    Timestamp,
    TypedPasses,
    TypedSeed,
    about,
)
from pyramid_solitaire.wire.games import GameStatus
from pyramid_solitaire.wire.pages import Next, PageQuery
from pyramid_solitaire.wire.players import Bot, Name

RaceStatus = Literal["lobby", "countdown", "running", "finished", "cancelled"]
Start = Annotated[
    Literal["together", "anytime"],
    about("`together`: one countdown for all. `anytime`: each starts their own clock."),
]
TimeLimit = Annotated[int, about("Seconds that each game may take.", 600, ge=10, le=3600)]
MaxPlayers = Annotated[int, about("Seats.", 16, ge=2, le=100)]


class NewRace(Form, kw_only=True):
    """Without a seed the deal is secret and winnable."""

    passes: TypedPasses = Passes.THREE
    seed: TypedSeed | None = None
    start: Start = "together"
    time_limit_s: TimeLimit = 600
    max_players: MaxPlayers = 16


class Readiness(Form, kw_only=True):
    """Informs the host; it holds nothing up."""

    ready: Annotated[bool, about("False takes it back.")] = True


class Racer(Struct, gc=False):
    """A seat in a race. Rivals see counts, never cards."""

    id: Annotated[Id, about("The player's id.")]
    name: Name
    bot: Bot
    ready: Annotated[bool, about("What the racer has told the host.")]
    connected: Annotated[bool, about("Watching with a token, or heard from within 30 s.")]
    status: Annotated[GameStatus, about("Of the racer's game; `waiting` until it is dealt.")]
    cleared: Cleared
    moves: MoveCount
    elapsed_ms: Elapsed
    rank: Annotated[int | None, about("Null for one who has not started.", 1)]
    rating_change: Annotated[int | None, about("Set when a rated race finishes.", 42)]
    game_id: Annotated[Id | None, about("The caller's own; everyone's once the race is finished.")]


class Race(Struct):
    """A whole snapshot of a race, as the caller may see it."""

    code: RaceCode
    url: Annotated[str, about("The link to share.", "https://pyramid.example/race/K7M2QX4P")]
    version: Annotated[int, about("`connected` and names can change without it rising.", 41)]
    passes: Passes
    start: Start
    status: Annotated[RaceStatus, about("An `anytime` race is `running` from its creation.")]
    host_id: Annotated[Id, about("The player who starts and closes the race.")]
    seed: Annotated[
        str | None,
        about("Shown at the finish. A typed one also shows to its creator and to those playing."),
    ]
    seed_hash: SeedHash
    verdict: Annotated[Verdict, about("Warns the lobby when a typed seed cannot be cleared.")]
    rated: Annotated[bool, about("True of a `together` race on a secret seed.")]
    time_limit_s: TimeLimit
    max_players: MaxPlayers
    starts_at: Annotated[Timestamp | None, about("When a `together` race's cards are dealt.")]
    ends_at: Annotated[
        Timestamp | None,
        about("`together`: when open games time out. `anytime`: when it closes by itself."),
    ]
    closed_at: Annotated[Timestamp | None, about("When it was closed or cancelled.")]
    server_time: Annotated[Timestamp, about("Count down by this, not by the device's clock.")]
    players: Annotated[list[Racer], about("In rank order.")]
    me: Annotated[Racer | None, about("The caller's seat, or null for a spectator.")]
    rematch_code: Annotated[
        RaceCode | None, about("The follow-up race, once someone has opened it.")
    ]
    can_start: Annotated[bool, about("Whether `start` would work for the caller now.")]
    created_at: Annotated[Timestamp, about("When the race was opened.")]


class RaceQuery(PageQuery, kw_only=True):
    status: Annotated[RaceStatus | None, about("Only races with this status.")] = None


class RacePage(Struct):
    """Races, most recently joined first."""

    items: Annotated[list[Race], about("This page's races.")]
    next: Next
