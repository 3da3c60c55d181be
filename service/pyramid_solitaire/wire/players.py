"""Players, their tokens and their statistics."""

from typing import Annotated, Literal

from msgspec import UNSET, Struct, UnsetType, field

from pyramid_solitaire.wire.fields import Form, Id, Timestamp, about, parsed_by
from pyramid_solitaire.wire.names import parse_name
from pyramid_solitaire.wire.pages import Next

Name = Annotated[
    str, about("1 to 32 characters of any script; not unique.", "Amber Ibis"), parsed_by(parse_name)
]
Bot = Annotated[bool, about("Bots have their own boards. Once set, the flag cannot be cleared.")]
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
    about("Who may invite you to a race. Only you see this field."),
]
Scope = Literal["read", "play", "manage"]
RouteScope = Scope | Literal["operate"]
"""No player's token has `operate`."""
Scopes = Annotated[
    list[Annotated[Scope, parsed_by(lambda text: text.strip().lower())]],
    about(
        "`read` allows GETs and watching, but no export or tokens. `play` adds games and races, "
        "and `manage` everything else.",
        ["read"],
        min_length=1,
        max_length=3,
    ),
]
Private = Annotated[
    bool,
    about("Keeps you off public boards, and shows your profile only to your clubs and rivals."),
]
ObtainedThrough = Annotated[
    list[Id], about("The tokens and passkeys that led to this one, the direct one last.")
]
Provisional = Annotated[
    bool, about("True until the player has ten rated races, the first at least 48 hours ago.")
]


class Player(Struct):
    """A player. There are no accounts: a token identifies the player."""

    id: Id
    name: Name
    bot: Bot
    invites: Invites | UnsetType = UNSET
    banned: (
        Annotated[bool, about("Present only if you are banned, on your own player.")] | UnsetType
    ) = UNSET
    private: (
        Annotated[bool, about("Present only if you are private, on your own player.")] | UnsetType
    ) = UNSET


class NewPlayer(Form, kw_only=True):
    """A player to create. A name is generated if none is given."""

    name: Name | None = None
    bot: Bot = False


class PlayerChange(Form, kw_only=True):
    """Changes to the player. An omitted field is unchanged."""

    name: Name | None = None
    bot: Bot | None = None
    invites: Invites | None = None
    private: Private | None = None


class Registration(Struct):
    """A player, with a new token."""

    player: Player
    token: Secret


class NewToken(Form, kw_only=True):
    """A token for a device or client, or a recovery key. The default scope is `manage`."""

    label: Label | None = None
    scopes: Scopes | None = None


class Token(Struct):
    """One way to sign in as the player. Only a hash of its secret is stored."""

    id: Id
    label: Label | None
    created_at: Annotated[Timestamp, about("When the token was issued.")]
    current: Annotated[bool, about("Whether this request was made with this token.")]
    scopes: Annotated[tuple[Scope, ...], about("What the token may do.", ["manage"])]
    client_id: Annotated[
        str | None, about("The unchecked name of an app that you approved.", "Race bot")
    ]
    last_used_at: Annotated[
        Timestamp | None, about("To within five minutes. Always null for a `manage` token.")
    ]
    obtained_through: ObtainedThrough


class IssuedToken(Token):
    """A new token, with its secret."""

    token: Secret


class TokenPage(Struct):
    """Tokens, newest first."""

    items: Annotated[list[Token], about("This page's tokens.")]
    next: Next


class DeviceLink(Struct):
    """A single-use link that signs in another device."""

    link: Link
    expires_at: Annotated[Timestamp, about("When the link stops working.")]


class DeviceLinkCheck(Form, kw_only=True):
    """A device link whose player is to be looked up."""

    link: Link


class DeviceLinkUse(Form, kw_only=True):
    """A device link to exchange for a token, and that token's label."""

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
    best_time_ms: Annotated[
        int | None, about("The fastest unassisted win on a first attempt at a seed.")
    ]
    fewest_moves: Annotated[
        int | None, about("The shortest unassisted win on a first attempt at a seed.")
    ]
    daily_streak: Annotated[int, about("Dailies won on days in a row, up to today or yesterday.")]
    rating: Annotated[int | None, about("Null until the first rated race.", 1137)]
    provisional: Provisional = True
    races_played: Annotated[int, about("Finished races in which you had a game.")] = 0
    races_won: Annotated[int, about("Races in which you were the `winner_id`.")] = 0
    skill: Annotated[
        int | None,
        about("The sum of `beaten` over the last 20 ranked games. Null before the first.", 112),
    ] = None


class Stats(Struct):
    """Statistics by pass mode."""

    one: ModeStats = field(name="1")
    three: ModeStats = field(name="3")
    unlimited: ModeStats
