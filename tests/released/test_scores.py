"""Upgrading scores a release's ranked games, and rates its races again, as today's code would."""

from collections import Counter, defaultdict

import pytest

from pyramid_solitaire.games.outcome import count_beaten
from pyramid_solitaire.leaderboards.ratings import FIRST_RATING, Finisher, rate_race
from pyramid_solitaire.leaderboards.stats.racing import Experience
from pyramid_solitaire.races.model.scoring import ranking
from tests.released.releases import COMMITS, restored


@pytest.fixture(params=COMMITS)
def old(request):
    with restored(request.param) as old:
        old.stage.wait()
        yield old


def rated_again(races):
    """Returns the changes by race and player, and the ratings by player and pass mode."""
    changes, ratings = {}, defaultdict(lambda: FIRST_RATING)
    experience, meetings = defaultdict(Experience), Counter()
    for race in sorted(races, key=lambda race: race.finished_at):
        at, passes = race.finished_at, race.deal.passes
        finishers = [
            Finisher(
                entry.player_id,
                ratings.get((entry.player_id, passes), FIRST_RATING),
                experience[entry.player_id].is_provisional(at),
                entry.is_person,
                entry.moved,
                entry.cleared > 0,
            )
            for entry in ranking(race)
        ]
        met = {pair for (day, pair), times in meetings.items() if day == at.date() and times >= 5}
        for player_id, rating in rate_race(finishers, met).items():
            if race.entry(player_id).rating_change is not None:
                changes[race.code, player_id] = rating - ratings[player_id, passes]
                ratings[player_id, passes] = rating
                experience[player_id] = experience[player_id].after_race(at)
                meetings.update((at.date(), (player_id, each.player_id)) for each in finishers)
    return changes, ratings


def test_games_races_and_boards_are_scored_as_they_would_be_today(old):
    stage, worker = old.stage, old.stage.workers[0]
    ranked = stage.sql("SELECT id FROM games WHERE kind = 'ranked' AND finished_at IS NOT NULL")
    games = [worker.run(worker.services.games.find(game_id)) for (game_id,) in ranked]
    assert [game.beaten for game in games] == [count_beaten(game) for game in games]
    assert len({game.beaten for game in games}) > 1
    ann = old.player("ann")
    skill = ann.get("/me/skill")["items"][0]["skill"]
    assert ann.stats()["skill"] == ann.board(board="skill")["my_entry"]["value"] == skill > 0

    rated = (
        "SELECT race_code, player_id, rating_change FROM entries WHERE rating_change IS NOT NULL"
    )
    stored = {(code, player_id): change for code, player_id, change in stage.sql(rated)}
    races = worker.run(worker.services.race_store.read_all(list({code for code, _ in stored})))
    changes, ratings = rated_again(races.values())
    assert stored == changes
    rows = stage.sql("SELECT player_id, passes, rating FROM stats WHERE rating IS NOT NULL")
    assert {((player_id, passes), rating) for player_id, passes, rating in rows} <= ratings.items()
    assert ann.stats()["rating"] == ratings[ann.id, "3"]

    totals = "SELECT * FROM board_entries WHERE game_id IS NULL ORDER BY player_id, board"
    before = stage.sql(totals)
    stage.operate("rebuild_leaderboards")
    assert stage.sql(totals) == before


def test_a_deal_that_was_live_at_the_upgrade_is_guarded(old):
    ann = old.player("ann")
    copy = ann.deal(seed=old.stage.seed_of(old.game("ranked")))
    ann.post(f"/games/{copy['id']}/hint", "not_revealed")
