"""Races stay fair through removals, changes, closes, blocks, bans, deletions and outages.

For a long run: MODEL_EXAMPLES=100 pytest tests/model/test_fairness.py --timeout=0
"""

import os
from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.model.promises import Promises
from tests.model.rooms import Rooms
from tests.model.town import START, StillClock
from tests.support.stage import staged

STEPS = [
    *[Rooms.open_room, Rooms.start] * 4,
    *[Rooms.move, Rooms.next_round, Rooms.wait, Rooms.remove] * 2,
    *[Rooms.keep_moving, Rooms.win, Rooms.resign, Rooms.change, Rooms.outage] * 2,
    *(Rooms.join, Rooms.invite, Rooms.leave, Rooms.remove_the_winner, Rooms.readmit, Rooms.close),
    *(Rooms.block, Rooms.unblock, Rooms.ban, Rooms.delete),
]
COUNTED = {
    "a removal of a racer who is waiting",
    "a removal of a racer who is playing",
    "a removal of a racer who is done",
    "a removal of a racer who is in a past race",
    "a readmission",
    "a slow racer who is waited for",
    "a change of settings",
    "a change refused after the first turn",
    "a close",
    "a block",
    "an invitation",
    "a next round from a blocked player",
    "a ban in mid-race",
    "a deletion in mid-race",
    "an outage in mid-race",
    "club points",
    "an ending by the time limit",
    "an ending by a last call",
    "an ending by a close",
    "an ending by idleness",
}


class Evening(RuleBasedStateMachine):
    def __init__(self, reached):
        super().__init__()
        self._stack = ExitStack()
        stage = self._stack.enter_context(staged(StillClock(START)))
        self.rooms = Rooms(stage, Random(0), reached)
        self.promises = Promises(self.rooms)

    # One rule, because Hypothesis turns rules off at random and a short run would miss whole areas.
    @rule(steps=st.permutations(STEPS), entropy=st.sampled_from(range(10_000)))
    def take(self, steps, entropy):
        self.rooms.random.seed(f"{entropy} {self.rooms.now}")
        for step in steps:
            before, rounds = self.rooms.now, self.rooms.rounds
            step(self.rooms)
            if self.rooms.now > before:  # Or the step found nothing to act on.
                self.promises.check([one for one in rounds if not one.over or one in rounds[-3:]])

    def teardown(self):
        # A race that ended unplayed is deleted after a week.
        rounds = [each for each in self.rooms.rounds if each.has_games or not each.over]
        with self._stack:
            self.rooms.stage.wait(days=7)
            self.promises.check(rounds)
        assert all(each.over for each in rounds), "a race never finishes"


@pytest.mark.marathon
def test_every_race_finishes_on_one_deal_keeps_its_results_and_wrongs_nobody():
    reached = Counter()
    run_state_machine_as_test(
        seed(0)(lambda: Evening(reached)),
        settings=settings(
            max_examples=int(os.environ.get("MODEL_EXAMPLES", "2")),
            stateful_step_count=7,
            phases=[Phase.generate],  # Shrinking would start hundreds of services.
        ),
    )
    print(reached)
    assert COUNTED - set(+reached) == set()
