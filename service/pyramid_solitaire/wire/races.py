"""Races: several players on one deal."""

from typing import Annotated, Literal

from msgspec import Struct, field

from pyramid_solitaire.rules import Passes, Seed, Verdict, parse_seed
from pyramid_solitaire.wire.fields import (
    AddedQuery,
    AskedDifficulty,
    CardName,
    Cleared,
    Download,
    Elapsed,
    Form,
    Id,
    KnownGrade,
    Level,
    MoveCount,
    RaceCode,
    RacerType,
    SeedHash,
    Timestamp,
    TypedId,
    TypedPasses,
    TypedSeed,
    TypedTime,
    about,
    one_of,
    open_set,
    open_set_from,
    parsed_by,
)
from pyramid_solitaire.wire.games import GameStatus
from pyramid_solitaire.wire.names import parse_title
from pyramid_solitaire.wire.pages import Next, PageQuery
from pyramid_solitaire.wire.players import Bot, Name, Provisional
from pyramid_solitaire.wire.series import Rounds, SeriesRound, Title

RaceStatus = Literal["lobby", "countdown", "running", "finished", "cancelled"]
Start = Annotated[
    Literal["together", "anytime"],
    about("`together`: one countdown for all. `anytime`: each starts their own clock."),
]
TimeLimit = Annotated[int, about("Seconds that each game may take.", 600, ge=10, le=3600)]
MaxPlayers = Annotated[int, about("Seats.", 16, ge=2, le=100)]
TypedTitle = Annotated[
    str, about("Up to 60 characters; blank for none.", "Friday night"), parsed_by(parse_title)
]
Schedule = Annotated[
    TypedTime,
    about(
        "When a `together` race counts down by itself, with the seated players who are there: "
        "RFC 3339, up to 30 days ahead. Blank for none.",
        "2026-12-25T19:30:00+01:00",
    ),
]
Seated = Annotated[bool, about("Whether the host has a seat. An event's host can do without.")]
WantsRating = Annotated[bool, about("False opts out. True rates it where it can be.")]
Locked = Annotated[bool, about("Refuses anyone who has had no seat in the series.")]
AllowBots = Annotated[bool, about("False refuses bots a seat.")]
Listed = Annotated[bool, about("Shows in `GET /races`. Its racers don't become friends.")]
OpenTables = Annotated[
    bool,
    about(
        "Anyone may see every table of this `together` race, so it counts for no rating or board."
    ),
]
Rivals = Annotated[
    list[Level],
    about("The computer takes a seat for each of these levels.", [2, 3], max_length=7),
]
UnratedReason = Annotated[
    str,
    open_set(
        "Why the rating stood still; before the finish, why it will as things stand.",
        "opted_out", "typed_seed", "anytime", "open_tables", "no_rivals", "only_bots",
        "idle_rivals", "met_enough", "provisional_rivals", "absent", "recording", "outage",
    ),
]  # fmt: skip


class NewRace(Form, kw_only=True):
    """Without a seed the deal is secret and winnable."""

    passes: TypedPasses = Passes.THREE
    seed: TypedSeed | None = None
    start: Start = "together"
    time_limit_s: TimeLimit = 600
    max_players: MaxPlayers = 16
    format: Annotated[str, about("Who starts it, and its next round."), one_of("asked_formats")] = (
        "single"
    )
    title: TypedTitle | None = None
    rounds: (
        Annotated[int, about("Leave it out for an open-ended series.", 5, ge=1, le=20)] | None
    ) = None
    seated: Seated = True
    scheduled_for: Schedule | None = None
    rated: WantsRating = True
    locked: Locked = False
    allow_bots: AllowBots = True
    listed: Listed = False
    open_tables: OpenTables = False
    difficulty: AskedDifficulty | None = None
    rivals: Rivals = field(default_factory=list)
    ghosts: Annotated[
        list[TypedId],
        about(
            "Ended, revealed and unassisted games on one deal, each to be played back in a seat. "
            "The race takes their seed and pass mode.",
            max_length=7,
        ),
    ] = field(default_factory=list)
    club_id: (
        Annotated[TypedId, about("One of your clubs. Its members are told, and only they race.")]
        | None
    ) = None


class NewQuickRace(Form, kw_only=True):
    """Bots meet only bots, and people only people."""

    passes: TypedPasses = Passes.THREE
    opponents: Annotated[
        Literal["any", "people"],
        about("If nobody comes in time: race the computer, or go on waiting."),
    ] = "any"


def _read_seed_or_blank(sent: str | int) -> str:
    return parse_seed(sent) if str(sent).strip() else ""


class RaceChange(Form, kw_only=True):
    """What is left out stays. Only `title`, `locked` and `host_id` change after the lobby."""

    title: TypedTitle | None = None
    locked: Locked | None = None
    host_id: Annotated[TypedId, about("Hands over to this seated player.")] | None = None
    passes: TypedPasses | None = None
    seed: (
        Annotated[
            Seed,
            about(
                "Any text or integer; blank for a secret deal.",
                "pizza night",
                extra_json_schema={"x-or-type": "integer"},
            ),
            parsed_by(_read_seed_or_blank, takes=str | int),
        ]
        | None
    ) = None
    time_limit_s: TimeLimit | None = None
    max_players: MaxPlayers | None = None
    rounds: Annotated[int, about("0 makes the series open-ended.", 5, ge=0, le=20)] | None = None
    seated: Seated | None = None
    scheduled_for: Schedule | None = None
    rated: WantsRating | None = None
    allow_bots: AllowBots | None = None
    listed: Listed | None = None
    open_tables: OpenTables | None = None
    difficulty: (
        Annotated[
            Literal["", "easy", "medium", "hard"], about("Blank for the usual easy or medium.")
        ]
        | None
    ) = None
    rivals: Rivals | None = None


class NewInvitation(Form, kw_only=True):
    """Inviting someone twice is inviting them once."""

    player_id: Annotated[TypedId, about("A friend, or a player who takes anyone's invitation.")]


class Readiness(Form, kw_only=True):
    """Informs the host; it holds nothing up."""

    ready: Annotated[bool, about("False takes it back.")] = True


class Racer(Struct, gc=False):
    """A seat in a race. Rivals see counts, never cards."""

    id: Annotated[Id, about("The player's id. A recording has one of its own.")]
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
    racer_type: RacerType = "player"
    points: Annotated[
        int | None, about("For the series, from this race; set at its finish.", 4)
    ] = None
    provisional: Provisional = True
    unrated_reason: UnratedReason | None = None
    level: Level | None = None
    ghost_of: Annotated[Id | None, about("The player whose game a ghost plays back.")] = None


class Race(Struct, gc=False):
    """A whole snapshot of a race, as the caller may see it."""

    code: RaceCode
    url: Annotated[str, about("The link to share.", "https://pyramid.example/race/K7M2QX4P")]
    version: Annotated[
        int, about("Names, `connected` and the like can change without it rising.", 41)
    ]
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
    rated: Annotated[
        bool,
        about("A `together` race on a secret seed, with no opt-out, open tables or outage."),
    ]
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
    format: Annotated[
        str, about("Who starts it, and its next round."), open_set_from("formats")
    ] = "single"
    title: Title = None
    rounds: Rounds = None
    seated: Seated = True
    scheduled_for: Annotated[Timestamp | None, about("When it was set to count down.")] = None
    locked: Locked = False
    allow_bots: AllowBots = True
    listed: Listed = False
    open_tables: OpenTables = False
    takeover_at: Annotated[
        Timestamp | None,
        about("In a party whose guests are ready: when they may start it, unless the host acts."),
    ] = None
    countdown_at: Annotated[
        Timestamp | None,
        about("When the lobby counts down by itself: as scheduled, or after a rematch's wait."),
    ] = None
    idle_limit_s: Annotated[
        int | None,
        about("Set once half the people are done: a game then ends this long after a move.", 45),
    ] = None
    winner_id: Annotated[
        Id | None,
        about("At the finish: the first real player, if they cleared a card and two people moved."),
    ] = None
    series: SeriesRound = SeriesRound("", 1, None, "")
    difficulty: KnownGrade = None
    asked_difficulty: Annotated[
        str | None, open_set("What the host asked for, if anything.", "easy", "medium", "hard")
    ] = None
    rivals: Rivals = field(default_factory=list)
    ghosts: Annotated[
        list[Id], about("The ghosts' games. Empty until you may see `seed`, which they show.")
    ] = field(default_factory=list)
    opponents: Annotated[
        str | None, open_set("In a quick race, whom the caller asked for.", "any", "people")
    ] = None
    club_id: Annotated[Id | None, about("The club whose members alone can take a seat.")] = None


class WaitingCounts(Struct):
    """People who are waiting for a quick race, in each pass mode."""

    one: Annotated[int, about("With one pass.")] = field(name="1")
    three: Annotated[int, about("With three passes.", 2)] = field(name="3")
    unlimited: Annotated[int, about("With unlimited passes.")]


class Activity(Struct):
    """Who is here now. It counts people, and no bot or recording, and can be a second old."""

    online_count: Annotated[int, about("Following their events, racing or waiting.", 31)]
    racing_count: Annotated[int, about("With an open game in a race.", 12)]
    waiting_counts: WaitingCounts


class ResultsQuery(AddedQuery, kw_only=True):
    download: Download | None = None


class RaceQuery(PageQuery, kw_only=True):
    status: Annotated[RaceStatus | None, about("Only races with this status.")] = None


class ListedRaceQuery(PageQuery, kw_only=True):
    passes: TypedPasses | None = None


class Table(Struct, gc=False):
    """One racer's cards, as far as the viewer may see them."""

    player_id: Annotated[Id, about("Whose table it is.")]
    pyramid: Annotated[
        tuple[CardName | None, ...],
        about("28 places from the apex; null where a card is gone, and all null until the start."),
    ]
    waste: Annotated[
        tuple[CardName | None, ...],
        about("From bottom to top. Without `open_tables`, null for a card that you did not draw."),
    ]
    stock: Annotated[int, about("Cards left to draw.", 23)]
    pass_number: Annotated[int, about("Counts from 1.", 1)]


class Tables(Struct):
    """The tables of a race."""

    items: Annotated[list[Table], about("One for each seat, longest seated first.")]


class RacePage(Struct):
    """Races, newest first: your own by when you joined them, and a club's open ones first."""

    items: Annotated[list[Race], about("This page's races.")]
    next: Next
