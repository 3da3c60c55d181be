"""A deck is all 52 cards in the order they are dealt."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from pyramid_solitaire.rules.cards import CARDS, Card, parse_card, parse_cards
from pyramid_solitaire.rules.errors import MalformedError

Deck: TypeAlias = tuple[Card, ...]


def parse_deck(typed: str | Sequence[str]) -> Deck:
    """Reads a list of cards, or one string split by spaces, commas or line ends."""
    names = parse_cards(typed) if isinstance(typed, str) else typed
    if len(names) != len(CARDS):
        raise MalformedError(f"a deck has {len(CARDS)} cards, but this one has {len(names)}")
    cards = [parse_card(name) for name in names]
    counts = Counter(cards)
    if len(counts) != len(CARDS):
        repeated = " ".join(card for card in CARDS if counts[card] > 1)
        missing = " ".join(card for card in CARDS if not counts[card])
        raise MalformedError(f"the deck repeats {repeated} and lacks {missing}")
    return tuple(cards)
