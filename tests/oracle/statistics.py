"""Each player's figures, as `/me/stats` gives them."""

from collections import Counter

from tests.oracle.attempts import first_attempts
from tests.oracle.facts import (
    DAY,
    MODES,
    by_player_and_mode,
    ranked_games,
    skill_from,
    winning_runs,
)
from tests.oracle.ratings import Ratings


def statistics(facts):
    """By player id, then by mode."""
    firsts, ratings = first_attempts(facts), Ratings(facts)
    begun = by_player_and_mode(game for game in facts.games if game.counts)
    ended = by_player_and_mode(facts.ended)
    races = [race for race in facts.races if race.finished_at]
    raced = by_player_and_mode(game for race in races for game in race.games)
    ranked = ranked_games(facts)
    races_won = Counter((race.winner_id, race.passes) for race in races)

    def figures(*key):
        wins = [game for game in ended[key] if game.won]
        records = [game for game in wins if game.id in firsts]
        runs = winning_runs(_in_streak_order(begun[key]))
        return {
            "played": len(begun[key]),
            "won": len(wins),
            "lost": len(ended[key]) - len(wins),
            "playing": len(begun[key]) - len(ended[key]),
            "win_rate": len(wins) / len(ended[key]) if ended[key] else 0,
            "streak": len(runs[-1]),
            "best_streak": max(map(len, runs)),
            "best_time_ms": min((game.elapsed_ms for game in records), default=None),
            "fewest_moves": min((game.moves for game in records), default=None),
            "daily_streak": _daily_streak(begun[key], facts.today),
            "rating": ratings.latest[key][0] if key in ratings.latest else None,
            "provisional": ratings.is_provisional(key[0], facts.now),
            "races_played": len(raced[key]),
            "races_won": races_won[key],
            "skill": skill_from(ranked[key]),
        }

    return {one: {passes: figures(one, passes) for passes in MODES} for one in facts.players}


def _in_streak_order(games):
    """An open game is a loss only where a later win has left it behind."""
    last_win = max((g.finished_at for g in games if g.won and not g.assisted_at), default=None)
    placed = [g for g in games if g.end_reason or (last_win and g.placed_at < last_win)]
    return sorted(placed, key=lambda game: game.placed_at)


def _daily_streak(games, today):
    """A daily that is still open, or today's if not begun, does not break the streak."""
    dailies = {game.date: game for game in games if game.date}
    day, streak = today if today in dailies else today - DAY, 0
    while day in dailies and (dailies[day].won or not dailies[day].end_reason):
        streak += dailies[day].won
        day -= DAY
    return streak
