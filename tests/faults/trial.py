"""One run: clients play while the nemesis strikes, all is healed, and the evidence is gathered."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from random import Random
from time import monotonic

from tests.faults import workload
from tests.faults.checker import check
from tests.faults.evidence import Evidence, gather_evidence, note_finishes
from tests.faults.history import Violation
from tests.faults.nemesis import Nemesis
from tests.faults.probes import Probes
from tests.faults.world import World

_WIND_DOWN_S = 240


@dataclass(frozen=True)
class Plan:
    seconds: float
    """The faults are spread over this long. All are injected, even if that takes longer."""
    faults: dict[str, int]
    """How many of each, by the name of the nemesis's method."""
    freeze_s: float = 15
    think_s: float = 0.08
    soloists: int = 10
    together_groups: int = 3
    anytime_groups: int = 2
    evenings: int = 2
    quick_racers: int = 3
    board_readers: int = 2


@dataclass
class Report:
    seconds: float
    injected: Counter
    timings: dict[str, float]
    evidence: Evidence
    violations: list[Violation]

    @property
    def counts(self):
        history, rows = self.evidence.history, self.evidence.rows
        return {
            "players": len(rows["players"]),
            **Counter(f"{game['kind']} games" for game in rows["games"]),
            "moves acknowledged": sum(map(len, history.acknowledged.values())),
            **history.counts,
            "races finished": len(rows["finishes"]),
            "rematches": sum(bool(race["previous_code"]) for race in rows["races"]),
            "rounds of parties and events": sum(
                row["format"] in ("party", "event") for row in rows["rooms"]
            ),
            "races of clubs": sum(bool(row["club_id"]) for row in rows["rooms"]),
            "rating changes": sum(seat["rating_change"] is not None for seat in rows["entries"]),
            "watches followed to the end": len(history.last_seen),
            "boards compared": len(self.evidence.boards),
        }

    def __str__(self):
        lines = [f"{self.injected.total()} faults in {self.seconds:.0f} s"]
        lines += [f"{count:9,} {fault.replace('_', ' ')}" for fault, count in self.injected.items()]
        lines += ["Work", *(f"{count:9,} {name}" for name, count in self.counts.items())]
        if self.timings:
            lines += ["Worst seconds", *(f"{s:9.2f} {name}" for name, s in self.timings.items())]
        lines.append(f"{len(self.violations)} violations")
        for broken, count in Counter(found.broken for found in self.violations).items():
            details = [found.detail for found in self.violations if found.broken == broken]
            lines += [f"{count:9,} {broken}", *(f"{'':12}{one[-2000:]}" for one in details[:3])]
        return "\n".join(lines)


def run_trial(cluster, plan, seed, nemesis=Nemesis):
    return asyncio.run(_run(cluster, plan, seed, nemesis))


async def _run(cluster, plan, seed, kind_of_nemesis):
    world, began = World(cluster, plan.think_s), monotonic()
    nemesis, probes = kind_of_nemesis(world, plan, seed), Probes(world)
    activities = [
        *[workload.play_alone] * plan.soloists,
        *[workload.race_together] * plan.together_groups,
        *[workload.race_anytime] * plan.anytime_groups,
        *[workload.hold_evening] * plan.evenings,
        *[workload.race_strangers] * plan.quick_racers,
        *[workload.read_boards] * plan.board_readers,
    ]
    await note_finishes(cluster)
    try:
        async with asyncio.timeout(2 * plan.seconds + _WIND_DOWN_S), asyncio.TaskGroup() as group:
            group.create_task(probes.run())
            for number, activity in enumerate(activities):
                group.create_task(workload.keep_doing(activity, world, Random(f"{seed} {number}")))
            await probes.all_is_well()
            await nemesis.run()
            await probes.all_is_well()
            world.closing = True
    finally:
        world.close()
    cached = await asyncio.to_thread(cluster.tell_redis, "KEYS", "*:ranks1:*")
    world.history.counts["boards with ranks in Redis at the end"] = len(cached)
    evidence = await gather_evidence(world)
    evidence.log, evidence.workers_killed = cluster.serve.log, frozenset(nemesis.workers_killed)
    return Report(
        monotonic() - began, nemesis.injected, probes.timings(), evidence, check(evidence)
    )
