"""A data folder full of games, made once and kept until the schema or the population changes."""

import asyncio
import shutil
import subprocess
import time
from contextlib import contextmanager
from hashlib import sha256

import asyncpg
from sqlalchemy import text

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.folders import ROOT, bench_folder, scratch_data
from benchmarks.speed.population import COLUMNS, LAST_DAY, Population
from benchmarks.speed.report import progress
from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.infra.postgres.migrations import migrate
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.moderation.operator import open_operator
from tests.support.stores import sql

SOURCES = ("benchmarks/speed/population.py", "benchmarks/speed/fill.py")
# A commit has its own, which never change.
WORKING_SOURCES = ("migrations/versions/*.py", "service/pyramid_solitaire/leaderboards/*.py")
POPULATION_SCHEMA = "0008"
"""The last schema that takes the population's rows as they are. Migrations carry them on."""
CLUB_ID = "thekeenestplayr"
# The 500 with the most games. Each of their games stands in for a race of the club's.
# Its owner is the heavy player, who hosts its races.
CLUB = (
    f"INSERT INTO clubs (id, name, invite, created_at) VALUES ('{CLUB_ID}', 'Keen', 'keen', now())",
    f"""
    INSERT INTO club_members (club_id, player_id, role, joined_at)
    SELECT '{CLUB_ID}', player_id, 'member', now() FROM games
    GROUP BY player_id ORDER BY count(*) DESC, player_id LIMIT 500
    """,
    """
    UPDATE club_members SET role = 'owner'
    WHERE player_id = (SELECT player_id FROM seats GROUP BY 1 ORDER BY count(*) DESC LIMIT 1)
    """,
    """
    INSERT INTO race_details (
        race_code, series_code, round, club_id, format, barred,
        wants_rating, allow_bots, closes_series, locked, listed, open_tables, on_list
    )
    SELECT code, code, 1, club_id, 'single', '{}', true, true, false, false, false, false, false
    FROM races JOIN club_members ON player_id = host_id WHERE role = 'owner'
    """,
    """
    INSERT INTO club_scores (game_id, club_id, player_id, passes, at, points)
    SELECT id, club_id, player_id, passes, finished_at, 1 + moves % 6
    FROM games JOIN club_members USING (player_id)
    """,
)
_KEEP_AND_PUBLISH = text(f"""
    UPDATE board_entries SET due_at = NULL, audience = audience & ~{Audience.PROVISIONAL}
    WHERE due_at IS NOT NULL OR audience & {Audience.PROVISIONAL} > 0
""")
# For filling only. Measures run on the service's own settings.
HASTE = {
    "fsync": "off",
    "full_page_writes": "off",
    "synchronous_commit": "off",
    "shared_buffers": "1GB",
    "autovacuum": "off",
}


def filled_data(games, build=WORKING_TREE):
    globs = SOURCES + WORKING_SOURCES if build == WORKING_TREE else SOURCES
    sources = b"".join(path.read_bytes() for glob in globs for path in sorted(ROOT.glob(glob)))
    folder = bench_folder() / f"fill-{build.name}-{games}-{sha256(sources).hexdigest()[:8]}"
    if not (folder / "complete").exists():
        for stale in bench_folder().glob(f"fill-{build.name}-{games}-*"):
            shutil.rmtree(stale)
        folder.mkdir()
        _fill(folder, games, build)
        (folder / "complete").touch()
    return folder


@contextmanager
def copy_of_filled_data(games, build=WORKING_TREE):
    """For a measure that changes it."""
    filled = filled_data(games, build)
    with scratch_data() as data:
        subprocess.run(["cp", "-a", filled / "postgres", data], check=True)
        yield data


def _fill(folder, games, build):
    def operate(*words):
        where = ("--data-dir", folder, "--database-url", postgres.url)
        subprocess.run([*build.command, *words, *where], check=True, stdout=subprocess.DEVNULL)

    began = time.monotonic()
    progress(f"  filling {folder}")
    with EmbeddedPostgres(folder / "postgres", HASTE) as postgres:
        if build.has_schema(POPULATION_SCHEMA):
            migrate(postgres.url, POPULATION_SCHEMA)
        else:
            operate("migrate")
        asyncio.run(_copy(postgres.url, Population(games)))
        [[has_clubs]] = sql(postgres.url, "SELECT to_regclass('clubs') IS NOT NULL")
        for statement in (*(CLUB if has_clubs else ()), "ANALYZE"):
            sql(postgres.url, statement)
        progress(f"  copied after {time.monotonic() - began:.0f} s")
        operate("migrate")
        progress(f"  migrated after {time.monotonic() - began:.0f} s")
        if build == WORKING_TREE:
            asyncio.run(_rebuild_as_of_the_last_day(postgres.url))
        else:
            operate("leaderboards", "rebuild")
        sql(postgres.url, "VACUUM ANALYZE")  # As autovacuum would have done by now.
    progress(f"  boards rebuilt after {time.monotonic() - began:.0f} s")


async def _rebuild_as_of_the_last_day(url):
    """No entry lapses afterwards, and every rating is public, so that each board is large."""
    async with open_operator(url, clock=lambda: LAST_DAY) as operator:
        await operator.rebuild_leaderboards()
        await operator.database.execute(_KEEP_AND_PUBLISH)


async def _copy(url, population):
    """With the indexes in place, so that they grow as loosely as they do in service."""
    connection = await asyncpg.connect(url)
    try:
        await connection.execute("SET session_replication_role = replica")  # Skips foreign keys.
        for table, rows in population.batches():
            columns = COLUMNS[table].split()
            await connection.copy_records_to_table(table, records=rows, columns=columns)
    finally:
        await connection.close()
