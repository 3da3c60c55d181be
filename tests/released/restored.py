"""A release's backup, restored by today's code and served at the moment that it was taken."""

import asyncio
import json
import zipfile
from contextlib import ExitStack, contextmanager
from datetime import datetime

import asyncpg
from click.testing import CliRunner

from pyramid_solitaire.cli.main import main
from tests.released.answers import differences
from tests.support.guest import Guest
from tests.support.stage import SetClock, Stage
from tests.support.stores import empty_database, shared_redis_url

# Restoring cuts a database loose from Redis, and throws away seeds that may have been dealt since.
RESET_TABLES = {"installation", "deal_stock"}
RESET_COLUMNS = {"boards_xid"}


def operate(database_url, *arguments):
    words = [*map(str, arguments), "--database-url", database_url]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output


@contextmanager
def restored_database(release):
    with empty_database() as url:
        operate(url, "restore", release.backup)
        yield url


def columns_in(backup):
    with zipfile.ZipFile(backup) as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
    return {name: table["columns"] for name, table in tables.items()}


def rows_that_differ(backup, database_url):
    """By table, those that are only in the backup or only in the database."""

    async def compare(connection, table, columns, rows):
        kept = ", ".join(f'"{name}"' for name in columns if name not in RESET_COLUMNS)
        # Postgres reads the file, so that its time zone and number format do not matter.
        await connection.execute(f"CREATE TEMP TABLE saved AS TABLE {table} WITH NO DATA")
        await connection.copy_to_table("saved", columns=columns, source=rows)
        saved, found = f"SELECT {kept} FROM saved", f"SELECT {kept} FROM {table}"
        odd = await connection.fetch(
            f"({saved} EXCEPT ALL {found}) UNION ALL ({found} EXCEPT ALL {saved})"
        )
        await connection.execute("DROP TABLE saved")
        return odd

    async def compare_all(archive):
        connection = await asyncpg.connect(database_url)
        try:
            return {
                table: await compare(connection, table, columns, archive.open(f"tables/{table}"))
                for table, columns in columns_in(backup).items()
                if table not in RESET_TABLES
            }
        finally:
            await connection.close()

    with zipfile.ZipFile(backup) as archive:
        return {table: odd for table, odd in asyncio.run(compare_all(archive)).items() if odd}


class Restored:
    """Players, games and races go by the labels that `scripts/make_backup.py` gave them."""

    def __init__(self, stage, notes):
        self.stage, self.notes = stage, notes

    def player(self, label):
        known = self.notes["players"][label]
        return Guest(self.stage, self.stage.workers[0], known["token"], known["id"])

    def players(self, labels):
        return [self.player(label) for label in labels.split()]

    def race(self, label):
        return self.stage.nobody.race({"code": self.notes["races"][label]})

    def game(self, label):
        game = self.notes["open_games"][label]
        return self.player(game["player"]).game(game)

    def win(self, label):
        noted = self.notes["open_games"][label]
        game = self.player(noted["player"]).play(self.game(label), noted["rest"])
        assert game["status"] == "won"
        return game

    def changed_answers(self, under="/"):
        asked = [old for old in self.notes["answers"] if old["path"].startswith(under)]
        assert asked
        changes = []
        for old in asked:
            asker = self.player(old["as"]) if old["as"] else self.stage.nobody
            response = asker.request("GET", old["path"])
            new = old | {"status": response.status_code, "body": response.json()}
            changes += differences(f"{old['path']} as {old['as']}", old, new)
        return changes


@contextmanager
def served_again(release):
    notes = release.read("backed_up")
    clock = SetClock(datetime.fromisoformat(notes["now"]))
    settings = {"redis_url": shared_redis_url(), "public_url": notes["public_url"]}
    settings |= {"rate_limits": False, "bot_win_s": 0, "deal_stock": 0}
    with restored_database(release) as url, ExitStack() as stack:
        yield Restored(Stage(stack, url, clock, settings), notes)
