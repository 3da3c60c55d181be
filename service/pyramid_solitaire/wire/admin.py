"""What operators read and send. The commands' `--json` prints the same types."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from pyramid_solitaire.rules import Passes
from pyramid_solitaire.wire.clubs import ClubName, Member, MemberCount
from pyramid_solitaire.wire.fields import (
    Cleared,
    Form,
    Id,
    IdInput,
    Kind,
    MoveCount,
    RaceCode,
    Timestamp,
    about,
    open_set,
    parsed_by,
)
from pyramid_solitaire.wire.games import EndReason, Held, HeldReason
from pyramid_solitaire.wire.names import MAX_TITLE_LENGTH, parse_remark, parse_title
from pyramid_solitaire.wire.players import Bot, Name, Player, Secret
from pyramid_solitaire.wire.profiles import Complaint

MAX_LISTED = 200
"""An operator's lists have no further pages."""
MAX_RATE_FACTOR = 100

Command = Literal[
    "players rename", "players unlock", "players hide", "players unhide", "players ban",
    "players unban", "players mark-bot", "players unmark-bot", "players limits",
    "games void", "games unvoid", "games release",
    "clubs rename", "clubs unlock", "clubs suspend", "clubs unsuspend", "clubs hand-over",
    "races cancel", "reports resolve",
]  # fmt: skip
Note = Annotated[
    str, about("Why, in 1 to 500 characters.", "Reported twice"), parsed_by(parse_remark)
]
NameLocked = Annotated[bool, about("Whether an operator has set the name, so that it stays.")]
RateFactor = Annotated[
    int, about("How many times the usual rate limits a player has.", 1, ge=1, le=MAX_RATE_FACTOR)
]


class OperatorLinkUse(Form, kw_only=True):
    """The link that `operators grant` printed."""

    link: Annotated[
        str,
        about(
            "The link, or only its secret.", "oplink_example2example3example4567", max_length=512
        ),
    ]


class OperatorGrant(Struct):
    """One device's right to operate the service. An operator is not a player."""

    id: Id
    name: Annotated[str, about("The operator's name, which their actions record.", "Night shift")]
    created_at: Annotated[Timestamp, about("When the link was printed.")]
    signed_in_at: Annotated[Timestamp | None, about("When the link was used, if it has been.")]


class OperatorSignIn(Struct):
    """An operator, with a token of the scope `operate`."""

    operator: OperatorGrant
    token: Secret


class OperatorAction(Struct, kw_only=True):
    """A change that an operator made. Undoing it restores `before`."""

    number: Annotated[int | None, about("Null if nothing had to change, so nothing is logged.", 7)]
    at: Annotated[Timestamp, about("When the action was taken.")]
    command: Annotated[str, about("The command that does this.", "players ban")]
    subject: Annotated[str, open_set("What changed.", "player", "game", "race", "club", "report")]
    subject_id: Annotated[str, about("The subject's id, or a race's code.")]
    player_id: Annotated[Id | None, about("The player concerned, with whom the action is deleted.")]
    before: Annotated[dict[str, Any], about("The subject's fields before the action.")]
    after: Annotated[dict[str, Any], about("The same fields after it.")]
    note: Note | None
    undoes: Annotated[int | None, about("The number of the action that this one undid.")]
    operator_name: Annotated[str | None, about("Who took it. Null before release 1.2.")]
    operator_id: Annotated[Id | None, about("The grant that was used. Null for a command.")]
    name: Annotated[str | None, about("The present name of the player or club concerned.")] = None
    undone: Annotated[bool, about("Whether a later action has undone this one.")] = False


class OperatorActions(Struct):
    """The newest 200 actions."""

    items: Annotated[list[OperatorAction], about("Newest first.")]


class NewOperatorAction(Form, kw_only=True):
    """A command to run. `name`, `factor` and `player_id` are for the commands that they name."""

    command: Annotated[Command, about("As on the command line.")]
    subject_id: Annotated[
        IdInput, about("The id of the player, game, club or report, or the race's code.")
    ]
    note: Note | None = None
    name: (
        Annotated[str, about("The new name, for a `rename`.", "Polite", max_length=1000)] | None
    ) = None
    factor: Annotated[RateFactor, about("For `players limits`.")] | None = None
    player_id: Annotated[IdInput, about("The new owner, for `clubs hand-over`.")] | None = None


class Undoing(Form, kw_only=True):
    """The reason for undoing an action."""

    note: Note | None = None


class FiledReport(Struct):
    """A report as an operator reads it."""

    id: Id
    created_at: Annotated[Timestamp, about("When the report was made.")]
    resolved: Annotated[bool, about("Whether an operator has dealt with it.")]
    player_id: Annotated[Id, about("The reported player.")]
    name: Annotated[str, about("The player's name when they were reported.")]
    name_now: Annotated[str, about("Their name now.")]
    complaint: Complaint
    game_id: Annotated[Id | None, about("The reported game, if any.")]
    by_id: Annotated[Id | None, about("The report's author. Null once they are deleted.")]
    by_name: Annotated[str | None, about("The author's name. Null once they are deleted.")]


class FiledReports(Struct):
    """The newest 200 reports."""

    items: Annotated[list[FiledReport], about("Newest first.")]


class ReportQuery(Form, kw_only=True):
    """Which reports to list."""

    resolved_too: Annotated[bool, about("Adds the resolved reports to the open ones.")] = False


class NameQuery(Form, kw_only=True):
    """A search by name."""

    name: Annotated[
        str,
        about(
            f"Up to {MAX_TITLE_LENGTH} characters of the name, in any letter case, or a whole id.",
            "ibis",
        ),
        parsed_by(parse_title),
    ] = ""


class Timing(Struct):
    """Statistics of the gaps between moves. The wait before the first move is left out."""

    mean_gap_ms: Annotated[int, about("The mean gap.")]
    spread: Annotated[float, about("The gaps' standard deviation divided by their mean.")]
    faults: Annotated[list[HeldReason], about("What is unlike a person in them.")]


class PastGame(Struct):
    """An ended game's result and timing, without its cards or seed."""

    id: Id
    kind: Kind
    passes: Passes
    end_reason: EndReason
    cleared: Cleared
    moves: MoveCount
    elapsed_ms: Annotated[int, about("Time from the deal to the last pyramid card removed.")]
    finished_at: Annotated[Timestamp, about("When the game ended.")]
    voided: Annotated[bool, about("Whether an operator has removed it from the boards.")]
    held: Held
    held_reason: Annotated[HeldReason | None, about("Why it was held. A release keeps this.")]
    timing: Annotated[Timing | None, about("Null if the moves are too few to judge.")]


class GameDetails(PastGame):
    """What an operator needs to rule on an ended game."""

    player: Player
    race_code: Annotated[RaceCode | None, about("The game's race, if any.")]
    revealed: Annotated[bool, about("Whether it has a replay yet. Operators wait like everyone.")]
    gaps_ms: Annotated[list[int], about("The gaps that `timing` judges, up to the first 300.")]


class Suspect(Struct):
    """A held game, or a top result that is timed like a program's."""

    player_id: Annotated[Id, about("The game's player.")]
    name: Name
    game_id: Annotated[Id, about("The game.")]
    kind: Kind
    passes: Passes
    cleared: Cleared
    moves: MoveCount
    elapsed_ms: Annotated[int, about("Time from the deal to the last pyramid card removed.")]
    finished_at: Annotated[Timestamp, about("When the game ended.")]
    held: Held
    timing: Annotated[Timing | None, about("Null if the moves are too few to judge.")]
    rank: Annotated[int | None, about("The rank on `board`.")]
    board: Annotated[str | None, about("Where the game ranks best, or else its player does.")]


class Suspects(Struct):
    """The newest 200 held games, then other suspect results."""

    items: Annotated[list[Suspect], about("Held games first, each player's together.")]


class FoundPlayers(Struct):
    """The newest 200 players that match, hidden and private ones too."""

    items: Annotated[list[Player], about("Newest first.")]


class PlayerDetails(Struct):
    """A player as an operator sees them."""

    id: Id
    name: Name
    created_at: Annotated[Timestamp, about("When the player was created.")]
    bot: Bot
    hidden: Annotated[bool, about("Whether an operator keeps them off the boards.")]
    banned: Annotated[bool, about("Whether an operator has banned them.")]
    name_locked: NameLocked
    private: Annotated[bool, about("Whether they keep themselves off public boards.")]
    rate_factor: RateFactor
    game_count: Annotated[int, about("How many games they have.")]
    games: Annotated[list[PastGame], about("Their last ten ended games.")]
    reports: Annotated[list[FiledReport], about("The reports about them, newest first.")]
    actions: Annotated[list[OperatorAction], about("The actions that concern them, newest first.")]


class FoundClub(Struct):
    """A club as an operator sees it, which is without its invitation."""

    id: Id
    name: ClubName
    created_at: Annotated[Timestamp, about("When the club was created.")]
    name_locked: NameLocked
    suspended: Annotated[bool, about("Whether an operator has stopped its invitation and races.")]
    member_count: MemberCount


class FoundClubs(Struct):
    """The newest 200 clubs that match."""

    items: Annotated[list[FoundClub], about("Newest first.")]


class InspectedClub(FoundClub):
    """A club with its members, as an operator sees it."""

    members: Annotated[list[Member], about("The owner, then admins, then members.")]
    actions: Annotated[list[OperatorAction], about("The actions on the club, newest first.")]


class OpenRace(Struct):
    """A race that is neither finished nor cancelled."""

    code: RaceCode
    status: Annotated[str, open_set("Where the race stands.", "lobby", "countdown", "running")]
    passes: Passes
    seated: Annotated[int, about("How many players have a seat.")]
    listed: Annotated[bool, about("Whether anyone can find it.")]
    title: Annotated[str | None, about("The race's title, if any.")]


class PostgresStatus(Struct):
    """The database."""

    version: Annotated[str, about("The server's version.")]
    size_bytes: Annotated[int, about("The database's size on disk.")]
    connections: Annotated[int, about("Open connections to the database.")]


class RedisStatus(Struct):
    """The cache."""

    version: Annotated[str, about("The server's version.")]
    memory_bytes: Annotated[int, about("The memory that the whole server uses.")]


class ServiceStatus(Struct):
    """What is going on now."""

    online_count: Annotated[int | None, about("People online. Null without Redis.")]
    racing_count: Annotated[int, about("People in a race's game.")]
    open_game_count: Annotated[int, about("Games that have not ended.")]
    race_counts: Annotated[dict[str, int], about("Open races by status.")]
    races: Annotated[list[OpenRace], about("The 50 open races that changed last.")]
    open_report_count: Annotated[int, about("Reports that are not resolved.")]
    held_game_count: Annotated[int, about("Games that wait to be released or voided.")]
    deals_in_stock: Annotated[dict[str, int], about("Winnable deals kept ready, by pass mode.")]
    postgres: PostgresStatus
    redis: Annotated[RedisStatus | None, about("Null if Redis does not answer.")]
    backup_age_s: Annotated[int | None, about("The last good backup's age. Null if there is none.")]
