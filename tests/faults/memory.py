"""`python -m tests.faults.memory`: fails if a worker grows as games and sockets come and go."""

import threading
from statistics import median

import click
import psutil

from tests.faults.cluster import running_cluster
from tests.faults.trial import Plan, run_trial

MIB = 2**20
ALLOWED_GROWTH = 2 * MIB
SAMPLES = 180


def growth(sizes):
    """From just after the warm-up, which is the first third, to the end. Medians ignore spikes."""
    sixth = len(sizes) // 6
    return median(sizes[-sixth:]) - median(sizes[2 * sixth : 3 * sixth])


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
    for samples in sizes.values():
        course = " ".join(f"{size / MIB:.1f}" for size in samples[:: SAMPLES // 15])
        click.echo(f"  {course}: {growth(samples) / MIB:+.2f} after the warm-up")
    flat = all(growth(samples) <= ALLOWED_GROWTH for samples in sizes.values())
    click.echo("Memory is flat" if flat else f"A worker grew by over {ALLOWED_GROWTH // MIB} MiB")
    return flat and not report.violations


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(1, 240), default=15, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(minutes, seed):
    raise SystemExit(not soak_memory(minutes, seed))


if __name__ == "__main__":
    main()
