"""Measures the grades of deals, the house's levels and the analysis. See docs/fair-deals.md."""

from collections import Counter
from itertools import count, islice, pairwise
from statistics import fmean, median, quantiles
from time import process_time

import click

from benchmarks.strategy.measure import estimate
from benchmarks.verdicts import check_zero, contradictions, lost_games, zero_claims
from pyramid_solitaire.computer.analysis import analyse
from pyramid_solitaire.computer.grades import first_graded, grade
from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.computer.rivals import LEVELS, play_timed_game
from pyramid_solitaire.games.deals.stock import DEFAULT_DIFFICULTIES
from pyramid_solitaire.games.outcome import finishing_order
from pyramid_solitaire.rules import Difficulty, Passes, Position, Verdict, parse_seed, shuffle
from pyramid_solitaire.solver import solve

TIME_LIMIT_MS = 600_000


def share(outcomes):
    return "{}% ±{}".format(*estimate([int(each) for each in outcomes]))


class Bench:
    def __init__(self, stem, passes, size):
        self.stem, self.passes, self.size = stem, passes, size

    def seeds(self, purpose):
        return (parse_seed(f"{self.stem}-{purpose}-{number}") for number in count())

    def start(self, seed):
        return Position.deal(shuffle(seed), self.passes)

    def picked(self, wanted, how_many):
        """As the supply finds them, with the mean CPU time for one."""
        began = process_time()
        tried = (first_graded([seed], self.passes, wanted) for seed in self.seeds(wanted[-1]))
        found = list(islice(filter(None, tried), how_many))
        return found, f"{1000 * (process_time() - began) / how_many:.0f} ms"

    def deals(self):
        usual, cost = self.picked(DEFAULT_DIFFICULTIES, self.size)
        yield "CPU for a usual deal", cost
        yield "Usual deals that are easy", share(one.difficulty == "easy" for one in usual)
        players = {"Guided": lambda seed: Player.guided(seed, self.passes), "Casual": Player}
        for name, player in players.items():
            wins = (player(seed).wins(self.start(seed)) for seed, _ in usual)
            yield f"{name} player's wins on usual deals", share(wins)
        easy, cost = self.picked((Difficulty.EASY,), self.size // 2)
        yield "CPU for an easy deal", cost
        wins = (
            fmean(Player(f"{seed}:{n}").wins(self.start(seed)) for n in range(4))
            for seed, _ in easy
        )
        yield "Casual player's wins on easy deals", "{}% ±{}".format(*estimate(list(wins)))

    def grades(self):
        began, winnable = process_time(), []
        for tried, seed in enumerate(self.seeds("grades"), 1):
            if solve(self.start(seed)).verdict is Verdict.WINNABLE:
                winnable.append((seed, grade(shuffle(seed), self.passes)))
                if len(winnable) == self.size:
                    yield "CPU to grade a seed", f"{1000 * (process_time() - began) / tried:.0f} ms"
                    break
        for each in ("easy", "medium", "hard", "luck"):
            yield f"Winnable deals that are {each}", share(got == each for _, got in winnable)
        wins = (Player.strongest(seed, self.passes).wins(self.start(seed)) for seed, _ in winnable)
        yield "Strongest player's wins on winnable deals", share(wins)

    def rivals(self):
        seeds = [seed for seed, _ in self.picked(DEFAULT_DIFFICULTIES, self.size)[0]]
        results = {level: [self._result(seed, level) for seed in seeds] for level in LEVELS}
        for level, games in results.items():
            wins = [at_ms / 1000 for cleared, at_ms, _ in games if cleared == 28]
            took = f"{median(wins):.0f} s" if wins else "no time"
            yield f"Level {level} clears", f"{len(wins) / len(games):.0%} in {took}"
        for lower, level in pairwise(LEVELS):
            pairs = zip(results[level], results[lower], strict=True)
            ahead = (finishing_order(*one) < finishing_order(*other) for one, other in pairs)
            yield f"Level {level} is ahead of {lower}", share(ahead)

    def analyses(self):
        costs, outcomes = [], []
        for seed, _ in self.picked(DEFAULT_DIFFICULTIES, self.size // 2)[0]:
            moves = [turn.move for turn in Player(seed).play(self.start(seed))]
            began = process_time()
            outcomes.append(analyse(self.start(seed), moves).outcome)
            costs.append(process_time() - began)
        yield "CPU for an analysis, median", f"{median(costs):.2f} s"
        yield "CPU for an analysis, p95", f"{quantiles(costs, n=20)[-1]:.2f} s"
        for each in ("won", "misplayed", "unlucky"):
            yield f"Casual games judged {each}", share(got == each for got in outcomes)

    def verdicts(self):
        size, wrong, outcomes, zeros = self.size * 2 // 3, 0, Counter(), Counter()
        for start, moves in islice(lost_games(f"{self.stem}-verdicts", self.passes), size):
            analysis = analyse(start, moves)
            outcomes[analysis.outcome] += 1
            found = list(contradictions(start, moves, analysis))
            wrong += bool(found)
            for sentence in found:
                click.echo(f"{' '.join(start.deck)}: {sentence}", err=True)
            zeros.update(check_zero(*claim) for claim in zero_claims(start, moves, analysis))
        yield "Lost games with a verdict that contradicts the solver", f"{wrong} of {size}"
        judged = ", ".join(str(outcomes[each]) for each in ("misplayed", "unlucky", "unfinished"))
        yield "Lost games judged misplayed, unlucky, unfinished", judged
        yield "Chances of 0 that were checked", str(zeros.total())
        yield "Chances of 0 that a separate search proves", str(zeros["proven"])
        yield "Chances of 0 that only the solver confirms", str(zeros["unrefuted"])
        yield "Chances of 0 that are refuted", str(zeros["refuted"])

    def _result(self, seed, level):
        position, elapsed_ms, moves = self.start(seed), 0, 0
        for move, at_ms in play_timed_game(position.deck, self.passes, level, f"{seed}:{level}"):
            if at_ms < TIME_LIMIT_MS:
                before, position, moves = position, position.play(move), moves + 1
                elapsed_ms = at_ms if position.cleared > before.cleared else elapsed_ms
        return position.cleared, elapsed_ms, moves


MEASURES = ("deals", "grades", "rivals", "analyses", "verdicts")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("measures", nargs=-1, type=click.Choice(MEASURES))
@click.option("--size", type=click.IntRange(min=4), default=300, help="Deals for each figure.")
@click.option("--stem", default="fresh", help="The seeds begin with this.")
@click.option("--passes", "modes", multiple=True, type=click.Choice(list(map(str, Passes))))
def main(measures, size, stem, modes):
    benches = [Bench(stem, Passes(passes), size) for passes in modes or Passes]
    click.echo(f"| Passes | {' | '.join(bench.passes for bench in benches)} |")
    for measure in measures or MEASURES:
        for row in zip(*(getattr(bench, measure)() for bench in benches), strict=True):
            click.echo(f"| {row[0][0]} | {' | '.join(figure for _, figure in row)} |")


if __name__ == "__main__":
    main()
