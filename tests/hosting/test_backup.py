import io
import json
import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_solitaire.infra.postgres import backup as backups
from tests.hosting.client import SEED, Guest, Load, operate, turn_stock
from tests.support.guest import finished_race
from tests.support.serve import Serve, wait_until
from tests.support.stage import SetClock, staged
from tests.support.stores import sql

BOARD = {"board": "deal", "seed": SEED}


@pytest.fixture(scope="module")
def taken(tmp_path_factory):
    """A backup taken under load, with what the service had answered before and after it."""
    file = tmp_path_factory.mktemp("backup") / "games.backup"
    with staged(SetClock(datetime.now(UTC))) as service:
        url = service.database_url
        guests = [Guest(service.url, name) for name in ("Zoë \\N 雪", "\\.", "O'Brien")]
        games = [guest.win() for guest in guests]
        race = guests[0].post("/races", seed=SEED)
        board = guests[0].get("/leaderboards/3", **BOARD)
        with Load(service.url) as load:
            wait_until(lambda: load.fewest_moves >= 10)
            before = list(load.acknowledged)
            result = operate("backup", file, database_url=url)
        assert load.faults == []
    assert result.output == "Backed up 6 players, 6 games, 1 race.\n"
    return SimpleNamespace(
        file=file, guests=guests, games=games, race=race, board=board, load=load, before=before
    )


def tables_of(url):
    return [row[0] for row in sql(url, "SELECT tablename FROM pg_tables WHERE schemaname='public'")]


def contents(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def archive_of(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_manifest(file, **changes):
    members = contents(file)
    manifest = json.loads(members["manifest.json"]) | changes
    return archive_of(members | {"manifest.json": json.dumps(manifest)})


def with_orphaned_games(file):
    members = contents(file)
    first_id = members["tables/tokens"].split(b"\t")[2]
    players = members["tables/players"].replace(first_id, b"someone-else")
    return archive_of(members | {"tables/players": players})


def test_a_backup_taken_under_load_restores_the_same_games_tokens_and_boards(taken, tmp_path):
    assert operate("restore", taken.file, "--data-dir", tmp_path).exit_code == 0
    with Serve(data_dir=tmp_path, rate_limits="off", deal_stock=0) as service:
        guests = [Guest(service.url, token=guest.token) for guest in taken.guests]
        for guest, game in zip(guests, taken.games, strict=True):
            assert guest.get(f"/games/{game['id']}") == game
        assert guests[0].get("/leaderboards/3", **BOARD) == taken.board
        assert guests[0].get(f"/races/{taken.race['code']}")["status"] == "lobby"
        load = taken.load
        for old, before, after in zip(load.guests, taken.before, load.acknowledged, strict=True):
            guest = Guest(service.url, token=old.token)
            game = guest.get(f"/games/{before['id']}")
            assert before["version"] <= game["version"] <= after["version"]
            assert guest.move(game, turn_stock(game))["version"] == game["version"] + 1
        assert operate("backup", tmp_path / "again", "--data-dir", tmp_path).exit_code == 0


def test_a_backup_is_one_moment_however_long_it_takes(taken, empty_url, tmp_path, monkeypatch):
    operate("restore", taken.file, database_url=empty_url)

    def sign_everyone_out_between_tables(table):
        if table == "players":
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(sql, empty_url, "DELETE FROM tokens").result()
        return f"tables/{table}"

    monkeypatch.setattr(backups, "member_name", sign_everyone_out_between_tables)
    operate("backup", tmp_path / "second", database_url=empty_url)
    assert sql(empty_url, "SELECT * FROM tokens") == []
    assert contents(tmp_path / "second")["tables/tokens"] == contents(taken.file)["tables/tokens"]


def test_every_row_survives_a_trip_through_standard_input_and_output(taken, database_url):
    constraints = "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1, 2"
    schema_before = sql(database_url, constraints)
    operate("restore", "-", stdin=taken.file.read_bytes(), database_url=database_url)
    assert sql(database_url, constraints) == schema_before
    first = contents(taken.file)
    second = contents(io.BytesIO(operate("backup", "-", database_url=database_url).stdout_bytes))
    differing = {
        name
        for name in first
        if sorted(first[name].split(b"\n")) != sorted(second[name].split(b"\n"))
    }
    # A restore invalidates Redis's copies, by a new key prefix and by clearing `boards_xid`.
    assert differing == {
        "manifest.json",
        "tables/clock",
        "tables/installation",
        "tables/players",
        "tables/deal_stock",
    }
    # Its seeds may have been dealt and revealed since.
    assert (bool(first["tables/deal_stock"]), second["tables/deal_stock"]) == (True, b"")


def test_a_later_release_restores_it_and_migrates_its_rows(taken, empty_url, next_release):
    assert operate("restore", taken.file, database_url=empty_url).exit_code == 0
    assert sql(empty_url, "SELECT FROM players WHERE nickname = $1", "O'Brien")


def test_restore_refuses_a_database_with_players(taken, empty_url):
    operate("restore", taken.file, database_url=empty_url)
    sql(empty_url, "UPDATE players SET name = 'Kept'")
    result = operate("restore", taken.file, database_url=empty_url)
    assert result.exit_code == 1
    assert "the database is not empty" in result.output
    assert [row[0] for row in sql(empty_url, "SELECT DISTINCT name FROM players")] == ["Kept"]


def test_restore_refuses_another_programs_database(taken, empty_url):
    sql(empty_url, "CREATE TABLE invoices (total int)")
    assert (
        "it has a table invoices" in operate("restore", taken.file, database_url=empty_url).output
    )
    assert tables_of(empty_url) == ["invoices"]


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda file: b"", "it is not a backup"),
        (lambda file: b"-- PostgreSQL database dump\n", "it is not a backup"),
        (lambda file: file.read_bytes()[:-100], "only the first part of one"),
        (lambda file: archive_of({"notes.txt": "hello"}), "a ZIP archive, but not a backup"),
        (lambda file: archive_of({"manifest.json": "{}"}), "a ZIP archive, but not a backup"),
        (lambda file: with_manifest(file, version=2), "a later release wrote it"),
        (lambda file: with_manifest(file, revision="future"), "a later release wrote it"),
        (lambda file: archive_of(contents(file) | {"tables/games": ""}), "games has 0 rows, not 6"),
        (with_orphaned_games, "its rows do not fit the schema"),
    ],
)
def test_a_wrong_or_damaged_file_is_named_and_changes_nothing(taken, empty_url, spoil, complaint):
    result = operate("restore", "-", stdin=spoil(taken.file), database_url=empty_url)
    assert result.exit_code == 1
    assert complaint in result.output
    assert tables_of(empty_url) == []


@settings(max_examples=300)
@given(where=st.integers(0, 9999), flip=st.integers(1, 255))
def test_a_changed_byte_is_either_noticed_or_harmless(taken, where, flip):
    spoiled = bytearray(taken.file.read_bytes())
    spoiled[where * len(spoiled) // 10000] ^= flip
    try:
        backups.read_manifest(io.BytesIO(spoiled))
    except backups.BackupError:
        return
    assert contents(io.BytesIO(spoiled)) == contents(taken.file)


def test_a_backup_is_private_and_a_failed_one_leaves_the_last_as_it_was(taken, empty_url):
    assert stat.S_IMODE(taken.file.stat().st_mode) == 0o600
    before = taken.file.read_bytes()
    assert "nothing to back up" in operate("backup", taken.file, database_url=empty_url).output
    assert taken.file.read_bytes() == before
    assert list(taken.file.parent.iterdir()) == [taken.file]


def test_a_backup_replaces_an_earlier_backup_but_no_other_file(taken, database_url, tmp_path):
    earlier = Path(shutil.copy(taken.file, tmp_path))
    assert operate("backup", earlier, database_url=database_url).exit_code == 0
    assert contents(earlier)["tables/players"] == b""
    (tmp_path / "thesis.txt").write_text("years of work")
    result = operate("backup", tmp_path / "thesis.txt", database_url=database_url)
    assert "exists and is not a backup" in result.output
    assert (tmp_path / "thesis.txt").read_text() == "years of work"


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_path_that_leads_nowhere_is_named(command, database_url, tmp_path):
    result = operate(command, tmp_path / "no/such", database_url=database_url)
    assert result.exit_code == 1
    assert "no/such: No such file or directory" in result.output


def test_clubs_scopes_reports_and_the_operators_record_outlast_a_restore(tmp_path, empty_url):
    def answers(guest):
        export = guest.get("/me/export")
        board = guest.board(board="points", club=club["id"])
        return [export[name] for name in ("reports", "tokens")], export["clubs"][0]["invite"], board

    with staged() as stage:
        owner, member, troll = stage.guests(3)
        club = owner.post("/clubs", 201, name="Zoë \\N 雪")
        member.post("/clubs/join", invite=club["invite"])
        finished_race(owner, member, club_id=club["id"])
        owner.post("/me/tokens", 201, scopes=["read"])
        owner.post("/reports", 201, player_id=troll.id, complaint="Rude")
        stage.operate("ban", troll.id)
        before = answers(owner)
        operate("backup", tmp_path / "file", database_url=stage.database_url)
        operate("restore", tmp_path / "file", database_url=empty_url)
        restored = stage.add_worker(database_url=empty_url)
        assert answers(owner.on(restored)) == before
        troll.on(restored).post("/games", "banned")
        assert "actions undo 2" in operate("actions", "undo", 1, database_url=empty_url).output
        troll.on(restored).deal(seed=1)
