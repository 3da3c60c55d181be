"""Measures how well the boards and ratings rank simulated players. See docs/leaderboards.md."""

from bisect import bisect_left, bisect_right
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from random import Random
from statistics import correlation, fmean
from time import process_time
from typing import NamedTuple

import click
from msgspec.structs import replace

from pyramid_solitaire.computer.field import play_field
from pyramid_solitaire.computer.grades import first_graded
from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.computer.tips import GUIDE
from pyramid_solitaire.games.deals.stock import RANKED_DIFFICULTY
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Ranked
from pyramid_solitaire.games.outcome import Outcome, count_beaten
from pyramid_solitaire.leaderboards.board import board_id
from pyramid_solitaire.leaderboards.definitions import BOARDS
from pyramid_solitaire.leaderboards.ratings import FIRST_RATING, Finisher, rate_race
from pyramid_solitaire.leaderboards.stats.totals import SKILL_GAMES, with_totals
from pyramid_solitaire.rules import REMOVALS, Passes, Position, parse_seed, shuffle

COMPARED = ("skill", "fastest", "streak", "fewest_moves", "wins")
FIELDS = (2, 6, 30)
RACES = 30
STRENGTH_DEALS = 200
DEALT_AT = datetime(2027, 1, 1, tzinfo=UTC)


class Person(NamedTuple):
    """How well, how quickly and how much they play are drawn independently."""

    id: str
    tips: list
    miss_rate: float
    move_s: float
    games: int

    @classmethod
    def draw(cls, number, passes, random):
        knowledge = random.random()
        return cls(
            f"player-{number}",
            [tip for tip in GUIDE[passes] if random.random() < knowledge],
            random.uniform(0, 0.12) * (1 - knowledge),
            0.7 * 5 ** random.random(),
            round(SKILL_GAMES * 10 ** random.random()),
        )

    def play(self, seed, passes, random):
        start, at = Position.deal(shuffle(seed), passes), DEALT_AT
        game = Game.deal(f"{self.id}/{seed}", self.id, Ranked(), start, seed, at)
        move_s = self.move_s * random.lognormvariate(0, 0.2)
        for turn in Player(game.id, self.tips, miss_rate=self.miss_rate).play(start):
            effort = 1.5 if turn.move in REMOVALS else 0.8
            at += timedelta(seconds=move_s * effort * random.lognormvariate(0, 0.5))
            game = game.play(turn.move, at)
        return game


def ranks(values):
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def rank_correlation(some, others):
    return correlation(ranks(some), ranks(others))


class Simulation:
    def __init__(self, stem, passes, size):
        self.passes, self.random = passes, Random(f"{stem}/{passes}")
        self.people = [Person.draw(number, passes, self.random) for number in range(size)]
        seeds = (parse_seed(f"{stem}-{number}") for number in count())
        graded = (first_graded([seed], passes, [RANKED_DIFFICULTY]) for seed in seeds)
        self._seeds = (deal.seed for deal in graded if deal)
        self._orders = self._play_shared_deals(RACES)
        places_by_person = zip(*map(ranks, self._play_shared_deals(STRENGTH_DEALS)), strict=True)
        self.strengths = [-fmean(places) for places in places_by_person]
        """Head to head with everyone else, on deals that neither boards nor races use."""

    def boards(self):
        seeds = list(islice(self._seeds, 20 * SKILL_GAMES))
        scores = [self._scores(person, seeds) for person in self.people]
        games = [person.games for person in self.people]
        for name in COMPARED:
            values = [-each.get(name, 2**62) for each in scores]
            yield f"`{name}` with strength", rank_correlation(values, self.strengths)
            if name in ("skill", "wins"):
                yield f"`{name}` with games played", rank_correlation(values, games)
        skills = [-each["skill"] for each in scores]
        yield "Lowest and highest skill score", f"{min(skills)}, {max(skills)}"
        decks, began = [*map(shuffle, seeds)], process_time()
        for deck in decks:
            play_field(deck, self.passes)
        yield "CPU to score a game", f"{1000 * (process_time() - began) / len(decks):.1f} ms"

    def ratings(self):
        for size in FIELDS:
            ratings = self._ratings_after_races(size)
            yield f"Mean rating in fields of {size}", f"{fmean(ratings):,.0f}"
            yield (
                f"Rating with strength, in fields of {size}",
                rank_correlation(ratings, self.strengths),
            )

    def _play_shared_deals(self, how_many):
        """For each deal, everyone's finishing order."""
        return [
            [
                Outcome.of(person.play(seed, self.passes, self.random)).finishing_order
                for person in self.people
            ]
            for seed in islice(self._seeds, how_many)
        ]

    def _scores(self, person, seeds):
        """The person's all-time score on each board, after their ranked games."""
        dealt = self.random.sample(seeds, person.games)
        games = [person.play(seed, self.passes, self.random) for seed in dealt]
        history = [Outcome.of(replace(game, beaten=count_beaten(game))) for game in games]
        best = {}
        for game in with_totals(history):
            for board in (board for board in BOARDS if board.name in COMPARED):
                for entry in board.entries_for(game):
                    if entry.board == board_id(self.passes, board.name):
                        old = best.get(board.name)
                        best[board.name] = board.keep(old, entry) if old else entry
        return {name: entry.score for name, entry in best.items()}

    def _ratings_after_races(self, size):
        ratings = [FIRST_RATING] * len(self.people)
        everyone = range(len(self.people))
        for number, orders in enumerate(self._orders):
            seating = self.random.sample(everyone, len(everyone))
            for start in range(0, len(seating) - size + 1, size):
                field = sorted(seating[start : start + size], key=orders.__getitem__)
                finishers = [Finisher(str(one), ratings[one], number < 10) for one in field]
                for one, rating in rate_race(finishers).items():
                    if isinstance(rating, int):
                        ratings[int(one)] = rating
        return ratings


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--players", type=click.IntRange(min=max(FIELDS)), default=210)
@click.option("--stem", default="fresh", help="The seeds begin with this.")
@click.option("--passes", "modes", multiple=True, type=click.Choice(list(map(str, Passes))))
def main(players, stem, modes):
    simulations = [Simulation(stem, Passes(passes), players) for passes in modes or Passes]
    click.echo(f"| Passes | {' | '.join(each.passes for each in simulations)} |")
    for measure in (Simulation.boards, Simulation.ratings):
        for row in zip(*map(measure, simulations), strict=True):
            cells = [f"{value:.2f}" if isinstance(value, float) else value for _, value in row]
            click.echo(f"| {row[0][0]} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
