"""A lesson in which everything goes wrong, and the rules of waiting are fair to all who try."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.api.test_outages import be_away
from tests.browser.racing import in_dialog, join, tap_name
from tests.browser.test_evening import LOOK_AT_SCREEN
from tests.browser.visitor import CUT_CONNECTION, PHONE
from tests.support.guest import Guest
from tests.support.relay import relay_to
from tests.support.serve import wait_until

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
IDLE_LIMIT_S = 45
STEP_S = 10
"""Well within the 30 s for which a pupil's request keeps them connected."""


class Lesson:
    """The teacher and Pia have browsers, whose clocks follow the stage's. The rest use the API.

    Each browser has a relay, which keeps its address when the service restarts on another port.
    """

    def __init__(self, stage, visit, cable, wifi):
        self.stage, self._visit, self.cable, self.wifi = stage, visit, cable, wifi
        self.browsers, self.pupils = [], []
        self.teacher = stage.guest("Teacher")
        self.quick = [self._enrol(f"Quick {seat}") for seat in range(1, 24)]
        self.slow = [self._enrol(f"Slow {seat}") for seat in range(1, 4)]
        self.idlers = [self._enrol(f"Idler {seat}") for seat in range(1, 3)]
        self.troll = self._enrol("Troll")

    def _enrol(self, name):
        self.pupils.append(self.stage.guest(name))
        return self.pupils[-1]

    def open(self, path, relay, player=None, **options):
        visitor = self._visit(None, player, origin=relay.url, **options).tolerate(CUT_CONNECTION)
        visitor.context.clock.set_fixed_time(self.stage.clock())
        self.browsers.append(visitor)
        return visitor.open(path)

    def gather(self):
        form = {"format": "event", "seated": False, "rounds": 3, "max_players": 100}
        self.race = self.teacher.post("/races", 201, title="Class 4b", rated=False, **form)
        path = f"/race/{self.race['code']}"
        self.screen = self.open(f"{path}/screen", self.cable, self.teacher, **PROJECTOR)
        for pupil in self.pupils:
            pupil.race(self.race, "join")
        self.phone = join(self.open(path, self.wifi, **PHONE), "Pia")
        self.pia = Guest(self.stage, self.stage.workers[0], self.phone.token)
        self.pia.id = self.pia.get("/me")["id"]
        self.screen_lists("Racers", 30)

    def screen_lists(self, name, count):
        expect(self.screen.rows(name)).to_have_count(count)
        look = self.screen.page.evaluate(LOOK_AT_SCREEN)
        assert (look["scrolls"], look["spills"], len(look["shown"])) == (False, [], count)

    def _set_browser_clocks(self, ahead_s=0):
        for visitor in self.browsers:
            visitor.context.clock.set_fixed_time(self.stage.clock() + timedelta(seconds=ahead_s))

    def wait(self, seconds):
        """Pupils with an open game keep asking for the race, as their pages would."""
        for passed in range(0, seconds, STEP_S):
            for pupil in (*self.slow, *self.idlers):
                pupil.race(self.race)
            step = min(STEP_S, seconds - passed)
            self._set_browser_clocks(step)
            self.stage.wait(step)

    def start_round(self, button, racers):
        for pupil in self.pupils:
            pupil.race(self.race)  # So that they count as still there.
        self.screen.button(button).click()
        expect(self.screen.page.locator(".countdown")).to_be_visible()
        self.race = {"code": self.teacher.series(self.race)["race_codes"][-1]}
        self.wait(3)
        self.screen_lists("Standings", racers)
        expect(self.phone.pyramid).to_have_count(28)
        self.solution = self.stage.solution(self.pia.race_game(self.race))

    def advance(self, pupil, moves=None):
        """Makes the solution's next moves, or all that are left."""
        game = pupil.race_game(self.race)
        assert game["status"] == "playing"
        pupil.worker.play(pupil.token, game, self.solution[game["moves"] :][:moves])

    def quick_pupils_finish(self, winner):
        self.advance(self.quick[winner])
        for seat, pupil in enumerate(self.quick):
            if seat != winner:
                self.advance(pupil, 1 + seat % 8)
                pupil.resign(pupil.race_game(self.race))

    def pia_draws(self, to_move):
        """Offline, a page cannot know the stock's cards, so it can draw them but not pair them."""
        self.phone.spot("Stock,").click()
        expect(self.phone.page.locator(".counters")).to_contain_text(f"{to_move} move")

    def pia_has_moved(self, moves):
        """By the server's count. A request as Pia would make her count as connected."""
        stored = "SELECT FROM games WHERE race_code = $1 AND player_id = $2 AND moves = $3"
        wait_until(lambda: self.stage.sql(stored, self.race["code"], self.pia.id, moves))

    @contextmanager
    def service_away(self, seconds):
        for relay in (self.cable, self.wifi):
            relay.go_offline()
        yield
        worker = be_away(self.stage, seconds)
        self._set_browser_clocks()
        for guest in (self.teacher, self.pia, *self.pupils):
            guest.worker = worker
        for relay in (self.cable, self.wifi):
            relay.target_port = worker.http.base_url.port
            relay.go_online()

    def end_round(self, racers):
        """The last move has just been made, and only the idlers are left."""
        self.screen.sees("if nobody moves. Still playing: \u2068Idler")
        self.screen_lists("Standings", racers)
        self.wait(IDLE_LIMIT_S - 1)
        assert self.teacher.race(self.race)["status"] == "running"
        self.wait(1)
        race = self.teacher.race(self.race)
        assert race["status"] == "finished"

        timed_out = "SELECT player_id FROM games WHERE race_code = $1 AND end_reason = 'timeout'"
        assert {row[0] for row in self.stage.sql(timed_out, race["code"])} == {
            idler.id for idler in self.idlers
        }
        assert {pupil.race_game(race)["status"] for pupil in self.slow} == {"won"}


@pytest.fixture
def lesson(stage, visit):
    with relay_to(stage.url) as cable, relay_to(stage.url) as wifi:
        lesson = Lesson(stage, visit, cable, wifi)
        yield lesson
        for visitor in lesson.browsers:
            visitor.page.close()


def round_with_slow_racers_and_a_troll(lesson):
    """Gives a function that lists every text that the two browsers show after the removal."""
    screen, troll = lesson.screen, lesson.troll
    lesson.start_round("Start the race", 30)
    lesson.quick_pupils_finish(winner=0)
    lesson.advance(lesson.pia)
    troll.patch("/me", name="Troll the Rude")
    lesson.advance(troll, 20)
    tap_name(screen, "Standings", "Troll")
    in_dialog(screen, "Remove").click()
    in_dialog(screen, "Lock the race").click()
    for visitor in (screen, lesson.phone):
        expect(visitor.rows("Standings").filter(has_text="Removed player")).to_have_count(1)
        expect(visitor.page.locator("body")).not_to_contain_text("Troll")
    records = [visitor.record("body") for visitor in (screen, lesson.phone)]
    troll.patch("/me", name="Troll Again")
    lesson.advance(troll)

    for _ in range(4):  # Long after the first win, and each time just within the idle limit.
        lesson.wait(IDLE_LIMIT_S - 5)
        for pupil in lesson.slow:
            lesson.advance(pupil, 2)
    for pupil in lesson.slow:
        lesson.advance(pupil)
    lesson.end_round(30)
    lesson.screen_lists("Results", 30)
    return lambda: [text for record in records for text in record()]


def round_with_an_offline_phone(lesson):
    """Nobody else moves while Pia is away, so only the longer idle limit keeps her game open."""
    lesson.start_round("Start the next round", 29)
    lesson.pia_draws(to_move=1)
    lesson.pia_has_moved(1)
    lesson.quick_pupils_finish(winner=1)
    for pupil in lesson.slow:
        lesson.advance(pupil)

    lesson.wifi.go_offline()
    lesson.phone.sees("Reconnecting")
    lesson.pia_draws(to_move=2)
    lesson.wait(60)
    lesson.screen.sees("A racer who is offline gets longer")
    lesson.screen_lists("Standings", 29)
    lesson.pia_draws(to_move=3)
    lesson.wait(30)
    lesson.pia_has_moved(1)
    lesson.wifi.go_online()
    lesson.pia_has_moved(3)

    lesson.pia.resign(lesson.pia.race_game(lesson.race))
    lesson.end_round(29)
    lesson.screen_lists("Results", 29)


def round_with_a_restart(lesson):
    """The service is away for longer than either idle limit."""
    lesson.start_round("Start the next round", 29)
    lesson.pia_draws(to_move=1)
    lesson.pia_has_moved(1)
    lesson.quick_pupils_finish(winner=2)
    for pupil in lesson.slow:
        lesson.advance(pupil, 2)
    lesson.wait(30)
    with lesson.service_away(150):
        lesson.phone.sees("Reconnecting")
        lesson.pia_draws(to_move=2)
        lesson.screen.sees("Reconnecting")
        lesson.screen_lists("Standings", 29)
    lesson.pia_has_moved(2)
    lesson.pia.resign(lesson.pia.race_game(lesson.race))

    lesson.wait(IDLE_LIMIT_S - 5)
    for pupil in lesson.slow:
        lesson.advance(pupil)
    lesson.end_round(29)


@pytest.mark.timeout(400)
@pytest.mark.marathon
def test_nobody_in_a_class_who_tries_is_cut_off_and_no_round_drags(lesson):
    lesson.gather()
    shown_since_removal = round_with_slow_racers_and_a_troll(lesson)
    round_with_an_offline_phone(lesson)
    round_with_a_restart(lesson)

    lesson.screen_lists("Final score", 29)
    expect(lesson.phone.rows("Final score")).to_have_count(29)
    texts = shown_since_removal()
    assert any("won the series" in text for text in texts)
    assert [text for text in texts if "Troll" in text] == []
