"""`python -m tests.faults.memory`: fails if a worker grows as games and sockets come and go."""

import threading
from itertools import pairwise
from math import sqrt
from statistics import fmean, median

import click
import psutil

from tests.faults.cluster import running_cluster
from tests.faults.trial import Plan, run_trial

MIB = 2**20
SAMPLES = 180
PARTS = 4
NEGLIGIBLE_AN_HOUR = MIB


def trend(sizes, hours):
    """Bytes an hour after the warm-up, which is the first third; and whether that is a leak.

    A leak rises from each part to the next, by more than its noise explains. One step, or caches
    that fill and then level off, do not.
    """
    settled = sizes[len(sizes) // 3 :]
    length = len(settled) // PARTS
    levels = [median(settled[at : at + length]) for at in range(0, PARTS * length, length)]
    rises = [late - early for early, late in pairwise(levels)]
    part_hours = hours * length / len(sizes)
    # About three standard errors of a rise. A sample's noise shows in its distance from the next.
    by_chance = 5 * median(abs(b - a) for a, b in pairwise(settled)) / sqrt(length)
    return fmean(rises) / part_hours, min(rises) > max(by_chance, NEGLIGIBLE_AN_HOUR * part_hours)


def soak_memory(minutes, seed):
    """Prints the figures, and answers whether all is well."""
    seconds = minutes * 60
    plan = Plan(
        seconds,
        {"cut_sockets": round(seconds / 10), "stall_socket": round(seconds / 60)},
        think_s=0.04,
        soloists=5,
        together_groups=1,
        anytime_groups=1,
        evenings=1,
        board_readers=1,
    )
    with running_cluster(deal_stock=10) as cluster:
        sizes = {psutil.Process(pid): [] for pid in cluster.serve.worker_pids()}
        done = threading.Event()

        def sample():
            for _ in range(SAMPLES):
                if done.wait(seconds / SAMPLES):
                    return
                for worker, samples in sizes.items():
                    samples.append(worker.memory_info().rss)

        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            report = run_trial(cluster, plan, seed)
        finally:
            done.set()
            sampler.join()
    click.echo(report)
    click.echo(f"Resident MiB, every {seconds / 15:.0f} s")
    flat = True
    for samples in sizes.values():
        course = " ".join(f"{size / MIB:.1f}" for size in samples[:: SAMPLES // 15])
        slope, leaks = trend(samples, minutes / 60)
        click.echo(f"  {course}: {slope / MIB:+.1f} an hour after the warm-up")
        flat &= not leaks
    click.echo("Memory levels off" if flat else "A worker's memory rises all through the run")
    return flat and not report.violations


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(1, 240), default=15, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(minutes, seed):
    raise SystemExit(not soak_memory(minutes, seed))


if __name__ == "__main__":
    main()
