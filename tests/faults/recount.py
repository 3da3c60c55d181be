"""Ratings, statistics and boards from the replayed games alone, sharing no code with the server."""

from collections import Counter, defaultdict
from datetime import timedelta
from itertools import product
from typing import NamedTuple

from openskill.models import PlackettLuce

MODES = ("1", "3", "unlimited")
_RATED_A_DAY = 5
_PERIODS = {
    "all": lambda day: None,
    "month": lambda day: day.replace(day=1),
    "week": lambda day: day - timedelta(days=day.weekday()),
    "day": lambda day: day,
}


class Board(NamedTuple):
    passes: str
    board: str
    period: str | None = None
    date: object = None
    seed: str | None = None
    players: str = "all"


class Entry(NamedTuple):
    order: tuple
    player_id: str
    value: int
    game_id: str | None = None


def grouped(games, key):
    """The ended games that count, oldest first."""
    groups = defaultdict(list)
    ended = [game for game in games.values() if game.end_reason and game.counts]
    for game in sorted(ended, key=lambda game: game.finished_at):
        groups[key(game)].append(game)
    return groups


def race_standings(rows, games):
    """Games that time out together can be equal in everything. Then the seating order stands."""
    seated = {(seat["race_code"], seat["player_id"]): seat["joined_at"] for seat in rows["seats"]}
    return {
        code: sorted(field, key=lambda game: (game.order, seated[code, game.player_id]))
        for code, field in grouped(games, lambda game: game.race_code).items()
        if code
    }


def expected_ratings(rows, games):
    """Each seat's change, and each player's last rating in each mode with its time."""
    model, standings, bots = PlackettLuce(), race_standings(rows, games), _bots(rows)
    skills, met, changes, ratings = defaultdict(model.rating), Counter(), {}, {}
    rated = [
        r for r in rows["races"] if r["finished_at"] and r["secret"] and r["start"] == "together"
    ]
    for race in sorted(rated, key=lambda race: race["finished_at"]):
        passes, day, field = race["passes"], race["finished_at"].date(), standings[race["code"]]
        places = {
            game.player_id: at if game.cleared else len(field) for at, game in enumerate(field)
        }
        after = {}
        for player in places:
            counted = [
                other
                for other in places
                if other == player
                or (
                    met[day, player, other] < _RATED_A_DAY and (player in bots or other not in bots)
                )
            ]
            if len(counted) > 1:
                before = [skills[one, passes] for one in counted]
                teams = [[model.rating(skill.mu, skill.sigma)] for skill in before]
                teams = model.rate(teams, ranks=[places[one] for one in counted])
                after[player] = teams[counted.index(player)][0]
                met.update((day, player, other) for other in counted)
        for player, skill in after.items():
            changes[race["code"], player] = _points(skill) - _points(skills[player, passes])
            skills[player, passes] = skill
            ratings[player, passes] = _points(skill), race["finished_at"]
    return changes, ratings


def expected_stats(rows, games, today):
    ended = grouped(games, lambda game: (game.player_id, game.passes))
    playing = Counter(
        (g.player_id, g.passes) for g in games.values() if g.counts and not g.end_reason
    )
    firsts, (_, ratings) = _first_attempts(games), expected_ratings(rows, games)
    stats = defaultdict(dict)
    for key in product((player["id"] for player in rows["players"]), MODES):
        wins = [game for game in ended[key] if game.won]
        records = [game for game in wins if game.id in firsts]
        runs = _runs(ended[key])
        stats[key[0]][key[1]] = {
            "played": len(ended[key]) + playing[key],
            "won": len(wins),
            "lost": len(ended[key]) - len(wins),
            "playing": playing[key],
            "win_rate": len(wins) / max(len(ended[key]), 1),
            "streak": runs[-1] if runs else 0,
            "best_streak": max(runs, default=0),
            "best_time_ms": min((game.elapsed_ms for game in records), default=None),
            "fewest_moves": min((game.moves for game in records), default=None),
            "daily_streak": _days_in_a_row({g.date: g.won for g in ended[key] if g.date}, today),
            "rating": ratings.get(key, [None])[0],
        }
    return stats


def expected_boards(rows, games, today):
    """Every board that has entries or could have: its entries, best first."""
    claims = defaultdict(list)
    for passes in MODES:
        for name in ("fastest", "fewest_moves", "wins"):
            claims[Board(passes, name, "all")] = []
        for board in (
            Board(passes, "streak"),
            Board(passes, "rating"),
            Board(passes, "daily", date=today),
        ):
            claims[board] = []
    for board, entry in _claims(rows, games):
        claims[board].append(entry)
    boards, bots = {}, _bots(rows)
    for board, entries in claims.items():
        best = {entry.player_id: entry for entry in sorted(entries, reverse=True)}
        boards[board] = ranked = sorted(best.values())
        if board.board != "deal":
            boards[board._replace(players="bots")] = [e for e in ranked if e.player_id in bots]
            boards[board._replace(players="people")] = [
                e for e in ranked if e.player_id not in bots
            ]
    return boards


def _claims(rows, games):
    firsts = _first_attempts(games)
    for (player, passes), ended in grouped(games, lambda g: (g.player_id, g.passes)).items():
        for game in ended:
            entry = Entry(game.order, player, game.cleared, game.id)
            if game.date:
                yield Board(passes, "daily", date=game.date), entry
            if game.id in firsts and game.revealed:
                yield Board(passes, "deal", seed=game.seed), entry
        yield from _ranked_claims(player, passes, [game for game in ended if game.kind == "ranked"])
    for (player, passes), (rating, at) in expected_ratings(rows, games)[1].items():
        yield Board(passes, "rating"), Entry((-rating, at), player, rating)


def _ranked_claims(player, passes, ranked):
    wins = Counter()
    for game, run in zip(ranked, _runs(ranked), strict=True):
        if not game.won:
            continue
        at = game.finished_at
        yield Board(passes, "streak"), Entry((-run, at), player, run)
        for period, first_day in _PERIODS.items():
            scope = period, first_day(at.date())
            wins[scope] += 1
            yield Board(passes, "wins", *scope), Entry((-wins[scope], at), player, wins[scope])
            for name, value in ("fastest", game.elapsed_ms), ("fewest_moves", game.moves):
                yield Board(passes, name, *scope), Entry((value, at), player, value, game.id)


def _first_attempts(games):
    first = {}
    for game in sorted(games.values(), key=lambda game: game.started_at):
        if game.counts:
            first.setdefault((game.player_id, game.seed), game)
    return {game.id for game in first.values() if not game.assisted}


def _runs(games):
    """The streak after each game."""
    runs = [0]
    for game in games:
        runs.append(runs[-1] + (not game.assisted) if game.won else 0)
    return runs[1:]


def _days_in_a_row(won_on, today):
    last, days = today if today in won_on else today - timedelta(days=1), 0
    while won_on.get(last - timedelta(days=days)):
        days += 1
    return days


def _points(skill):
    return round(1000 + 40 * (skill.mu - 3 * skill.sigma))


def _bots(rows):
    return {player["id"] for player in rows["players"] if player["bot"]}
