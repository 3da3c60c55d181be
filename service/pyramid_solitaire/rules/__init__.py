"""The rules of the game. Pure: only the standard library, with no clock and no I/O."""

from pyramid_solitaire.rules.cards import CARDS, KING, RANK, Card, parse_card
from pyramid_solitaire.rules.decks import Deck, parse_deck
from pyramid_solitaire.rules.difficulty import Difficulty
from pyramid_solitaire.rules.errors import IllegalMoveError, MalformedError, Reason
from pyramid_solitaire.rules.moves import DRAW, RECYCLE, REMOVALS, UNDO, Move, parse_move, removal
from pyramid_solitaire.rules.passes import Passes, parse_passes
from pyramid_solitaire.rules.position import Position
from pyramid_solitaire.rules.pyramid import PLACES
from pyramid_solitaire.rules.seeds import Seed, parse_seed, seed_hash, shuffle
from pyramid_solitaire.rules.verdict import Verdict

__all__ = [
    "CARDS",
    "DRAW",
    "KING",
    "PLACES",
    "RANK",
    "RECYCLE",
    "REMOVALS",
    "UNDO",
    "Card",
    "Deck",
    "Difficulty",
    "IllegalMoveError",
    "MalformedError",
    "Move",
    "Passes",
    "Position",
    "Reason",
    "Seed",
    "Verdict",
    "parse_card",
    "parse_deck",
    "parse_move",
    "parse_passes",
    "parse_seed",
    "removal",
    "seed_hash",
    "shuffle",
]
