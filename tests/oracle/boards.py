"""Every leaderboard. Results make claims on boards, and each player's best claim stands."""

from collections import defaultdict
from datetime import date, datetime
from typing import NamedTuple

from tests.oracle import series
from tests.oracle.attempts import first_attempts
from tests.oracle.facts import DAY, MODES, Game, grouped, ranked_games, skill_from, winning_runs
from tests.oracle.ratings import Ratings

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
    club_id: str | None = None


class Entry(NamedTuple):
    order: tuple
    achieved_at: datetime
    player_id: str
    value: int
    game: Game | None = None
    provisional: bool = False
    clubs: set[str] | None = None
    """If it is listed only in clubs: in which."""


def boards(facts):
    """Each board that has had a claim, best entry first, with every player still on it."""
    claims = defaultdict(list)
    for find in CLAIMS:
        for board, entry in find(facts):
            claims[board].extend([entry] if entry else [])
    return {board: _best_of_each(entries) for board, entries in claims.items()}


def standing_boards(today):
    """Those that can be asked for before anyone has played."""
    for passes in MODES:
        for name in ("skill", "fastest", "fewest_moves", "wins", "streak", "rating"):
            yield Board(passes, name)
        yield Board(passes, "daily", first_day=today)


def listed(facts, entries, audience, viewer_id=None, *, club_id=None):
    """The entries that are shown to a viewer who asks for that audience."""
    members = AUDIENCES[audience](facts, viewer_id)
    shown = {one.id for one in members if not one.hidden and not one.deleted_at}
    is_public = audience != "friends" and not club_id
    return [
        entry
        for entry in entries
        if entry.player_id in shown
        and not (entry.provisional and is_public)
        and (entry.clubs is None or club_id in entry.clubs)
    ]


def _best_of_each(entries):
    # Only results that end in the same instant, as in one race, go by the player's id.
    best = {}
    for entry in sorted(entries, key=lambda entry: (entry.order, entry.player_id)):
        best.setdefault(entry.player_id, entry)
    return list(best.values())


def _deals(facts):
    firsts = first_attempts(facts)
    clubs = {game.id: {race.club_id} for race in facts.races if race.club_id for game in race.games}
    for game in facts.ended:
        if game.id in firsts or game.kind == "race":
            counts = game.id in firsts and game.revealed and game.reaches_boards
            # The board of a secret deal, or of open tables, is named too, to be seen empty.
            entry = _on_one_deal(game)._replace(clubs=clubs.get(game.id)) if counts else None
            yield Board(game.passes, "deal", seed=game.seed), entry


def _dailies(facts):
    for game in facts.ended:
        if game.kind == "daily":
            yield (
                Board(game.passes, "daily", first_day=game.date),
                _on_one_deal(game) if game.reaches_boards else None,
            )


def _streaks(facts):
    for (_, passes), games in ranked_games(facts).items():
        for run in filter(None, winning_runs(games)):
            yield Board(passes, "streak"), _tally(run)


def _ranked_wins(facts):
    for (player_id, passes), games in ranked_games(facts).items():
        for period, first_day, wins in _by_period([game for game in games if game.won]):
            yield Board(passes, "wins", period, first_day), _tally(wins)
            for game in wins:
                at = game.finished_at
                for name, value in (("fastest", game.elapsed_ms), ("fewest_moves", game.moves)):
                    entry = Entry((value, at), at, player_id, value, game)
                    yield Board(passes, name, period, first_day), entry


def _skills(facts):
    for (player_id, passes), games in ranked_games(facts).items():
        skill, at = skill_from(games), games[-1].finished_at
        has_lapsed = at + 30 * DAY <= facts.now
        entry = None if has_lapsed else Entry((-skill, at), at, player_id, skill)
        yield Board(passes, "skill"), entry


def _ratings(facts):
    ratings, every_club = Ratings(facts), {race.club_id for race in facts.races} - {None}
    for (player_id, passes), (rating, at) in ratings.latest.items():
        provisional = ratings.is_provisional(player_id, facts.now)
        clubs = None if (player_id, passes) in ratings.public else every_club
        yield (
            Board(passes, "rating"),
            Entry((-rating, at), at, player_id, rating, None, provisional, clubs),
        )


def _points(facts):
    scores = defaultdict(list)
    for race in facts.races:
        people = [game for game in race.games if game.moves and not game.by_bot]
        if (
            race.club_id
            and race.finished_at
            and race.secret
            and not race.open_tables
            and people[1:]
        ):
            for game in race.games:
                if (score := series.points(race)[game.player_id]) and game.reaches_boards:
                    day = race.club_id, race.passes, game.player_id, race.finished_at.date()
                    scores[day].append((-score, race.finished_at))
    counted = defaultdict(list)
    for (club_id, passes, player_id, day), of_day in scores.items():
        for period, start_of in PERIOD_STARTS.items():
            board = Board(passes, "points", period, start_of(day), club_id=club_id)
            counted[board, player_id] += sorted(of_day)[:5]
    for (board, player_id), best in counted.items():
        total, at = -sum(score for score, _ in best), max(at for _, at in best)
        yield board, Entry((-total, at), at, player_id, total)


CLAIMS = (_deals, _dailies, _streaks, _ranked_wins, _skills, _ratings, _points)


def _friends(facts, viewer_id):
    raced = [race for race in facts.races if viewer_id in {game.player_id for game in race.games}]
    rivals = {game.player_id for race in raced for game in race.games}
    return [facts.players[one] for one in {viewer_id} | rivals - facts.players[viewer_id].blocked]


AUDIENCES = {
    "people": lambda facts, _: [one for one in facts.players.values() if not one.bot_since],
    "bots": lambda facts, _: [one for one in facts.players.values() if one.bot_since],
    "all": lambda facts, _: facts.players.values(),
    "friends": _friends,
}


def _by_period(games):
    for period, start_of in PERIOD_STARTS.items():
        groups = grouped(games, lambda game, start_of=start_of: start_of(game.finished_at.date()))
        for first_day, within in groups.items():
            yield period, first_day, within


def _on_one_deal(game):
    return Entry(game.order, game.finished_at, game.player_id, game.cleared, game)


def _tally(wins):
    last = wins[-1]
    return Entry((-len(wins), last.finished_at), last.finished_at, last.player_id, len(wins))
