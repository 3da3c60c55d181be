"""The queue for connections, whatever the order of coming, going and giving up."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st

from pyramid_solitaire.infra.postgres.turns import Turns

STEPS = st.lists(
    st.tuples(st.sampled_from(["ordinary", "urgent", "leave", "leave both"]), st.integers(0, 50))
)


@given(st.integers(1, 8), STEPS)
def test_no_turn_is_lost_or_doubled_and_urgent_callers_never_wait_for_ordinary_ones(size, steps):
    async def run():
        turns, callers, served = Turns(size), {}, set()

        async def call(urgent):
            await turns.take(urgent)
            served.add(asyncio.current_task())
            try:
                await asyncio.Future()
            finally:
                turns.give_back(urgent)

        for step, which in steps:
            if step in ("ordinary", "urgent"):
                callers[asyncio.create_task(call(step == "urgent"))] = step == "urgent"
            else:
                for _ in step.split():  # The second may have just been given the first one's turn.
                    if callers:
                        del callers[leaver := list(callers)[which % len(callers)]]
                        leaver.cancel()
                        await asyncio.sleep(0)
            for _ in range(4):
                await asyncio.sleep(0)
            urgent, ordinary = (
                [task in served for task in callers if callers[task] is kind]
                for kind in (True, False)
            )
            assert urgent == sorted(urgent, reverse=True)
            assert ordinary == sorted(ordinary, reverse=True)
            assert sum(urgent) == min(len(urgent), size - sum(ordinary))
            assert sum(ordinary) == min(len(ordinary), size - sum(urgent), size - size // 4)

    asyncio.run(run())


async def has_ended(task):
    for _ in range(4):
        await asyncio.sleep(0)
    return task.done()


def test_work_gives_way_until_the_last_urgent_caller_is_done_and_to_nobody_else(monkeypatch):
    monkeypatch.setattr("pyramid_solitaire.infra.postgres.turns._GIVING_WAY_S", 3600)

    async def run():
        turns = Turns(4)
        await turns.take(False)
        for _ in range(2):
            assert await has_ended(asyncio.create_task(turns.give_way()))
            await turns.take(True)
            await turns.take(True)
            work = asyncio.create_task(turns.give_way())
            for _ in range(2):
                assert not await has_ended(work)
                turns.give_back(True)
            assert await has_ended(work)

    asyncio.run(run())


def test_an_urgent_caller_that_is_stuck_does_not_stop_other_work():
    async def run():
        turns = Turns(4)
        await turns.take(True)
        work = asyncio.create_task(turns.give_way())
        done, _ = await asyncio.wait([work], timeout=30)
        assert done
        work.result()

    asyncio.run(run())
