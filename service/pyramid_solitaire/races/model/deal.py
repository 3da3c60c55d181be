"""The cards of a race."""

from typing import NamedTuple

from msgspec import Struct

from pyramid_solitaire.games.packing import pack_deck, unpack_deck
from pyramid_solitaire.races.model.recording import Recording
from pyramid_solitaire.rules import Passes, Position, Seed, Verdict, shuffle


class Deal(Struct, frozen=True, gc=False):
    seed: Seed
    deck: bytes
    passes: Passes
    secret: bool
    verdict: Verdict
    difficulty: str | None

    @classmethod
    def of(
        cls,
        seed: Seed,
        passes: Passes,
        verdict: Verdict,
        *,
        secret: bool,
        difficulty: str | None = None,
    ) -> "Deal":
        return cls(seed, pack_deck(shuffle(seed)), passes, secret, verdict, difficulty)

    @property
    def position(self) -> Position:
        return Position.deal(unpack_deck(self.deck), self.passes)


class PreparedDeal(NamedTuple):
    """A deal with the recordings that play it. Preparing one is slow, so it is done unlocked."""

    deal: Deal
    recordings: tuple[Recording, ...] = ()
    reserves: tuple[Recording, ...] = ()
