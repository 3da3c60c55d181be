"""Players, their tokens and their statistics."""

from typing import Annotated, Literal

from msgspec import UNSET, Struct, UnsetType, field

from pyramid_solitaire.wire.fields import Form, Id, Timestamp, about, parsed_by
from pyramid_solitaire.wire.names import parse_name
from pyramid_solitaire.wire.pages import Next

Name = Annotated[
    str, about("1 to 32 characters of any script; not unique.", "Amber Ibis"), parsed_by(parse_name)
]
Bot = Annotated[bool, about("Bots have their own boards. The flag only ever turns on.")]
Secret = Annotated[
    str, about("Send it as `Authorization: Bearer <token>`. It is shown only this once.")
]
Label = Annotated[
    str, about("What the token is for, in 1 to 32 characters.", "Phone"), parsed_by(parse_name)
]
Link = Annotated[
    str,
    about("The secret of a device link.", "link_example2example3example4567", max_length=128),
]
Invites = Annotated[
    Literal["friends", "anyone", "nobody"],
    about("Who may invite you to a race. It is shown to you alone."),
]
Scope = Literal["read", "play", "manage"]
Scopes = Annotated[
    list[Annotated[Scope, parsed_by(lambda typed: typed.strip().lower())]],
    about(
        "`read` allows GETs and watching, but no export or tokens. `play` adds games and races, "
        "and `manage` everything else.",
        ["read"],
        min_length=1,
        max_length=3,
    ),
]
Provisional = Annotated[
    bool, about("True until the player has ten rated races, the first at least 48 hours ago.")
]


class Player(Struct):
    """A guest. Nobody needs an account."""

    id: Id
    name: Name
    bot: Bot
    invites: Invites | UnsetType = UNSET
    banned: Annotated[bool, about("There only on your own player, if you are.")] | UnsetType = UNSET


class NewPlayer(Form, kw_only=True):
    """A friendly name is made up if none is given."""

    name: Name | None = None
    bot: Bot = False


class PlayerChange(Form, kw_only=True):
    """What is left out stays as it is."""

    name: Name | None = None
    bot: Bot | None = None
    invites: Invites | None = None


class Registration(Struct):
    """A player, with a new token."""

    player: Player
    token: Secret


class NewToken(Form, kw_only=True):
    """A token for a device or client, or a recovery key. Its scope is `manage` unless given."""

    label: Label | None = None
    scopes: Scopes | None = None


class _Scoped(Struct, kw_only=True):
    """Keyword-only fields come last, also after those that `IssuedToken` adds."""

    scopes: Annotated[tuple[Scope, ...], about("What it may do.", ["manage"])] = ("manage",)


class Token(_Scoped):
    """One way to sign in as the player. Only a hash of its secret is stored."""

    id: Id
    label: Label | None
    created_at: Annotated[Timestamp, about("When it was issued.")]
    current: Annotated[bool, about("Whether this request was made with it.")]


class IssuedToken(Token):
    """A new token, with its secret."""

    token: Secret


class TokenPage(Struct):
    """Tokens, newest first."""

    items: Annotated[list[Token], about("This page's tokens.")]
    next: Next


class DeviceLink(Struct):
    """Signs one more device in, once."""

    link: Link
    expires_at: Annotated[Timestamp, about("It has to be used before this.")]


class DeviceLinkCheck(Form, kw_only=True):
    """A device link, to ask whose it is."""

    link: Link


class DeviceLinkUse(Form, kw_only=True):
    """A device link, and the label of the token to get for it."""

    link: Link
    label: Label | None = None


class ModeStats(Struct):
    """A player's record in one pass mode, over all kinds of game."""

    played: Annotated[int, about("`won + lost + playing`.")]
    won: Annotated[int, about("Games that ended with the pyramid cleared.")]
    lost: Annotated[int, about("Games that ended stuck, resigned or out of time.")]
    playing: Annotated[int, about("Open games. Practice counts from its first move.")]
    win_rate: Annotated[float, about("`won / (won + lost)`; 0 before any game has ended.", 0.5)]
    streak: Annotated[int, about("Wins in a row. An assisted win neither extends nor ends it.")]
    best_streak: Annotated[int, about("The longest `streak` so far.")]
    best_time_ms: Annotated[int | None, about("Of unassisted first attempts on seeded deals.")]
    fewest_moves: Annotated[int | None, about("Of unassisted first attempts on seeded deals.")]
    daily_streak: Annotated[int, about("Dailies won on days in a row, up to today or yesterday.")]
    rating: Annotated[int | None, about("Null until the first rated race.", 1137)]
    provisional: Provisional = True
    races_played: Annotated[int, about("Finished races in which you had a game.")] = 0
    races_won: Annotated[int, about("Those of which you were the `winner_id`.")] = 0


class Stats(Struct):
    """Statistics by pass mode."""

    one: ModeStats = field(name="1")
    three: ModeStats = field(name="3")
    unlimited: ModeStats
