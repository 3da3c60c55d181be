"""Cards, written rank then suit: `AS`, `TD`, `KH`."""

import re
import unicodedata
from typing import NewType

from pyramid_solitaire.rules.errors import MalformedError, check_length, quoted

Card = NewType("Card", str)

RANKS = "A23456789TJQK"
SUITS = "CDHS"
KING = 13
MAX_DECK_TEXT_LENGTH = 4096
"""The most characters accepted for a deck, whitespace included."""
MAX_MOVE_TEXT_LENGTH = 128
"""The most characters accepted for a move or a card."""

CARDS: tuple[Card, ...] = tuple(Card(rank + suit) for rank in RANKS for suit in SUITS)
RANK: dict[Card, int] = {card: RANKS.index(card[0]) + 1 for card in CARDS}

_BY_NAME: dict[str, Card] = {card: card for card in CARDS}
_SUIT_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS")
# Quotes and brackets come along when a deck is saved as CSV or copied from JSON.
_SEPARATORS = re.compile(r"""[\s,;+"'\[\]]+""")
_CARD = re.compile(f"[{RANKS}][{SUITS}]")


def strip_invisible(typed: str) -> str:
    """Drops invisible characters that come with pasted text, such as BOMs and emoji selectors."""
    return "".join(
        char
        for char in typed
        if unicodedata.category(char) != "Cf" and not "\ufe00" <= char <= "\ufe0f"
    )


def split_words(typed: str) -> list[str]:
    """Splits typed cards or moves at spaces, commas, semicolons, plus signs, quotes, brackets."""
    check_length(typed, MAX_DECK_TEXT_LENGTH, "a deck")
    # Normalising each character alone takes linear time. No card has combining characters.
    normalized = "".join([unicodedata.normalize("NFKC", char) for char in strip_invisible(typed)])
    return [word for word in _SEPARATORS.split(normalized) if word]


def parse_cards(typed: str) -> list[Card]:
    """Reads any number of cards as people type them: `10h 3c`, `6♥+7♠`, `6h7s`."""
    cards: list[Card] = []
    for word in split_words(typed):
        normalized = word.upper().translate(_SUIT_SYMBOLS).replace("10", "T")
        names = _CARD.findall(normalized)
        if "".join(names) != normalized:
            raise MalformedError(
                f"{quoted(word)} is not a card; write a rank ({RANKS}) and a suit ({SUITS})"
            )
        cards.extend(_BY_NAME[name] for name in names)
    return cards


def parse_card(typed: str) -> Card:
    check_length(typed, MAX_MOVE_TEXT_LENGTH, "a card")
    cards = parse_cards(typed)
    if len(cards) != 1:
        raise MalformedError(f"{quoted(typed)} is not one card")
    return cards[0]
