"""A recording shows nothing ahead of the clock."""

from datetime import timedelta
from itertools import accumulate
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.computer.rivals import Timed
from pyramid_solitaire.races.model import opening, starting
from pyramid_solitaire.races.model.deal import Deal, PreparedDeal
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.formats import PARTY
from pyramid_solitaire.races.model.playback import play_back
from pyramid_solitaire.races.model.recording import Recording
from pyramid_solitaire.races.views.scene import RaceScene
from pyramid_solitaire.races.views.tables import cards_shown, tables_view
from pyramid_solitaire.rules import Passes, Verdict
from tests.rules.positions import deal, random_game
from tests.support.stage import NOON

START = deal(1)
LIMIT_MS = 60_000
MS = timedelta(milliseconds=1)
chances, moments = st.integers(0, 10**6).map(Random), st.integers(-3000, LIMIT_MS + 5000)


def going_on(random, timed=(), after_ms=0):
    moves = random_game(START.play_all([move for move, _ in timed]), random)
    gaps = [random.choice((0, 1, 400, 2000)) for _ in moves]
    times = list(accumulate(gaps, initial=after_ms + 1))[1:]
    return [*timed, *map(Timed, moves, times)]


def race_against(timed):
    recording = Recording.of_computer("game", "Rival", 1, START, timed)
    cards = PreparedDeal(Deal.of("1", Passes.THREE, Verdict.WINNABLE, secret=True), (recording,))
    form = wire.NewRace(time_limit_s=LIMIT_MS // 1000, open_tables=True)
    host = Entry("host", "Host", False, NOON)
    race = opening.open_room("CODE", PARTY, host, form, cards, NOON)
    return starting.count_down(race, NOON)


def shown(race, ms):
    now = race.starts_at + ms * MS
    return RaceScene(race, {}, now).view("host", "", now), tables_view(
        race, {}, cards_shown(race, {}, None), now
    )


@given(chances, moments)
def test_two_recordings_that_part_later_look_the_same_until_then(random, ms):
    first = going_on(random)
    so_far = [one for one in first if one.at_ms <= ms]
    second = going_on(random, so_far, max(ms, 0))
    assert shown(race_against(first), ms) == shown(race_against(second), ms)


@given(chances, moments)
def test_a_recording_is_where_a_player_who_made_those_moves_would_be(random, ms):
    timed = going_on(random)
    race = race_against(timed)
    game = race.new_game("", "", race.starts_at)
    game = replace(game, kind=type("Endless", (type(game.kind),), {"ends_when_stuck": False})())
    for move, at_ms in timed:
        if at_ms <= min(ms, LIMIT_MS - 1):
            game = game.play(move, race.starts_at + at_ms * MS)
    (played,) = play_back(race, race.starts_at + ms * MS).games.values()
    facts = ("position", "moves", "elapsed_ms")
    assert [getattr(played, name) for name in facts] == [getattr(game, name) for name in facts]
    assert bool(played.end_reason) == (ms >= min(timed[-1].at_ms, LIMIT_MS))


@given(chances)
def test_watchers_are_woken_for_every_change_and_the_version_only_rises(random):
    race = race_against(going_on(random))
    playback = play_back(race, now := race.starts_at)
    while at := playback.next_change:
        assert at > now
        assert play_back(race, at - MS).games == playback.games
        before, playback, now = playback, play_back(race, at), at
        assert playback.race.version(at) > before.race.version(at)
    finished = play_back(replace(race, finished_at=NOON), NOON)
    assert [replace(game, revealed=False) for game in finished.games.values()] == [
        *playback.games.values()
    ]
