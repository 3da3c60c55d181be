"""Checks an analysis against the solver, which sees the stock, and against a plain search."""

from functools import cache
from itertools import accumulate, count
from random import Random

from pyramid_solitaire.computer.grades import first_graded
from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.games.deals.stock import DEFAULT_DIFFICULTIES
from pyramid_solitaire.rules import DRAW, KING, PLACES, RANK, Position, Verdict, shuffle
from pyramid_solitaire.rules.pyramid import free_places
from pyramid_solitaire.solver import solve

SHUFFLES = 100


def lost_games(stem, passes):
    """Yields each game's start and moves. Half are on default deals, and a quarter are resigned."""
    seeds = (f"{stem}-{number}" for number in count())
    for number in count():
        random = Random(f"{stem}:{number}")
        while True:
            seed = next(seeds)
            if number % 2 and not first_graded([seed], passes, DEFAULT_DIFFICULTIES):
                continue
            guided = Player.guided(seed, passes)
            careless = [Player(seed, miss_rate=0.12), guided._replace(miss_rate=0.12)]
            player = random.choice([Player(seed), guided, *careless])
            start = Position.deal(shuffle(seed), passes)
            moves = [turn.move for turn in player.play(start)]
            if number % 8 < 2:
                moves = moves[: random.randint(1, max(len(moves), 1))]
            if moves and not start.play_all(moves).won:
                yield start, moves
                break


def contradictions(start, moves, analysis):
    """Yields a sentence for each claim that the real order of the stock refutes."""
    positions = list(accumulate(moves, Position.play, initial=start))
    winnable = cache(lambda position: solve(position).verdict is Verdict.WINNABLE)
    for decision in analysis.decisions:
        before, number = positions[decision.at], decision.at + 1
        claims = {decision.move: decision.chance, decision.best_move: decision.best_chance}
        claims |= {choice.move: choice.chance for choice in decision.choices}
        for move, chance in claims.items():
            if chance in (0, 1) and winnable(before.play(move)) != chance:
                yield f"{move} at move {number} has a chance of {chance}"
        if not decision.best_chance and winnable(before):
            yield f"move {number} is said to be in a lost position"
        if decision.is_fault and not decision.best_chance:
            yield f"move {number} is blamed in a lost position"
        lost_here = winnable(before) and not winnable(positions[number])
        if lost_here and not decision.fatal and is_lost_in_any_order(before, decision.move):
            yield f"move {number} loses in every order, and is not called fatal"
    if analysis.final_chance in (0, 1) and winnable(positions[-1]) != analysis.final_chance:
        yield f"the last position has a chance of {analysis.final_chance}"
    if (analysis.outcome == "unfinished") != (analysis.final_chance > 0):
        yield f"the game is {analysis.outcome}, with a chance of {analysis.final_chance}"
    if analysis.outcome == "unlucky" and analysis.faults:
        yield "the game is unlucky despite a fault"


def zero_claims(start, moves, analysis):
    """Yields the positions and moves with a chance of 0, except those after the first such move."""
    positions = list(accumulate(moves, Position.play, initial=start))
    for decision in analysis.decisions:
        claims = {choice.move: choice.chance for choice in decision.choices}
        claims[decision.move] = decision.chance
        yield from ((positions[decision.at], move) for move in claims if not claims[move])
        if not decision.chance:
            return
    if not analysis.final_chance:
        yield positions[-1], None


def check_zero(position, move):
    """`proven` by the plain search, else `refuted` or `unrefuted` by the solver on real orders."""
    if _plainly_lost(position, move):
        return "proven"
    return "refuted" if _wins_in_a_shuffle(position, move) else "unrefuted"


def is_lost_in_any_order(position, move):
    return position.pass_number > 1 or _plainly_lost(position, move)


def _wins_in_a_shuffle(position, move):
    random = Random(0)
    for _ in range(SHUFFLES if position.pass_number == 1 else 1):
        after = position.play(move) if move else position
        if solve(after).verdict is Verdict.WINNABLE:
            return True
        stock = random.sample(position.stock, len(position.stock))
        position = position._replace(talon=(*position.waste, *stock))
    return False


def _plainly_lost(position, move):
    """Shares no code with the solver. It lets the player pick any card that can still be drawn."""
    ranks = [RANK[card] for card in position.deck[:PLACES]]

    def without(pool, rank):
        at = pool.index(rank)
        return pool[:at] + pool[at + 1 :]

    @cache
    def wins(shape, waste, pool):
        free = free_places(shape)
        for place in free:
            if ranks[place] == KING:
                return wins(shape ^ 1 << place, waste, pool)
        for place in free:
            rest, partner = shape ^ 1 << place, KING - ranks[place]
            if (
                any(
                    wins(rest ^ 1 << other, waste, pool)
                    for other in free
                    if other > place and ranks[other] == partner
                )
                or (waste[-1:] == (partner,) and wins(rest, waste[:-1], pool))
                or (partner in pool and wins(rest, waste, without(pool, partner)))
            ):
                return True
        return not shape

    def can_win(shape, waste, stock):
        waste, stock = ([RANK[c] for c in pile if RANK[c] != KING] for pile in (waste, stock))
        if after.has_pass_left:
            waste, stock = [], waste + stock
        return wins(shape, tuple(waste), tuple(sorted(stock)))

    after = position.play(move) if move else position
    if move != DRAW or position.pass_number > 1:
        return not can_win(after.shape, after.waste, after.stock)
    return not any(
        can_win(after.shape, (*position.waste, card), without(position.stock, card))
        for card in position.stock
    )
