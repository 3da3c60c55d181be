"""A race's transitions are pure, so any order of them can be tried with no store."""

from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import RACING
from pyramid_solitaire.races import hosting, opening, transitions
from pyramid_solitaire.races.formats import FORMATS, SINGLE, Format
from pyramid_solitaire.races.race import Seat
from pyramid_solitaire.rules import Passes, Position, Verdict, shuffle
from pyramid_solitaire.wire.errors import NotHostError, RefusalError
from tests.support.stage import NOON, solution

PLAYERS = [wire.Player(name, name, bot=False) for name in "abcd"]
SEATS = {player.id: Seat(player.id, player.name, player.bot, NOON) for player in PLAYERS}
DEALT = Position.deal(shuffle("1"), Passes.THREE)
WON = DEALT.play_all(solution("1"))


class Evening:
    """Applies transitions, and deals the games that they ask for, as saving a race does."""

    def __init__(self, start="together", format=SINGLE):
        form = wire.NewRace(start=start, max_players=3)
        self.now, self.games = NOON, {}
        deal = opening.Deal("1", Verdict.WINNABLE, secret=True, passes=form.passes)
        self.race = opening.opened("CODE", format, SEATS["a"], form, deal, NOON)

    def do(self, action, player):
        race, now, game = transitions.close_if_due(self.race, self.now), self.now, self.open(player)
        if game and action in ("win", "resign", "leave"):
            ended = game.resign(now)
            if action == "win":
                ended = replace(ended, position=WON, end_reason="cleared")
            race = transitions.end_game(race, ended, now)
        match action:
            case "join":
                race = transitions.join(race, SEATS[player.id], set(), now)
            case "leave":
                race = transitions.leave(race, player.id, now)
            case "start":
                race = transitions.start(race, player.id, {race.host_id: now.timestamp()}, now)
            case "close":
                race = transitions.close(race, player.id, now)
            case "remove":
                race = hosting.remove(race, player.id, now)
                if not race.seat_of(player.id):
                    self.games.pop(player.id, None)
            case "idle":
                race = transitions.cancel_if_idle(race, now)
        for seat in race.seats:
            if seat.deal_at:
                assert seat.player_id not in self.games
                game = Game.deal(seat.player_id, seat.player_id, RACING, DEALT, "1", seat.deal_at)
                self.games[seat.player_id], race = game, race.with_game(game)
        self.race = race

    def open(self, player):
        seat = self.race.seat_of(player.id)
        if seat and seat.progress and not seat.progress.end_reason:
            return self.games[player.id]
        return None


steps = st.tuples(
    st.sampled_from(["join", "start"] * 2 + ["win", "resign", "leave", "close", "idle", "remove"]),
    st.sampled_from(PLAYERS),
    st.sampled_from([0, 0, 0, 1, 4, 200, 90_000, 700_000]),
)


@settings(max_examples=300)
@given(
    st.sampled_from(["together", "anytime"]),
    st.sampled_from(list(FORMATS.values())),
    st.lists(steps, min_size=4, max_size=25),
)
def test_whatever_happens_a_race_stays_whole_and_only_moves_forward(start, format, script):
    evening = Evening(start, format)
    stages = ["lobby", "countdown", "running", "finished", "cancelled"]
    for action, player, pause_s in script:
        before, was = evening.race, evening.race.status(evening.now)
        evening.now += timedelta(seconds=pause_s)
        with suppress(RefusalError):
            evening.do(action, player)
        race, status = evening.race, evening.race.status(evening.now)
        seated = [seat.player_id for seat in race.seats]
        staying = [seat.player_id for seat in race.seats if not seat.gone]
        staying = [one for one in staying if one not in race.terms.barred]
        any_open = any(map(evening.open, PLAYERS))

        assert stages.index(status) >= stages.index(was)
        assert len(set(seated)) == len(seated) <= race.max_players
        assert evening.games.keys() <= set(seated)
        if format.host_sits_out:
            assert race.host_id == "a"
        else:
            assert race.over or not staying or race.host_id in staying
        assert race.version(evening.now) >= before.version(evening.now)
        assert not (race.over and any_open)
        assert race.over or any_open or race.due_at(evening.now), "it would never end"
        assert not before.ends_at or race.ends_at <= before.ends_at
        if before.over:
            for_next_round = {"seats": (), "terms": None, "host_id": None}
            assert replace(race, **for_next_round) == replace(before, **for_next_round)


class Lesson(Format):
    """Anyone starts it at once, and the first to stop leaves the others ten seconds."""

    countdown = timedelta(0)

    def objection_to_countdown(self, race, attendance, now, *, by_host):
        return None

    def last_call(self, race, ended):
        return timedelta(seconds=10)


def test_a_format_is_one_definition():
    single, lesson = Evening(), Evening(format=Lesson())
    for evening in (single, lesson):
        evening.do("join", PLAYERS[1])
    with pytest.raises(NotHostError):
        single.do("start", PLAYERS[1])
    single.do("start", PLAYERS[0])
    lesson.do("start", PLAYERS[1])
    assert (single.race.status(NOON), lesson.race.status(NOON)) == ("countdown", "running")

    for evening in (single, lesson):
        evening.do("resign", PLAYERS[0])
    assert single.race.ends_at == NOON + timedelta(seconds=603)
    assert lesson.race.ends_at == NOON + timedelta(seconds=10)
