from tests.released.releases import Release
from tests.released.restored import columns_in
from tests.support.stores import sql


def test_races_has_gained_no_column_since_1_0(database_url):
    """`from_git/test_scratch_migrations.py` shows what a new one does to a 1.0 worker."""
    listed = "SELECT column_name FROM information_schema.columns WHERE table_name = 'races'"
    found = [row[0] for row in sql(database_url, f"{listed} ORDER BY ordinal_position")]
    assert found == columns_in(Release("1.0").backup)["races"]
