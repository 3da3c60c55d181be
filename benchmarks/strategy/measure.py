"""Plays every player on the same deals and works out the figures."""

from math import sqrt
from statistics import NormalDist, fmean, stdev

from pyramid_solitaire.computer.grades import first_graded
from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.computer.tips import TIPS
from pyramid_solitaire.games.deals.stock import DEFAULT_DIFFICULTIES
from pyramid_solitaire.rules import Passes, Position, Verdict, parse_seed, shuffle
from pyramid_solitaire.solver import solve

COMMAND = "python -m benchmarks.strategy"
Z_95 = NormalDist().inv_cdf(0.975)


def estimate(samples):
    """The mean, and half the width of its 95% interval, both in percent."""
    if len(samples) < 2:
        return 50.0, 50.0  # It could be anything.
    margin = Z_95 * stdev(samples) / sqrt(len(samples))
    return round(100 * fmean(samples), 1) + 0.0, round(100 * margin, 1)  # Adding 0 turns -0 into 0.


def share(outcomes):
    percent, margin = estimate(outcomes)
    return {"percent": percent, "margin": margin}


def effect(with_tip, without):
    points, margin = estimate([new - old for new, old in zip(with_tip, without, strict=True)])
    verdict = "helps" if points > margin else "harms" if points < -margin else "none"
    return {"points": points, "margin": margin, "verdict": verdict}


def winnable_deals(count, passes):
    """Those of the seeds 1 to `count` that can be won, each with its dealt position."""
    deals = {}
    for seed in map(parse_seed, range(1, count + 1)):
        position = Position.deal(shuffle(seed), passes)
        verdict = solve(position).verdict
        if verdict is Verdict.UNKNOWN:
            raise RuntimeError(f"the solver gave up on seed {seed} with {passes} passes")
        if verdict is Verdict.WINNABLE:
            deals[seed] = position
    return deals


def outcomes(deals, tips):
    return [int(Player(seed, tips).wins(position)) for seed, position in deals]


def measure(deal_count, game_count):
    winnable, games, casual, guided = {}, {}, {}, {}
    dealt = {"casual": {}, "guided": {}}
    effects = {tip.id: {} for tip in TIPS}
    for passes in Passes:
        found = winnable_deals(deal_count, passes)
        winnable[passes] = share([1] * len(found) + [0] * (deal_count - len(found)))
        deals = list(found.items())[:game_count]
        games[passes] = len(deals)
        plain = outcomes(deals, ())
        for tip in TIPS:
            effects[tip.id][passes] = effect(outcomes(deals, [tip]), plain)
        helpful = [tip for tip in TIPS if effects[tip.id][passes]["verdict"] == "helps"]
        casual[passes] = share(plain)
        guided[passes] = share(outcomes(deals, helpful))
        usual = [deal for deal in deals if first_graded([deal[0]], passes, DEFAULT_DIFFICULTIES)]
        dealt["casual"][passes] = share(outcomes(usual, ()))
        dealt["guided"][passes] = share(outcomes(usual, helpful))
    return {
        "command": COMMAND,
        "winnable": {"deals": deal_count, "passes": winnable},
        "games": games,
        "players": {"casual": casual, "guided": guided},
        "dealt": dealt,
        "tips": [
            {
                "id": tip.id,
                "phase": tip.phase,
                "classic": tip.classic,
                "title": tip.title,
                "advice": tip.advice,
                "effect": effects[tip.id],
            }
            for tip in TIPS
        ],
    }
