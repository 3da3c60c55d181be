"""Which game is a player's first attempt on its seed. Only that one can set a record."""

from tests.oracle.facts import grouped


def first_attempts(facts):
    """Their ids. Each is settled as it ends, and nothing later takes it back."""
    on_seed = grouped(facts.games, lambda game: (game.player_id, game.seed))
    others_visible = {game.id for race in facts.races if race.open_tables for game in race.games}
    firsts = set()
    for game in facts.ended:
        if game.seed is None or game.assisted_at or game.id in others_visible:
            continue
        if not any(
            other.id in firsts
            or (other.started_at < game.started_at and _was_attempted(other, game.finished_at))
            for other in on_seed[game.player_id, game.seed]
        ):
            firsts.add(game.id)
    return firsts


def _was_attempted(game, by):
    """Looking at a practice deal is no attempt on it. A move is, and so is a hint."""
    moments = game.first_move_at, game.assisted_at
    return game.kind != "practice" or any(at and at <= by for at in moments)
