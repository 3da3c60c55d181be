"""How much the worker's resident memory grows for each idle socket, each of its own player."""

from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import Figure
from benchmarks.speed.rig import Rig

STAGES = {"greeted": "after hello", "watching": "each watching a game"}


def measure(size):
    for build in size.builds:
        yield from _measure(build, size)


def _measure(build, size):
    count = size.idle_sockets
    with scratch_data() as data, Rig(data, deal_stock=0, build=build) as rig:
        run = generate("idle", rig, size, sockets=count, seconds=size.idle_seconds)
    [none] = run.readings["none"]
    for stage, words in STAGES.items():
        [reading] = run.readings[f"{stage} end"]
        each = (reading.server_rss - none.server_rss) / count / 1024
        name = f"{build.name}: {count:,} idle sockets, {words}: memory each"
        yield Figure(name, f"{each:.1f} KiB")
    shares = (
        f"{part} {run.share_of_core(part, 'watching'):.0%}" for part in ("server", "postgres")
    )
    yield Figure(f"{build.name}: share of a core while they watch", ", ".join(shares))
