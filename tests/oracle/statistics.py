"""Each player's figures, as `/me/stats` gives them."""

from tests.oracle.attempts import first_attempts
from tests.oracle.facts import DAY, MODES, by_player_and_mode, winning_runs
from tests.oracle.ratings import Ratings


def statistics(facts):
    """By player id, then by mode."""
    firsts, ratings = first_attempts(facts), Ratings(facts).latest
    begun = by_player_and_mode(game for game in facts.games if game.counts)
    ended = by_player_and_mode(facts.ended)

    def figures(*key):
        wins = [game for game in ended[key] if game.won]
        records = [game for game in wins if game.id in firsts]
        runs = winning_runs(ended[key])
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
            "rating": ratings[key][0] if key in ratings else None,
        }

    return {one: {passes: figures(one, passes) for passes in MODES} for one in facts.players}


def _daily_streak(games, today):
    """A daily that is still open, or today's if not begun, does not break the streak."""
    dailies = {game.date: game for game in games if game.date}
    day, streak = today if today in dailies else today - DAY, 0
    while day in dailies and (dailies[day].won or not dailies[day].end_reason):
        streak += dailies[day].won
        day -= DAY
    return streak
