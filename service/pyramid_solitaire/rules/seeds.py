"""Seeds and the shuffle. A seed deals the same cards for ever: nothing here may change."""

import unicodedata
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from typing import NewType

from pyramid_solitaire.rules.cards import CARDS, strip_invisible
from pyramid_solitaire.rules.decks import Deck
from pyramid_solitaire.rules.errors import MalformedError, check_length

Seed = NewType("Seed", str)

MAX_SEED_LENGTH = 64
MAX_SEED_TEXT_LENGTH = 512
"""The most characters accepted before normalising, which drops punctuation and joins accents."""


def parse_seed(typed: str | int) -> Seed:
    """The canonical form, in which `Pizza Night!` and `pizza_night` are one seed."""
    check_length(str(typed), MAX_SEED_TEXT_LENGTH, "a seed")
    folded = unicodedata.normalize("NFKC", strip_invisible(str(typed))).lower()
    runs = groupby(unicodedata.normalize("NFKC", folded), key=_is_separator)
    seed = "-".join("".join(run) for separator, run in runs if not separator)
    if not seed:
        raise MalformedError("a seed needs at least one letter, digit or symbol")
    if len(seed) > MAX_SEED_LENGTH:
        raise MalformedError(
            f"a seed has at most {MAX_SEED_LENGTH} characters, but this one has {len(seed)}"
        )
    for char in seed:
        # A later Unicode version could give such a character a new normal form, and a new deal.
        if unicodedata.category(char) in ("Cn", "Cs"):
            raise MalformedError(f"U+{ord(char):04X} is not an assigned character")
    return Seed(seed)


def shuffle(seed: Seed) -> Deck:
    return tuple(
        sorted(CARDS, key=lambda card: sha256(f"pyramid-v1:{seed}:{card}".encode()).digest())
    )


@lru_cache(maxsize=4096)  # Every snapshot of a secret game shows it.
def seed_hash(seed: Seed) -> str:
    return sha256(seed.encode()).hexdigest()


def _is_separator(char: str) -> bool:
    category = unicodedata.category(char)
    return category[0] in "ZP" or category == "Cc"
