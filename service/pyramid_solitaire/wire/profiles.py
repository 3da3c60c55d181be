"""What anyone may know of a player, and how to complain of one."""

from typing import Annotated

from msgspec import Struct, field

from pyramid_solitaire.wire.fields import (
    Form,
    Id,
    RaceCode,
    Timestamp,
    TypedId,
    about,
    open_set_from,
    parsed_by,
)
from pyramid_solitaire.wire.leaderboards import Entry
from pyramid_solitaire.wire.names import parse_remark
from pyramid_solitaire.wire.players import Player

Complaint = Annotated[
    str,
    about("What is wrong, in 1 to 500 characters.", "Their name is an insult"),
    parsed_by(parse_remark),
]


class BoardEntry(Entry):
    """A player's place on an all-time board: among people, or a bot's among bots."""

    board: Annotated[str, about("Which board."), open_set_from("boards")]


class ModeProfile(Struct):
    """A player's results in one pass mode."""

    rating: Annotated[int | None, about("Null until the first rated race.", 1137)]
    entries: Annotated[list[BoardEntry], about("One for each all-time board that they are on.")]


class ModeProfiles(Struct):
    """A player's results by pass mode."""

    one: ModeProfile = field(name="1")
    three: ModeProfile = field(name="3")
    unlimited: ModeProfile


class HeadToHead(Struct):
    """The finished races in which both the caller and this player had a game."""

    races_played: Annotated[int, about("All of them.", 5)]
    ahead_count: Annotated[int, about("Those in which the caller did better.", 3)]
    behind_count: Annotated[int, about("Those in which this player did better.", 2)]
    race_codes: Annotated[list[RaceCode], about("The last ten, newest first.")]


class Profile(Struct):
    """What the public boards say of a player."""

    player: Player
    created_at: Annotated[Timestamp, about("When the player was made.")]
    modes: ModeProfiles
    head_to_head: Annotated[
        HeadToHead | None, about("Null without a token, and on your own profile.")
    ]


class NewReport(Form, kw_only=True):
    """Only the operator reads it. The player is not told."""

    player_id: Annotated[TypedId, about("Whom it is about.")]
    complaint: Complaint
    game_id: Annotated[TypedId, about("One of their games, if it is about a result.")] | None = None


class Report(Struct):
    """A complaint to the operator."""

    id: Id
    player_id: Annotated[Id, about("Whom it is about.")]
    complaint: Complaint
    game_id: Annotated[Id | None, about("The game that it is about, if any.")]
    created_at: Annotated[Timestamp, about("When it was made.")]
