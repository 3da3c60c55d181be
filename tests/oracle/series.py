"""Which races make a series, and its running score."""

from typing import NamedTuple


class Standing(NamedTuple):
    rank: int
    player_id: str
    points: int
    wins: int
    by_round: tuple[int | None, ...]


def all_series(facts):
    """Each is a list of its rounds. A cancelled race is no round of any."""
    races = [race for race in facts.races if not race.cancelled]
    follow_ups = {race.previous_code: race for race in races}
    codes = {race.code for race in races}
    found = []
    for race in (race for race in races if race.previous_code not in codes):
        found.append([race])
        while race := follow_ups.get(race.code):
            if _has_its_last_round(found[-1]):
                found.append([])
            found[-1].append(race)
    return found


def is_finished(rounds):
    return bool(rounds[-1].finished_at) and _has_its_last_round(rounds)


def points(race):
    """By player id. Nobody has any before the finish."""
    ranked = race.standings if race.finished_at else []
    return {
        game.player_id: 1 + len(ranked[place + 1 :]) + (2 if game.won else 0) if game.cleared else 0
        for place, game in enumerate(ranked)
    }


def standings(rounds):
    """Best first, without the removed. Equals in everything share a rank, and are listed by id."""
    scores = [points(race) for race in rounds]
    finished = [race for race in rounds if race.finished_at and race.games]
    firsts = [race.standings[0] for race in finished]

    def merit(player_id):
        games = [game for race in finished for game in race.games if game.player_id == player_id]
        return (
            sum(score.get(player_id, 0) for score in scores),
            sum(1 for game in games if game in firsts and game.cleared),
            sum(game.cleared for game in games),
            -sum(game.elapsed_ms for game in games),
        )

    scorers = {player_id for score in scores for player_id in score} - rounds[-1].removed_ids
    merits = {player_id: merit(player_id) for player_id in scorers}
    return sorted(
        Standing(
            1 + sum(other > own for other in merits.values()),
            player_id,
            *own[:2],
            tuple(score.get(player_id) for score in scores),
        )
        for player_id, own in merits.items()
    )


def standings_in(answer):
    """Those of `GET /series/{code}`, in the order given but for the order among equals."""
    rows = [
        Standing(row["rank"], row["player"]["id"], row["points"], row["wins"], (*row["by_round"],))
        for row in answer["standings"]
    ]
    ranks = [row.rank for row in rows]
    return sorted(rows) if ranks == sorted(ranks) else rows


def _has_its_last_round(rounds):
    return rounds[-1].closes_series or len(rounds) == rounds[-1].rounds
