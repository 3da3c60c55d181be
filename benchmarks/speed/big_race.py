"""One race with many racers and spectators: what each socket is sent, and how long a move waits."""

from statistics import median

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig


def measure(size):
    racers, spectators = size.big_race
    ways = {"changes": (WORKING_TREE, True), "whole snapshots": (WORKING_TREE, False)}
    if size.beside:
        ways[size.beside.name] = size.beside, False
    runs = {name: [] for name in ways}
    for _ in range(size.rounds):
        for name, (build, changes) in ways.items():
            plan = {"racers": racers, "spectators": spectators, "changes": changes}
            plan |= {"pace_ms": size.pace_ms, "seconds": size.race_seconds}
            with scratch_data() as data, Rig(data, 0, build) as rig:
                runs[name].append(generate("big-race", rig, size, **plan))
            progress(f"  {name}: {runs[name][-1].findings}")

    def cells(done):
        return (
            f"{median(run.findings['bytes_a_second'] for run in done) / 1000:.1f}",
            f"{median(run.findings['acknowledgements']['p99'] for run in done):.1f}",
            f"{median(run.share_of_core('server') for run in done):.0%}",
        )

    headings = ("Watching", "kB/s to a socket", "p99 until acknowledged, ms", "Worker")
    yield (
        f"{racers} racers, each moving every {size.pace_ms} ms, and {spectators} spectators:"
        f" medians of {size.rounds} rounds.\n\n"
        + markdown(headings, [(name, *cells(done)) for name, done in runs.items()])
    )
    sent, wait, _ = cells(runs["changes"])
    yield Figure(f"{racers} racers and {spectators} spectators", f"{sent} kB/s; p99 {wait} ms")
