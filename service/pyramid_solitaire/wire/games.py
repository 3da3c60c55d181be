"""Games as their owner sees them, and what can be asked about one."""

import datetime
from typing import Annotated, Literal

from msgspec import Struct

from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.wire.fields import (
    AskedDifficulty,
    CardName,
    Cleared,
    Download,
    Elapsed,
    Form,
    Id,
    Kind,
    KnownGrade,
    MoveCount,
    MoveName,
    MoveVersion,
    RaceCode,
    RacerType,
    SeedHash,
    Timestamp,
    TypedDeck,
    TypedMove,
    TypedPasses,
    TypedSeed,
    TypedTime,
    about,
    one_of,
    open_set,
)
from pyramid_solitaire.wire.pages import Next, PageQuery
from pyramid_solitaire.wire.players import Player

MAX_LOG_ENTRIES = 5000

Offline = Annotated[
    bool, about("It was imported, so it sets no record and counts for no board or streak.")
]
GameStatus = Literal["waiting", "playing", "won", "lost"]
EndReason = Annotated[str, open_set("Why it ended.", "cleared", "stuck", "resigned", "timeout")]


class NewGame(Form, kw_only=True):
    """All but `kind` and `passes` is for practice only."""

    kind: Annotated[str, about("The kind of game."), one_of("dealt_kinds")] = "practice"
    passes: TypedPasses = Passes.THREE
    seed: TypedSeed | None = None
    deck: TypedDeck | None = None
    winnable: Annotated[
        bool | None, about("Whether a fresh seed has to be winnable; true unless given.")
    ] = None
    difficulty: AskedDifficulty | None = None
    opening: (
        Annotated[
            list[TypedMove],
            about("Moves to begin with, on a `seed` or `deck`. It is assisted.", max_length=1000),
        ]
        | None
    ) = None


class NewMove(Form, kw_only=True):
    """Sending the same move on the same version again applies it once."""

    move: TypedMove
    version: MoveVersion


class ImportedMove(Form, kw_only=True):
    """A move or an undo, and when it was made."""

    move: Annotated[str, about("Read as leniently as any move.", "3S+TH", max_length=32)]
    at_ms: Annotated[int, about("Since `started_at`.", 1840, ge=0, le=2**40 - 1)]


class GameImport(Form, kw_only=True):
    """A game that has ended. Unless its last move clears the pyramid, it was resigned."""

    key: Annotated[
        str,
        about("Your own name for it, unique among yours.", "d41c7f", min_length=1, max_length=64),
    ]
    seed: TypedSeed
    passes: TypedPasses
    started_at: Annotated[
        TypedTime, about("When it was dealt, with its time zone.", "2026-01-01T18:30:00Z")
    ]
    log: Annotated[
        list[ImportedMove],
        about("Every move and undo, in order.", min_length=1, max_length=MAX_LOG_ENTRIES),
    ]


class _Graded(Struct, kw_only=True, gc=False):
    """Keyword-only fields come last, also after those that `ExportedGame` adds."""

    difficulty: KnownGrade = None
    offline: Offline = False


class Game(_Graded):
    """A whole snapshot of a game, less what its player may not see yet."""

    id: Id
    kind: Kind
    passes: Passes
    seed: Annotated[str | None, about("Null while secret, and for a given deck.", "pizza-night")]
    seed_hash: SeedHash
    revealed: Annotated[bool, about("Whether the seed is public, and the replay once it ends.")]
    race_code: RaceCode | None
    date: Annotated[datetime.date | None, about("A daily's date, in UTC.")]
    status: Annotated[GameStatus, about("`waiting` lasts through a race's countdown.")]
    end_reason: EndReason | None
    stuck: Annotated[bool, about("No pyramid card can ever be removed again.")]
    assisted: Annotated[bool, about("Undo or a hint was used.")]
    version: Annotated[int, about("Rises with each move or undo, and on an end without one.", 2)]
    moves: MoveCount
    cleared: Cleared
    pass_number: Annotated[int, about("Counts from 1.", 1)]
    pyramid: Annotated[
        tuple[CardName | None, ...],
        about("28 places from the apex, left to right; null where a card is gone or not dealt."),
    ]
    stock: Annotated[int, about("Cards left to draw.", 23)]
    waste: Annotated[tuple[CardName, ...], about("From bottom to top.")]
    legal_moves: Annotated[list[MoveName], about("Never lists `undo`; empty once it has ended.")]
    started_at: Annotated[Timestamp, about("When the cards are dealt and the clock starts.")]
    expires_at: Annotated[Timestamp, about("A move counts only if it arrives before this.")]
    finished_at: Annotated[Timestamp | None, about("Null until the game ends.")]
    elapsed_ms: Elapsed


class GameQuery(PageQuery, kw_only=True):
    status: Annotated[GameStatus | None, about("Only games with this status.")] = None
    kind: Annotated[str, about("Only games of this kind."), one_of("kinds")] | None = None
    passes: TypedPasses | None = None
    download: Download | None = None


class GamePage(Struct):
    """Games, newest first."""

    items: Annotated[list[Game], about("This page's games.")]
    next: Next


class Hint(Struct):
    """The solver's advice on the game as it stood at `version`."""

    verdict: Verdict
    move: Annotated[MoveName | None, about("Keeps the win and makes progress, if `winnable`.")]
    undo_count: Annotated[
        int | None,
        about("If `unwinnable`, the undos that lead back to a win; null if there never was one."),
    ]
    version: Annotated[int, about("The game's version that the advice is for.")]


class LoggedMove(Struct):
    """A move, and when the server got it."""

    move: Annotated[MoveName, about("In canonical notation.")]
    at_ms: Annotated[int, about("Since the deal.", 1840)]


class Replay(Struct):
    """All that is needed to play an ended game through again."""

    seed: Annotated[str | None, about("Null for a given deck.", "pizza-night")]
    deck: Annotated[tuple[CardName, ...], about("28 pyramid cards from the apex, then the stock.")]
    passes: Passes
    player: Player
    log: Annotated[list[LoggedMove], about("The moves that stand; undone ones are left out.")]
    id: Id
    kind: Kind
    status: Annotated[GameStatus, about("`won` or `lost`.")]
    end_reason: EndReason | None
    assisted: Annotated[bool, about("Undo or a hint was used.")]
    cleared: Cleared
    moves: MoveCount
    elapsed_ms: Elapsed
    finished_at: Annotated[Timestamp | None, about("When the game ended.")]
    difficulty: KnownGrade = None
    racer_type: RacerType = "player"
    offline: Offline = False
    voided: Annotated[bool, about("The operator has struck it off the boards.")] = False


class Review(Struct):
    """Where a game was lost, and how it could have been won."""

    verdict: Annotated[Verdict, about("Of the deal, before any move.")]
    losing_move: Annotated[
        int | None, about("Zero-based index in the replay's `log` of the move that lost the win.")
    ]
    solution: Annotated[
        list[MoveName] | None,
        about("Wins from just before `losing_move`, or from the end if that is null."),
    ]
