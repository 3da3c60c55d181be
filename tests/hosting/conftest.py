import shutil

import pytest
from alembic.script import ScriptDirectory

from pyramid_solitaire.infra.postgres import migrations
from tests.support.stores import empty_database, fresh_database


@pytest.fixture
def empty_url():
    with empty_database() as url:
        yield url


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Gives the commands that run in this process one more migration, which renames a column."""
    with fresh_database():  # The template of test databases must be built without that migration.
        pass
    head = ScriptDirectory.from_config(migrations.alembic_config()).get_current_head()
    folder = shutil.copytree(migrations.MIGRATIONS, tmp_path / "migrations")
    (folder / "versions/later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', {head!r}\n"
        "def upgrade():\n    op.alter_column('players', 'name', new_column_name='nickname')\n"
    )
    monkeypatch.setattr(migrations, "MIGRATIONS", folder)
