"""Statistics, ratings and boards, worked out from scratch and in the plainest way."""

from collections import Counter, defaultdict
from datetime import date, datetime
from typing import NamedTuple

from openskill.models import PlackettLuce

from tests.model.ledger import DAY, Game, Player

MODES = ("1", "3", "unlimited")
PERIOD_STARTS = {
    "all": lambda day: None,
    "month": lambda day: day.replace(day=1),
    "week": lambda day: day - day.weekday() * DAY,
    "day": lambda day: day,
}


class Board(NamedTuple):
    passes: str
    name: str
    period: str = "all"
    first_day: date | None = None
    seed: str | None = None


class Entry(NamedTuple):
    order: tuple
    achieved_at: datetime
    player: Player
    value: int
    game: Game | None = None


def order_on_one_deal(game):
    return -game.cleared, game.elapsed_ms, game.moves, game.finished_at


class Recomputation:
    def __init__(self, ledger):
        self.ledger = ledger
        self.now = ledger.now
        self.ended = sorted(
            (game for game in ledger.games if game.end_reason and game.counts),
            key=lambda game: game.finished_at,
        )
        self.first_attempts = set()
        for game in self.ended:
            if self._is_first_attempt(game):
                self.first_attempts.add(game)
        self.ratings = {}
        self.rating_changes = {}
        self.capped = 0
        self._rate_races()

    def stats(self, player, passes):
        def own(games):
            return [game for game in games if game.player is player and game.passes == passes]

        ended = own(self.ended)
        playing = sum(game.counts for game in own(self.ledger.open_games))
        wins = [game for game in ended if game.won]
        records = [game for game in wins if game in self.first_attempts]
        runs = _runs(game for game in ended if not (game.won and game.assisted_at))
        rating = self.ratings.get((player, passes))
        return {
            "played": len(ended) + playing,
            "won": len(wins),
            "lost": len(ended) - len(wins),
            "playing": playing,
            "win_rate": len(wins) / len(ended) if ended else 0,
            "streak": len(runs[-1]),
            "best_streak": max(map(len, runs)),
            "best_time_ms": min((game.elapsed_ms for game in records), default=None),
            "fewest_moves": min((game.moves for game in records), default=None),
            "daily_streak": self._daily_streak({g.date: g for g in own(self.ledger.games)}),
            "rating": rating and _shown(rating[0]),
        }

    def boards(self):
        """Every board that has ever had an entry, with hidden and deleted players still on it."""
        claims = defaultdict(list)
        ranked = defaultdict(list)
        for game in self.ended:
            entry = Entry(
                order_on_one_deal(game), game.finished_at, game.player, game.cleared, game
            )
            if game in self.first_attempts:
                board = claims[Board(game.passes, "deal", seed=game.seed)]
                board.extend([entry] if self.is_revealed(game) else [])
            if game.kind == "daily":
                claims[Board(game.passes, "daily", first_day=game.date)].append(entry)
            if game.kind == "ranked":
                ranked[game.player, game.passes].append(game)
        for (player, passes), games in ranked.items():
            for board, entry in _ranked_claims(player, passes, games):
                claims[board].append(entry)
        for (player, passes), (skill, at) in self.ratings.items():
            entry = Entry((-_shown(skill), at), at, player, _shown(skill))
            claims[Board(passes, "rating")].append(entry)
        return {board: _best_of_each(entries) for board, entries in claims.items()}

    def friends(self, player):
        fields = ({game.player for game in race.games} for race in self.ledger.races)
        return {player}.union(*(field for field in fields if player in field))

    def is_revealed(self, game):
        if game.kind == "race":
            return bool(game.race.finished_at(self.now))
        if game.kind == "daily":
            still_open = any(
                other.seed == game.seed and other.date for other in self.ledger.open_games
            )
            return game.date < self.now.date() and not still_open
        return game.kind == "practice" or bool(game.end_reason)

    def _is_first_attempt(self, game):
        """Settled as the game ends. Looking at a deal is no attempt on it; taking a hint is."""
        end = game.finished_at

        def was_attempted(other):
            if other.kind != "practice" or (other.first_move_at and other.first_move_at <= end):
                return True
            return other.assisted_at and other.assisted_at <= end < other.started_at + DAY

        return (
            game.seed is not None
            and not game.assisted_at
            and not any(
                other in self.first_attempts
                or (other.started_at < game.started_at and was_attempted(other))
                for other in self.ledger.games
                if other.player is game.player and other.seed == game.seed
            )
        )

    def _daily_streak(self, dailies):
        day, streak = self.now.date(), 0
        if day not in dailies:
            day -= DAY
        while day in dailies and (dailies[day].won or not dailies[day].end_reason):
            streak += dailies[day].won
            day -= DAY
        return streak

    def _rate_races(self):
        meetings = Counter()
        rated = [race for race in self.ledger.races if race.together and race.secret]
        finished = [race for race in rated if race.finished_at(self.now)]
        for race in sorted(finished, key=lambda race: race.finished_at(self.now)):
            at = race.finished_at(self.now)
            games = sorted(race.games, key=order_on_one_deal)
            places = {g.player: n if g.cleared else len(games) for n, g in enumerate(games)}
            before = {player: self._skill(player, race.passes, at) for player in places}
            met = set()
            for player in places:
                field = [one for one in places if player.was_bot(at) or not one.was_bot(at)]
                pairs = {one: (at.date(), frozenset((player, one))) for one in field}
                field = [one for one in field if one is player or meetings[pairs[one]] < 5]
                self.capped += len(field) < len(pairs)
                if len(field) < 2 or player.was_deleted(at):
                    continue
                met.update(pairs[one] for one in field)
                model = PlackettLuce()
                teams = [[model.rating(before[one].mu, before[one].sigma)] for one in field]
                [after] = model.rate(teams, [places[one] for one in field])[field.index(player)]
                self.ratings[player, race.passes] = after, at
                self.rating_changes[race, player] = _shown(after) - _shown(before[player])
            meetings.update(met)

    def _skill(self, player, passes, at):
        if (player, passes) not in self.ratings or player.was_deleted(at):
            return PlackettLuce().rating()
        return self.ratings[player, passes][0]


def _shown(skill):
    return round(1000 + 40 * (skill.mu - 3 * skill.sigma))


def _runs(games):
    """The wins between one loss and the next."""
    runs = [[]]
    for game in games:
        if game.won:
            runs[-1].append(game)
        else:
            runs.append([])
    return runs


def _ranked_claims(player, passes, games):
    def tally(wins):
        at = wins[-1].finished_at
        return Entry((-len(wins), at), at, player, len(wins))

    for run in filter(None, _runs(games)):
        yield Board(passes, "streak"), tally(run)
    for period, start_of in PERIOD_STARTS.items():
        wins = defaultdict(list)
        for game in games:
            if game.won:
                wins[start_of(game.finished_at.date())].append(game)
        for first_day, in_period in wins.items():
            yield Board(passes, "wins", period, first_day), tally(in_period)
            for game in in_period:
                for name, value in (("fastest", game.elapsed_ms), ("fewest_moves", game.moves)):
                    entry = Entry((value, game.finished_at), game.finished_at, player, value, game)
                    yield Board(passes, name, period, first_day), entry


def _best_of_each(entries):
    # Only results that end in the same instant, as in one race, go by the player's id.
    best = {}
    for entry in sorted(entries, key=lambda entry: (entry.order, entry.player.id)):
        best.setdefault(entry.player, entry)
    return list(best.values())
