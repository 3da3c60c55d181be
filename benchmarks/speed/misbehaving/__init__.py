"""What ordinary players wait while each misbehaving client has its turn. Rate limits are on."""

import asyncio
import multiprocessing
from time import monotonic

import psutil
import uvloop

from benchmarks.speed.folders import scratch_data
from benchmarks.speed.misbehaving import ordinary
from benchmarks.speed.misbehaving.clients import CLIENTS
from benchmarks.speed.misbehaving.scene import misbehave
from benchmarks.speed.report import Figure, markdown, p99, progress
from benchmarks.speed.rig import Rig

MIB = 2**20
HEADROOM_MIB = 250
HEADINGS = ("Client", "Others' p99, ms", "Slowest", "5xx", "Worker, MiB", "It got", "Within, s")


def measure(size):
    with scratch_data() as data, Rig(data, size.deal_stock, rate_limits="on") as rig:
        rows = uvloop.run(take_turns(rig, size))
    yield markdown(HEADINGS, rows)
    yield Figure("Beside misbehaving clients: worst p99", f"{max(row[1] for row in rows)} ms")
    yield Figure("Beside misbehaving clients: answers of 5xx", str(sum(row[3] for row in rows)))


async def take_turns(rig, size):
    worker, answers, rows = psutil.Process(*rig.worker_pids()), [], []
    cap = worker.memory_info().data + HEADROOM_MIB * MIB
    worker.rlimit(psutil.RLIMIT_DATA, (cap, cap))

    def note(status, due):
        answers.append((due, monotonic() - due, status))

    async with asyncio.TaskGroup() as group:
        playing = group.create_task(ordinary.play(rig.port, size.ordinary_tables, note))
        await asyncio.sleep(size.warm_up_s * 2)
        for number, title in enumerate(CLIENTS):
            if size.misbehaving.lower() not in title.lower():
                continue
            spell, peak = await _turn(rig, worker, title, number, size.misbehaving_seconds)
            await asyncio.sleep(size.warm_up_s)  # Answers that it held up arrive late.
            during = [answer for answer in answers if spell.began <= answer[0] < spell.ended]
            waits = [round(wait_s * 1000) for _, wait_s, _ in during]
            failed = sum(status >= 500 for *_, status in during)
            got = ", ".join(
                f"{count:,} of {status}" for status, count in sorted(spell.statuses.items())
            )
            within = f"{spell.longest_s:.1f}"
            rows.append((title, p99(waits), max(waits), failed, peak // MIB, got or "-", within))
            progress(f"  {rows[-1]}")
        playing.cancel()
    assert rig.worker_pids() == [worker.pid], "The worker did not survive"
    return rows


async def _turn(rig, worker, title, number, seconds):
    spawn, peak = multiprocessing.get_context("spawn"), 0
    ours, theirs = spawn.Pipe()
    setting = rig.port, rig.stores.postgres.url, number, seconds
    process = spawn.Process(target=misbehave, args=(title, theirs, *setting))
    await asyncio.to_thread(process.start)
    theirs.close()
    try:
        while not ours.poll():
            peak = max(peak, worker.memory_info().rss)
            await asyncio.sleep(0.05)
        return ours.recv(), peak
    finally:
        process.kill()
        await asyncio.to_thread(process.join)
