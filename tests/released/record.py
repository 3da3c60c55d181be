"""Records a release from its commit: `python -m tests.released.record 1.1 COMMIT`."""

import shutil
import tempfile
from pathlib import Path

import click

from tests.released.releases import Release
from tests.released.trees import git, tree_of


@click.command(help=__doc__)
@click.argument("version")
@click.argument("commit")
def record(version, commit):
    if not all(number.isdecimal() for number in version.split(".")):
        raise click.BadParameter("should be numbers and dots, such as 1.1", param_hint="VERSION")
    release = Release(version)
    if release.folder.exists():
        raise click.ClickException(f"{release.folder} exists. A release is recorded once.")
    commit = git("rev-parse", "--verify", f"{commit}^{{commit}}").decode().strip()
    tree = tree_of(commit)
    with tempfile.TemporaryDirectory() as scratch:  # A failure leaves no half of a record.
        draft = Path(scratch, version)
        draft.mkdir()
        (draft / "commit").write_text(f"{commit}\n")
        tree.run("make_backup.py", draft / release.backup.name, draft / "backed_up.json")
        shutil.move(draft, release.folder)
    click.echo(f"Recorded {release.folder}")


if __name__ == "__main__":
    record()
