"""Replicas that serve different builds of the web client, as during an upgrade."""

from datetime import UTC, datetime

from structlog.testing import capture_logs

from pyramid_solitaire.api import web_client
from pyramid_solitaire.api.pages import FOLDER
from pyramid_solitaire.infra.postgres.web_assets import KEPT_BUILDS, publish_assets
from tests.hosting.client import http
from tests.support.serve import Serve
from tests.support.stage import SetClock, staged
from tests.support.stores import sql


def published_build(folder, database_url):
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    (folder / f"assets/index-{folder.name}.js").write_text(f"// {folder.name}")
    (folder / "assets/font-unchanged.woff2").write_bytes(b"\xff")
    publish_assets(database_url, folder / "assets")
    return folder


def test_each_replica_has_the_files_of_the_others_build(tmp_path, monkeypatch, redis_url):
    files = [file for file in FOLDER.glob("assets/*") if file.suffix not in (".br", ".gz")]
    assert {file.suffix for file in files} == {".js", ".css", ".woff2"}
    with staged(SetClock(datetime.now(UTC))) as stage:
        url = stage.database_url
        monkeypatch.setattr(web_client, "FOLDER", published_build(tmp_path / "old", url))
        with (
            Serve(database_url=url, redis_url=redis_url, deal_stock=0) as upgraded,
            http(stage.url) as old,
            http(upgraded.url) as new,
        ):
            assert new.get("/assets/index-old.js").text == "// old"
            assert new.get("/assets/index-never.js").status_code == 404
            for file in files:
                borrowed, own = (each.get(f"/assets/{file.name}") for each in (old, new))
                assert (borrowed.status_code, borrowed.content) == (200, file.read_bytes())
                for header in ("Content-Type", "Cache-Control"):
                    assert borrowed.headers[header] == own.headers[header]


def test_only_the_last_builds_are_kept_however_often_one_restarts(database_url, tmp_path):
    for number in [*range(KEPT_BUILDS), *[KEPT_BUILDS] * KEPT_BUILDS]:
        published_build(tmp_path / str(number), database_url)
    kept = {row[0] for row in sql(database_url, "SELECT name FROM web_assets")}
    assert kept == {"font-unchanged.woff2", *(f"index-{n + 1}.js" for n in range(KEPT_BUILDS))}


def test_a_read_only_postgres_does_not_keep_a_replica_from_starting(database_url, tmp_path):
    read_only = (
        f"{database_url}{'&' if '?' in database_url else '?'}default_transaction_read_only=on"
    )
    with capture_logs() as logs:
        published_build(tmp_path, read_only)
    assert ["read-only" in line["cause"] for line in logs] == [True]
