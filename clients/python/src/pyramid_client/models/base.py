"""What the other answers are made of."""

from typing import Generic, TypeVar

from msgspec import Struct, field

Item = TypeVar("Item")


class Model(Struct, frozen=True):
    """An immutable answer. `msgspec.to_builtins` turns one back into plain data."""


class Page(Model, Generic[Item], frozen=True):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page."""


class ByPasses(Model, Generic[Item], frozen=True):
    """One value for each pass mode, also as `stats[game.passes]`."""

    one: Item = field(name="1")
    three: Item = field(name="3")
    unlimited: Item

    def __getitem__(self, passes: str | int) -> Item:
        return {"1": self.one, "3": self.three, "unlimited": self.unlimited}[str(passes)]


class _Graded(Model, frozen=True, kw_only=True):
    difficulty: str | None = None
    """`easy`, `medium` or `hard`, where the server picked the deal."""
