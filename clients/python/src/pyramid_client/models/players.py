"""A player, their tokens and their statistics."""

import datetime as dt

from msgspec import field, structs

from pyramid_client.models.base import Model


class _Private(Model, frozen=True, kw_only=True):
    """What only you are told. It is not compared, so `entry.player == client.me.get()` holds."""

    invites: str | None = None
    """Who may invite you: `friends`, `anyone` or `nobody`."""
    banned: bool = False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _public(self) == _public(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(_public(self))


def _public(player: _Private) -> tuple[object, ...]:
    return structs.astuple(structs.replace(player, invites=None, banned=False))


class Player(_Private, frozen=True):
    id: str
    name: str
    bot: bool


class Friend(Model, frozen=True):
    player: Player
    online: bool
    raced_at: dt.datetime


class Registration(Model, frozen=True):
    player: Player
    token: str


class _Scoped(Model, frozen=True, kw_only=True):
    scopes: list[str] = field(default_factory=lambda: ["manage"])
    """`read`, `play` or `manage`. Each allows all that the one before it does."""


class Token(_Scoped, frozen=True):
    id: str
    label: str | None
    created_at: dt.datetime
    current: bool


class DeviceLink(Model, frozen=True):
    link: str
    expires_at: dt.datetime


class IssuedToken(Token, frozen=True):
    token: str


class ModeStats(Model, frozen=True):
    played: int
    won: int
    lost: int
    playing: int
    win_rate: float
    streak: int
    best_streak: int
    best_time_ms: int | None
    fewest_moves: int | None
    daily_streak: int
    rating: int | None
    provisional: bool = False
    races_played: int = 0
    races_won: int = 0
