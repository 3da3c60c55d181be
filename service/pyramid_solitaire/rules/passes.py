"""The pass mode: how often a player may go through the stock."""

from enum import StrEnum
from math import inf

from pyramid_solitaire.rules.errors import MalformedError, quoted


class Passes(StrEnum):
    """How often the player may go through the stock."""

    ONE = "1"
    THREE = "3"
    UNLIMITED = "unlimited"

    def allows(self, pass_number: int) -> bool:
        return pass_number <= _PASS_LIMITS[self]


_PASS_LIMITS = {Passes.ONE: 1, Passes.THREE: 3, Passes.UNLIMITED: inf}


def parse_passes(typed: str | int) -> Passes:
    try:
        return Passes(str(typed).strip().lower())
    except ValueError:
        raise MalformedError(f"{quoted(typed)} is not a pass mode; use 1, 3 or unlimited") from None
