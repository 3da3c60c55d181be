"""Twelve people race in a club for a week, and each of its boards equals a recomputation."""

import pytest

from tests.model import racing, solo
from tests.model.audit import Audit
from tests.model.ledger import DAY
from tests.model.town import open_town


def race_in(town, club, racers, passes="3", **form):
    form |= {"club_id": club["id"], "max_players": 16, "time_limit_s": 600}
    race = racing.open_race(town, "together", racers[0], passes, **form)
    for racer in racers[1:]:
        racing.join(town, race, racer)
    racing.call(town, race, racers[0], "start")
    games = [racing.enter_game(town, race, racer) for racer in race.seated]
    town.idle(3)
    first, *others = town.random.sample(games, len(games))
    solo.win(town, first)
    for game in others:
        town.random.choice((solo.win, solo.dabble, solo.dabble))(town, game)
    for game in games:
        town.resign(game)
    return race


@pytest.mark.marathon
def test_a_clubs_boards_equal_a_recomputation_through_a_week_and_its_upheavals():
    with open_town() as town:
        for _ in range(9):
            town.register(bot=False)
        *members, outsider = [player for player in town.ledger.players if not player.bot_since]
        owner, keen, other, *_ = members
        assert len(members) == 12
        club = town.act(owner).post("/clubs", 201, name="Third floor")
        for member in members:
            town.act(member).post("/clubs/join", invite=club["url"])
        rival_club = town.act(keen).post("/clubs", 201, name="Family")
        town.act(outsider).post("/clubs/join", invite=rival_club["invite"])
        audit = Audit(town)

        def check():
            town.settle()
            return audit.run_in_club(club["id"], members)

        def points_of(player):
            page = town.guest(owner).board(board="points", club=club["id"], players="all")
            return next((e["value"] for e in page["items"] if e["player"]["id"] == player.id), 0)

        town.wait(DAY / 4)
        races = [race_in(town, club, members, rated=True)]
        races += [race_in(town, club, [keen, other]) for _ in range(7)]
        race_in(town, rival_club, [keen, outsider])
        race_in(town, club, members[:3], seed="32")
        race_in(town, club, members[:3], open_tables=True)
        race_in(town, club, [keen])
        for day in range(6):
            town.wait(DAY)
            passes = ("3", "unlimited", "1")[day % 3]
            races.append(race_in(town, club, town.random.sample(members, 4), passes, rated=day < 3))
            solo.play_ranked(town)
            solo.play_daily(town)
        found = check()
        filled = {(board.name, board.passes) for board, entries in found.items() if entries}
        assert len({name for name, _ in filled}) == 9
        assert {passes for name, passes in filled if name == "points"} == {"1", "3", "unlimited"}
        weeks = [b for b in found if (b.name, b.period, b.passes) == ("points", "week", "3")]
        assert len(weeks) == 2

        # With their best race of a busy day struck, the sixth best takes its place.
        best = max((g for r in races[:8] for g in r.games if g.player is keen), key=lambda g: g.won)
        ranked_win = next(g for g in town.ledger.games if g.kind == "ranked" and g.won)
        scored = points_of(keen)
        for game in (best, ranked_win):
            town.stage.operate("void", game.id)
            game.voided = True
        check()
        assert 0 < points_of(keen) <= scored

        removed, deleted = members[-2:]
        assert points_of(removed) or points_of(deleted)
        town.act(owner).delete(f"/clubs/{club['id']}/members/{removed.id}")
        members.remove(removed)
        check()
        town.act(deleted).delete("/me")
        deleted.deleted_at = town.now
        members.remove(deleted)
        race_in(town, club, members[:5])
        check()

        stored = "SELECT * FROM board_entries ORDER BY player_id, board"
        before = town.stage.sql(stored)
        town.stage.operate("rebuild_leaderboards")
        assert town.stage.sql(stored) == before
        check()

        town.stage.operate("unvoid", best.id)
        best.voided = False
        check()
