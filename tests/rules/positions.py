"""Builds positions for the tests of the rules and the solver."""

from pyramid_solitaire.rules import (
    CARDS,
    KING,
    PLACES,
    RANK,
    REMOVALS,
    Passes,
    Position,
    parse_seed,
    shuffle,
)
from pyramid_solitaire.rules.pyramid import FULL_SHAPE, free_places


def deal(seed, passes=Passes.THREE):
    return Position.deal(shuffle(parse_seed(seed)), passes)


def table(places, waste="", stock="", passes=Passes.THREE, pass_number=1):
    """A position with just these cards; `places` maps a pyramid place to its card."""
    talon = (*waste.split(), *stock.split())
    gone = [card for card in CARDS if card not in talon and card not in places.values()]
    pyramid = [places.get(place) or gone.pop() for place in range(PLACES)]
    shape = sum(1 << place for place in places)
    deck = (*pyramid, *talon, *gone)
    return Position.of(deck, passes, shape, talon, len(waste.split()), pass_number)


def random_game(position, random, eagerness=0.8, length=200):
    """Legal moves by a player who takes a removal on offer with the chance `eagerness`."""
    moves = []
    while len(moves) < length and (legal := position.legal_moves()):
        removals = [move for move in legal if move in REMOVALS]
        moves.append(random.choice(removals if removals and random.random() < eagerness else legal))
        position = position.play(moves[-1])
    return moves


def small_position(random, passes, most_cards=12):
    """A late position, small enough for brute force.

    It is dealt from a few families of ranks, as few other cards would ever meet a partner.
    """
    shape = FULL_SHAPE
    for _ in range(PLACES - random.randint(1, most_cards)):
        # Mostly from the bottom, which leaves wide shapes with many choices.
        shape ^= 1 << random.choice(free_places(shape)[-3:])
    places = [place for place in range(PLACES) if shape >> place & 1]
    lows = random.sample(range(1, 7), random.randint(len(places) // 5 + 1, 4))
    cards = [c for c in CARDS if RANK[c] == KING or min(RANK[c], KING - RANK[c]) in lows]
    random.shuffle(cards)
    talon = cards[len(places) :][: random.randint(0, 16)]
    drawn = random.randint(0, len(talon))
    return table(
        dict(zip(places, cards, strict=False)),
        waste=" ".join(talon[:drawn]),
        stock=" ".join(talon[drawn:]),
        passes=passes,
        pass_number=1 if passes is Passes.ONE else random.randint(1, 3),
    )


def reachable(position):
    """Every position that legal moves lead to, by brute force, starting with this one."""
    seen = set()
    waiting = [position]
    while waiting:
        position = waiting.pop()
        pass_number = 0 if position.passes is Passes.UNLIMITED else position.pass_number
        key = (position.shape, position.talon, position.drawn, pass_number)
        if key not in seen:
            seen.add(key)
            yield position
            waiting += [position.play(move) for move in reversed(position.legal_moves())]
