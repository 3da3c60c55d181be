"""The hand-written base classes and mixins of the generated models."""

import datetime as dt
from typing import Generic, Protocol, TypeVar, cast

from msgspec import Struct, field, structs

Item = TypeVar("Item")


class Model(Struct, frozen=True):
    """An immutable response. `msgspec.to_builtins` turns it back into plain data."""


class Page(Model, Generic[Item], frozen=True):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page."""


class ByPasses(Model, Generic[Item], frozen=True):
    """One value for each pass mode. Can be indexed, as in `stats[game.passes]`."""

    one: Item = field(name="1")
    three: Item = field(name="3")
    unlimited: Item

    def __getitem__(self, passes: str | int) -> Item:
        return {"1": self.one, "3": self.three, "unlimited": self.unlimited}[str(passes)]


# A mixin's annotations are not fields. They tell a type checker which fields the mixin reads.


class GameMixin:
    __slots__ = ()
    finished_at: dt.datetime | None
    pyramid: list[str | None]

    @property
    def over(self) -> bool:
        return self.finished_at is not None

    @property
    def rows(self) -> list[list[str | None]]:
        """The pyramid as seven rows, from the apex."""
        return [self.pyramid[row * (row + 1) // 2 :][: row + 1] for row in range(7)]


class _Seat(Protocol):
    @property
    def game_id(self) -> str | None: ...


class RaceMixin:
    __slots__ = ()
    status: str
    me: _Seat | None

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def my_game_id(self) -> str | None:
        """Set once the countdown has begun, or in an `anytime` race once you have started."""
        return self.me.game_id if self.me else None


class PlayerMixin:
    """Equality ignores the fields that only the player sees, so `entry.player == me` holds."""

    __slots__ = ()

    def _public_fields(self) -> tuple[object, ...]:
        public = structs.replace(cast(Struct, self), invites=None, banned=False, private=False)
        return structs.astuple(public)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._public_fields() == other._public_fields()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._public_fields())
