"""The CPU of a worker with no players, while another on the same stores serves races."""

from dataclasses import replace

import psutil

from benchmarks.speed.folders import scratch_data
from benchmarks.speed.races import race
from benchmarks.speed.report import Figure, markdown
from benchmarks.speed.rig import Rig
from tests.support.serve import Serve


def measure(size):
    counts, rows = (size.racers // 10, size.racers), []
    for build in size.builds:
        shares = [_share(build, replace(size, racers=count, saturate=False)) for count in counts]
        rows.append((build.name, *(f"{share:.1%}" for share in shares)))
    headings = ("An idle worker's share of a core", *(f"{count:,} racers" for count in counts))
    yield markdown(headings, rows)
    measure = f"A worker's CPU for {counts[0]:,} and {counts[1]:,} racers elsewhere"
    yield Figure(measure, ", ".join(rows[0][1:]))


def _share(build, size):
    with scratch_data() as data, Rig(data, size.deal_stock, build) as rig:
        stores = {"database_url": rig.stores.postgres.url, "redis_url": rig.stores.redis.url}
        with Serve(command=build.command, host="127.0.0.1", deal_stock=0, **stores) as other:
            rig.others = {"idle": [psutil.Process(*other.worker_pids())]}
            return race(rig, size, deals=[]).share_of_core("idle", "calm")
