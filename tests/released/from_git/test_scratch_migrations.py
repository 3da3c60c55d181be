"""What a migration may do under a warm 1.0 worker, shown with scratch migrations."""

import os
import shutil
import subprocess

import pytest
from alembic.script import ScriptDirectory

from tests.released.from_git.replica import replica_of
from tests.released.from_git.services import SETTINGS, assert_no_fault, logged_errors
from tests.released.releases import ROOT, Release
from tests.released.restored import columns_in
from tests.released.sdk_tour import tour
from tests.support.serve import COMMAND
from tests.support.stores import sql

FIRST = Release("1.0")


@pytest.fixture
def old():
    with replica_of(FIRST) as replica:
        yield replica


@pytest.fixture
def migrate(old, tmp_path):
    """Adds a revision to a copy of today's code, and runs that copy's `migrate`."""
    for part in ("service", "migrations"):
        shutil.copytree(ROOT / part, tmp_path / part)

    def run(*statements):
        head = ScriptDirectory(str(tmp_path / "migrations")).get_current_head()
        (tmp_path / f"migrations/versions/after_{head}.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'after_{head}', {head!r}\n"
            f"def upgrade():\n    for each in {statements!r}:\n        op.execute(each)\n"
        )
        env = os.environ | {"PYTHONPATH": str(tmp_path / "service")}
        subprocess.run(
            [*COMMAND, "migrate", "--database-url", old.database_url], env=env, check=True
        )

    return run


def test_a_new_or_wider_column_in_races_costs_a_500_on_each_connection(old, migrate):
    for change in ("ADD COLUMN extra text", "ALTER COLUMN max_players TYPE integer"):
        assert set(old.edit_a_race_on_every_connection()) == {200}
        migrate(f"ALTER TABLE races {change}")
        failures = old.edit_a_race_on_every_connection().count(500)
        assert 1 <= failures <= SETTINGS["database_connections"]
    assert "cached statement plan is invalid" in logged_errors(old.service)[0]
    with pytest.raises(AssertionError):
        assert_no_fault(old.service)


def test_it_serves_through_new_columns_in_every_other_table_but_cannot_start_again(old, migrate):
    tour(FIRST, old.url, old.url)
    columns = "ADD COLUMN extra text, ADD COLUMN flag boolean NOT NULL DEFAULT false"
    tables = columns_in(FIRST.backup).keys() - {"races"}
    migrate(*(f"ALTER TABLE {table} {columns}" for table in tables))
    assert sql(old.database_url, "SELECT FROM games WHERE NOT flag")
    assert set(old.edit_a_race_on_every_connection()) == {200}
    tour(FIRST, old.url, old.url)
    assert_no_fault(old.service)

    old.service.stop()
    assert old.service.launch().process.wait(90) == 1
    assert "which this release does not know" in old.service.log
