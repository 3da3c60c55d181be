"""Requests that arrive together share one round trip, and each gets its own result."""

import asyncio

from pyramid_solitaire.infra.postgres.batcher import Batcher


def submit_together(send, items, key=lambda item: item, max_size=100):
    async def run():
        batcher = Batcher(send, max_size)
        runner = asyncio.create_task(batcher.run())
        results = [asyncio.Future() for _ in items]
        for item, result in zip(items, results, strict=True):
            if not batcher.add(item, key(item), result):
                result.set_result(None)
        try:
            return await asyncio.gather(*results, return_exceptions=True)
        finally:
            runner.cancel()

    return asyncio.run(run())


def test_items_go_in_order_in_batches_no_larger_than_allowed():
    batches = []

    async def double(batch):
        batches.append(batch)
        return [2 * item for item in batch]

    assert submit_together(double, [1, 2, 3, 4, 5], max_size=3) == [2, 4, 6, 8, 10]
    assert batches == [[1, 2, 3], [4, 5]]


def test_a_second_item_with_the_same_key_is_not_sent():
    async def echo(batch):
        return batch

    assert submit_together(echo, ["a1", "b1", "a2"], key=lambda item: item[0]) == ["a1", "b1", None]


def test_a_failed_batch_also_fails_the_items_queued_behind_it():
    batches, error = [], TimeoutError()

    async def fail(batch):
        batches.append(batch)
        raise error

    assert submit_together(fail, [1, 2, 3], max_size=2) == [error] * 3
    assert batches == [[1, 2]]


def test_a_caller_who_gives_up_spoils_no_other():
    async def run():
        async def echo(batch):
            return batch

        batcher = Batcher(echo, 100)
        runner = asyncio.create_task(batcher.run())
        first, second = batcher.submit(1), batcher.submit(2)
        first.cancel()
        assert await second == 2
        runner.cancel()

    asyncio.run(run())


def test_a_crowd_gathers_for_the_window_but_one_key_alone_does_not_wait():
    batches = []

    async def echo(batch):
        batches.append(batch)
        return batch

    async def run():
        now = 0
        asyncio.get_running_loop().time = lambda: now
        batcher = Batcher(echo, max_size=100, window_s=1)
        runner = asyncio.create_task(batcher.run())

        for at, key in [(0, "a"), (2, "a"), (2, "a"), (2, "b"), (2, "c"), (2.5, "d"), (4, "e")]:
            now = at
            batcher.add(key, key, asyncio.Future())
            for _ in range(10):
                await asyncio.sleep(0)
        runner.cancel()

    asyncio.run(run())
    assert batches == [["a"], ["a"], ["a"], ["b"], ["c", "d", "e"]]
