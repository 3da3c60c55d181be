"""Public profiles, and reports about players."""

from typing import Annotated

from msgspec import Struct, field

from pyramid_solitaire.wire.fields import (
    Form,
    Id,
    IdInput,
    RaceCode,
    Timestamp,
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
    """A player's place on an all-time board: among people, or among bots for a bot."""

    board: Annotated[str, about("Which board."), open_set_from("boards")]


class ModeProfile(Struct):
    """A player's results in one pass mode."""

    rating: Annotated[int | None, about("Null until the first rated race.", 1137)]
    entries: Annotated[
        list[BoardEntry], about("One for each all-time board that the player is on.")
    ]
    provisional: Annotated[
        bool, about("Whether `rating` is provisional, and so has no entry here.")
    ] = False


class ModeProfiles(Struct):
    """A player's results by pass mode."""

    one: ModeProfile = field(name="1")
    three: ModeProfile = field(name="3")
    unlimited: ModeProfile


class HeadToHead(Struct):
    """The finished races in which both the caller and this player had a game."""

    races_played: Annotated[int, about("The number of these races.", 5)]
    ahead_count: Annotated[int, about("Races in which the caller did better.", 3)]
    behind_count: Annotated[int, about("Races in which this player did better.", 2)]
    race_codes: Annotated[list[RaceCode], about("The last ten races, newest first.")]


class Profile(Struct):
    """A player's public ratings and places on the boards."""

    player: Player
    created_at: Annotated[Timestamp, about("When the player was created.")]
    modes: ModeProfiles
    head_to_head: Annotated[
        HeadToHead | None, about("Null without a token, and on your own profile.")
    ]


class NewReport(Form, kw_only=True):
    """A report about a player. Only the operator reads it, and the player is not told."""

    player_id: Annotated[IdInput, about("The reported player.")]
    complaint: Complaint
    game_id: (
        Annotated[IdInput, about("The player's game, if the report is about a result.")] | None
    ) = None


class Report(Struct):
    """A complaint to the operator."""

    id: Id
    player_id: Annotated[Id, about("The reported player.")]
    complaint: Complaint
    game_id: Annotated[Id | None, about("The reported game, if any.")]
    created_at: Annotated[Timestamp, about("When the report was made.")]
