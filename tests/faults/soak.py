"""`make soak`: 275 faults under load, and then a quarter of an hour of watching memory."""

import click

from tests.faults import small_disk
from tests.faults.cluster import running_cluster
from tests.faults.memory import soak_memory
from tests.faults.trial import Plan, run_trial

LONGEST_WAIT_S = 5
"""The run fails if any of the probes' worst times is longer."""

LONG = Plan(
    seconds=510,
    faults={
        "kill_worker": 35,
        "kill_postgres": 24,
        "freeze_postgres": 6,
        "make_read_only": 4,
        "fill_disk": 4,
        "step_all_clocks": 12,
        "step_one_clock": 30,
        "kill_redis": 16,
        "empty_redis": 16,
        "rewind_redis": 16,
        "freeze_redis": 7,
        "cut_sockets": 65,
        "stall_socket": 40,
    },
)
BRIEF = Plan(seconds=51, faults={kind: max(count // 10, 1) for kind, count in LONG.faults.items()})


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True, help="Of the faults and the clients.")
@click.option("--brief", is_flag=True, help="A tenth of the faults, and no memory run.")
@click.option("--memory/--no-memory", default=True, help="Whether the memory run follows.")
@click.option(
    "--acknowledge-early",
    is_flag=True,
    help="Break the workers on purpose. The run then has to report lost moves, and fails.",
)
def main(seed, brief, memory, acknowledge_early):
    plan = BRIEF if brief else LONG
    if not small_disk.is_possible():
        raise click.ClickException(small_disk.NEEDS)
    click.echo(f"Injecting {sum(plan.faults.values())} faults over {plan.seconds} s, seed {seed}")
    with running_cluster(hasty=acknowledge_early, deal_stock=10, small_disk=True) as cluster:
        report = run_trial(cluster, plan, seed)
    click.echo(report)
    slow = [name for name, seconds in report.timings.items() if seconds > LONGEST_WAIT_S]
    for name in slow:
        click.echo(f"Failed, by taking over {LONGEST_WAIT_S} s: {name}")
    if report.violations:
        raise SystemExit(1)
    if memory and not (brief or acknowledge_early) and not soak_memory(15, seed):
        raise SystemExit(1)
    raise SystemExit(bool(slow))


if __name__ == "__main__":
    main()
