"""`make failovers`: the fault suite on deploy/failover/, in network namespaces of its own."""

import shutil
import tempfile
from pathlib import Path

import click

from pyramid_solitaire.cli.embedded.conda import cache_folder
from tests.faults.hosts.nemesis import HostNemesis
from tests.faults.hosts.network import enter_sandbox
from tests.faults.hosts.topology import install_programs, running_topology
from tests.faults.trial import Plan, run_trial

LONGEST_FAILOVER_S = 30
"""From the fault until a move is acknowledged again. The run fails if one takes longer."""

FAULTS = {
    "kill_primary": 4,
    "crash_primary_host": 2,
    "cut_primary_host": 2,
    "split_primary_off": 2,
    "cut_standby_host": 2,
    "cut_app_host": 10,
    "kill_worker": 10,
    "drop_packets": 110,
    "kill_a_redis": 20,
    "empty_redis": 20,
    "cut_sockets": 150,
    "stall_socket": 70,
}
CLIENTS = {"soloists": 4, "together_groups": 1, "anytime_groups": 1, "board_readers": 1}


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True, help="Of the faults and the clients.")
@click.option("--brief", is_flag=True, help="Two failovers, and a tenth of the other faults.")
@click.option(
    "--asynchronous",
    is_flag=True,
    help="Commits wait for no standby. The run then has to report lost moves, and fails.",
)
def main(seed, brief, asynchronous):
    for program in ("unshare", "nsenter", "ip", "nft"):
        if not shutil.which(program):
            raise click.ClickException(f"This needs Linux's `{program}` on the PATH.")
    install_programs()
    enter_sandbox(__package__, {"PYRAMID_CACHE_DIR": str(cache_folder())})
    faults = FAULTS
    if brief:
        faults = {kind: count // 10 for kind, count in FAULTS.items()}
        faults |= {"kill_primary": 1, "split_primary_off": 1}
    plan = Plan(60 if brief else 330, faults, freeze_s=5, think_s=0.12, **CLIENTS)
    folder = Path(tempfile.mkdtemp(prefix="pyramid-failovers-"))
    click.echo(f"{sum(faults.values())} faults, seed {seed}. A failed run's logs stay in {folder}")
    with running_topology(folder, synchronous=not asynchronous) as topology:
        report = run_trial(topology, plan, seed, HostNemesis)
        for host in topology.stores:
            host.kill()
    click.echo(report)
    slow = [name for name, seconds in report.timings.items() if seconds > LONGEST_FAILOVER_S]
    for name in slow:
        click.echo(f"Failed, by taking over {LONGEST_FAILOVER_S} s: {name}")
    if slow or report.violations:
        raise SystemExit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(prog_name="make failovers")
