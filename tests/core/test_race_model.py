"""The rules of racing are pure, so any order of them can be tried with no store."""

from contextlib import suppress
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.races.model import ending, hosting, joining, opening, starting
from pyramid_solitaire.races.model.deal import Deal, PreparedDeal
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.formats import FORMATS
from pyramid_solitaire.races.views.scene import RaceScene
from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.wire.errors import RefusalError
from tests.support.stage import NOON, solution

PLAYERS = "abcd"
DEAL = Deal.of("1", Passes.THREE, Verdict.WINNABLE, secret=True)
OTHER_DEAL = Deal.of("2", Passes.THREE, Verdict.WINNABLE, secret=False)
WON = DEAL.position.play_all(solution("1"))
STATUSES = ["lobby", "countdown", "running", "finished", "cancelled"]


def entry(player_id):
    return Entry(player_id, player_id, False, NOON)


class Evening:
    """Applies the rules, and deals the games that they ask for, as saving a race does."""

    def __init__(self, start, format):
        form = wire.NewRace(start=start, max_players=3)
        self.now, self.games = NOON, {}
        self.race = opening.open_room("CODE", format, entry("a"), form, PreparedDeal(DEAL), NOON)

    def do(self, action, player_id):
        race, now = ending.close_if_due(self.race, self.now), self.now
        if action in ("win", "resign", "leave"):
            race = self._end_game(race, player_id, won=action == "win")
        match action:
            case "join":
                race = joining.join(race, entry(player_id), now)
            case "leave":
                race = joining.leave(race, player_id, now)
            case "start":
                race = starting.start(race, player_id, {race.host_id: now.timestamp()}, now)
            case "close":
                race = hosting.close(race, player_id, now)
            case "remove":
                race = hosting.remove(race, player_id, now)
            case "readmit":
                race = joining.join(hosting.lift_bar(race, player_id), entry(player_id), now)
            case "redeal":
                form = wire.RaceChange(seed="2")
                hosting.check_change(race, race.host_id, form, now)
                race = hosting.change(race, form, PreparedDeal(OTHER_DEAL), now)
            case "idle":
                race = ending.cancel_if_idle(race, now)
        for each in race.entries:
            if each.deal_at:
                assert each.player_id not in self.games
                game = race.new_game(each.player_id, each.player_id, each.deal_at)
                self.games[each.player_id], race = game, race.with_game(game)
        self.race = race

    def _end_game(self, race, player_id, won=False):
        own = race.entry(player_id)
        if not (own and own.has_open_game):
            return race
        ended = self.games[player_id].resign(self.now)
        ended = replace(ended, position=WON, end_reason="cleared") if won else ended
        return ending.end_game(race, ended, self.now)


ACTIONS = ["join", "start"] * 3 + ["remove", "readmit"] * 2
ACTIONS += ["win", "resign", "leave", "close", "idle", "redeal"]
steps = st.tuples(
    st.sampled_from(ACTIONS),
    st.sampled_from(PLAYERS),
    st.sampled_from([0, 0, 0, 0, 1, 4, 200, 90_000, 700_000]),
)


@settings(max_examples=300)
@given(
    st.sampled_from(["together", "anytime"]),
    st.sampled_from(list(FORMATS.values())),
    st.lists(steps, min_size=4, max_size=30),
)
def test_whatever_happens_a_race_stays_whole_and_only_moves_forward(start, format, script):
    evening = Evening(start, format)
    for action, player_id, pause_s in script:
        before, was = evening.race, evening.race.status(evening.now)
        evening.now += timedelta(seconds=pause_s)
        with suppress(RefusalError):
            evening.do(action, player_id)
        race, now = evening.race, evening.now
        entered = [each.player_id for each in race.entries]
        any_open = any(each.has_open_game for each in race.entries)

        assert STATUSES.index(race.status(now)) >= STATUSES.index(was)
        assert len(set(entered)) == len(entered)
        assert len(race.entries) <= race.settings.max_players
        assert evening.games.keys() == {each.player_id for each in race.entries if each.progress}
        assert all(game.seed == race.deal.seed for game in evening.games.values())
        if format.has_organiser:
            assert race.host_id == "a"
        else:
            assert race.over or not race.staying_ids or race.host_id in race.staying_ids
        assert race.version(now) >= before.version(now)
        assert not (race.over and any_open)
        assert not (race.cancelled and evening.games), "its games would never be revealed"
        assert not race.is_played_out, "it should have finished"
        assert race.over or any_open or race.due_at(now), "it would never end"
        assert race.series.race_codes == (() if race.cancelled else (race.code,))
        assert not before.ends_at or race.ends_at <= before.ends_at
        if before.over:
            for_next_round = {"entries": (), "room": None}
            assert replace(race, **for_next_round) == replace(before, **for_next_round)


@given(
    st.sampled_from(["together", "anytime"]),
    st.lists(steps, max_size=4),
    st.lists(st.tuples(st.sampled_from(PLAYERS), st.integers(0, 9)), min_size=1, max_size=20),
)
def test_a_scene_that_follows_moves_shows_what_a_new_scene_would(start, script, moves):
    evening = Evening(start, FORMATS["single"])
    first_steps = [("join", "b"), ("join", "c"), ("start", "a"), ("start", "b")]
    for action, player_id, *_ in first_steps + script:
        with suppress(RefusalError):
            evening.do(action, player_id)
    race, games, now = evening.race, evening.games, evening.now + timedelta(seconds=5)
    scene = RaceScene(race, {}, now)
    for player_id, choice in moves:
        if not ((own := race.entry(player_id)) and own.has_open_game):
            continue
        now += timedelta(seconds=1)
        legal = games[player_id].position.legal_moves()
        games[player_id] = games[player_id].play(legal[choice % len(legal)], now)
        race = race.with_game(games[player_id])
        scene, new = scene.after_moves(race, {}, now), RaceScene(race, {}, now)
        for viewer_id in (*PLAYERS, None):
            pushed = json.decode(json.encode(scene.message(viewer_id, "", now)))["race"]
            assert pushed == json.decode(json.encode(new.view(viewer_id, "", now)))
