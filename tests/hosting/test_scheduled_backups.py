"""Backups into a folder, the units that schedule them, and the last one's age."""

import configparser
import errno
import json
import os
import shlex
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hosting.client import Guest, http, operate
from tests.hosting.proxy import DEPLOY
from tests.support.serve import Serve, wait_until
from tests.support.stores import sql

UNITS = DEPLOY / "systemd"


def backup_age(service):
    with http(service.url) as client:
        lines = client.get("/metrics").text.splitlines()
    return next((x.split()[1] for x in lines if x.startswith("pyramid_backup_age_seconds")), None)


def test_the_timers_backup_restores_into_a_new_folder_and_only_the_newest_remain(tmp_path):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string((UNITS / "pyramid-solitaire-backup.service").read_text())
    _, *command = shlex.split(unit["Service"]["ExecStart"].replace("%S", str(tmp_path)))
    folder, keep = Path(command[1]), int(command[-1])
    variables = dict(pair.split("=") for pair in unit["Service"]["Environment"].split())
    data_dir = variables["PYRAMID_DATA_DIR"].replace("%S", str(tmp_path))

    with Serve(data_dir=data_dir, deal_stock=0, workers=2) as service:
        assert wait_until(lambda: backup_age(service)) == "+Inf"
        operate(*command, data_dir=data_dir)
        (first,) = folder.iterdir()
        older = [folder / f"pyramid-200001{day + 1:02}T040000.000Z.backup" for day in range(keep)]
        for path in older:
            shutil.copy(first, path)
        guest = Guest(service.url)
        game = guest.win()
        result = operate(*command, data_dir=data_dir)
        wait_until(lambda: float(backup_age(service)) < 3600)

    *kept, newest = sorted(folder.iterdir())
    assert kept == [*older[2:], first]
    assert result.output.endswith(f"1 game, 0 races to {newest}.\nDeleted 2 older backups.\n")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, newest)] == [0o700, 0o600]
    assert operate("restore", newest, data_dir=tmp_path / "new").exit_code == 0
    with Serve(data_dir=tmp_path / "new", deal_stock=0) as service:
        assert Guest(service.url, token=guest.token).get(f"/games/{game['id']}") == game


def test_a_failed_run_deletes_none_and_does_not_count_as_a_backup(
    database_url, empty_url, tmp_path, monkeypatch
):
    def full_disk(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for _ in range(2):
        operate("backup", tmp_path, database_url=database_url)
    before = sorted(tmp_path.iterdir()), sql(database_url, "TABLE last_backup")
    assert list(map(len, before)) == [2, 1]
    assert operate("backup", tmp_path, "--keep", 1, database_url=empty_url).exit_code == 1
    monkeypatch.setattr(os, "fsync", full_disk)
    result = operate("backup", tmp_path, "--keep", 1, database_url=database_url)
    assert (result.exit_code, "No space left" in result.output) == (1, True)
    assert (sorted(tmp_path.iterdir()), sql(database_url, "TABLE last_backup")) == before


def test_keep_deletes_only_its_own_older_backups_and_abandoned_drafts(database_url, tmp_path):
    operate("backup", tmp_path, database_url=database_url)
    (old,) = tmp_path.iterdir()
    by_hand, later, not_a_backup, in_progress, abandoned = (
        tmp_path / "before-upgrade.backup",
        tmp_path / "pyramid-29990101T000000.000Z.backup",
        tmp_path / "pyramid-20000101T000000.000Z.backup",
        tmp_path / ".backup-new.part",
        tmp_path / ".backup-old.part",
    )
    for path in (by_hand, later, in_progress, abandoned):
        shutil.copy(old, path)
    not_a_backup.write_text("notes")
    os.utime(abandoned, (0, 0))
    before = set(tmp_path.iterdir())
    operate("backup", tmp_path, "--keep", 1, database_url=database_url)
    assert before - set(tmp_path.iterdir()) == {old, abandoned}
    assert len(set(tmp_path.iterdir()) - before) == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["-", "--keep", 1], "--keep needs a folder"),
        (["file", "--keep", 1], "--keep needs a folder"),
        (["folder", "--keep", 0], "0 is not in the range"),
        (["", "--keep", 1], "is empty"),
        (["unmounted/folder/"], "Cannot create unmounted/folder: No such file"),
    ],
)
def test_a_wrong_target_is_refused(arguments, complaint, database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    result = operate("backup", *arguments, database_url=database_url)
    assert result.exit_code
    assert complaint in result.output
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]


def test_status_gives_the_age_of_the_last_backup(database_url, redis_url):
    def status(*flags):
        return operate("status", *flags, database_url=database_url, redis_url=redis_url).output

    assert "Last backup:    never\n" in status()
    assert json.loads(status("--json"))["backup_age_s"] is None
    operate("backup", "-", database_url=database_url)
    sql(database_url, "UPDATE last_backup SET finished_at = finished_at - interval '30 hours'")
    assert "Last backup:    30.0 hours ago\n" in status()


def test_a_backup_that_cannot_be_noted_is_still_taken(database_url, tmp_path):
    sql(database_url, "ALTER TABLE last_backup ADD CONSTRAINT refused CHECK (false)")
    result = operate("backup", tmp_path, database_url=database_url)
    sql(database_url, "ALTER TABLE last_backup DROP CONSTRAINT refused")
    assert (result.exit_code, len(list(tmp_path.iterdir()))) == (0, 1)
    assert "will not show this backup" in result.stderr


@pytest.mark.installs
@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_units(tmp_path):
    for unit in UNITS.iterdir():
        installed = unit.read_text().replace("/opt/pyramid", sys.prefix)
        (tmp_path / unit.name).write_text(installed)
    command = ["systemd-analyze", "verify", *tmp_path.iterdir()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
