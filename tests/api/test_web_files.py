"""How the server hands out a built web client. The client itself is tested in a browser."""

import gzip
import os

import httpx
import pytest

from pyramid_solitaire.api import web_client
from tests.support.stage import staged

PAGE = """<title>Pyramid</title><meta property="og:title" content="Pyramid">
<meta property="og:description"
  content="Play">"""


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.fixture
def site(stage, tmp_path, monkeypatch):
    folder = tmp_path / "web"
    (folder / "assets").mkdir(parents=True)
    (folder / "index.html").write_text(PAGE)
    (folder / "icon.svg").write_text("<svg/>")
    (folder / "assets/app-1a2b.js").write_text("plain")
    (folder / "assets/app-1a2b.js.gz").write_bytes(gzip.compress(b"packed"))
    (tmp_path / "outside.txt").write_text("private")
    monkeypatch.setattr(web_client, "FOLDER", folder)
    with httpx.Client(base_url=stage.url, headers={"Accept": "text/html"}) as client:
        yield client


def test_every_page_is_the_client_under_a_strict_policy(site):
    for path in (
        "/",
        "/daily",
        "/race",
        "/race/NOSUCH00",
        "/leaderboards/3",
        "/replay/x",
        "/deal/%00",
    ):
        answer = site.get(path)
        assert (answer.status_code, answer.text) == (200, PAGE)
        assert answer.headers["content-security-policy"].startswith("default-src 'self';")
        assert answer.headers["cache-control"] == "no-cache"
    assert site.head("/").status_code == 200


def test_a_rebuilt_page_is_served_without_a_restart(site):
    file = web_client.FOLDER / "index.html"
    assert site.get("/").text == PAGE
    built = file.stat().st_mtime_ns
    file.write_text("rebuilt")
    os.utime(file, ns=(built, built + 10**9))
    assert site.get("/").text == "rebuilt"
    file.unlink()
    assert "is not built" in site.get("/").json()["detail"]


def test_an_unknown_path_is_404_as_a_page_or_as_a_problem(site):
    assert (site.get("/nowhere").status_code, site.get("/nowhere").text) == (404, PAGE)
    for answer in (
        site.get("/api/v2/me"),
        site.get("/nowhere", headers={"Accept": "*/*"}),
        site.post("/nowhere"),
    ):
        assert answer.json()["code"] == "not_found"
    for path in ("/%2e%2e/outside.txt", "/assets/..%2f..%2foutside.txt", "/" + "x" * 300, "/%00"):
        assert site.get(path).status_code == 404


def test_hashed_assets_are_cached_for_good_and_sent_compressed(site):
    packed = site.get("/assets/app-1a2b.js")
    assert (packed.text, packed.headers["content-encoding"]) == ("packed", "gzip")
    assert "javascript" in packed.headers["content-type"]
    assert "immutable" in packed.headers["cache-control"]
    assert site.get("/assets/app-1a2b.js", headers={"Accept-Encoding": "identity"}).text == "plain"
    assert site.get("/icon.svg").headers["cache-control"] == "no-cache"


@pytest.mark.parametrize("path", ["/icon.svg", "/assets/app-1a2b.js"])
def test_a_file_is_sent_again_only_if_it_has_changed(site, path):
    first = site.get(path)
    assert (first.status_code, site.head(path).status_code) == (200, 200)
    held = {"If-None-Match": f'"another", W/{first.headers["etag"]}'}
    again = site.get(path, headers=held)
    assert (again.status_code, again.content) == (304, b"")
    for header in ("etag", "cache-control", "vary"):
        assert again.headers[header] == first.headers[header]
    for file in web_client.FOLDER.glob(f"{path[1:]}*"):
        file.write_bytes(gzip.compress(b"changed"))
    assert site.get(path, headers=held).status_code == 200


def test_a_compressed_file_and_its_plain_form_have_different_tags(site):
    held = {"If-None-Match": site.get("/assets/app-1a2b.js").headers["etag"]}
    plain = site.get("/assets/app-1a2b.js", headers=held | {"Accept-Encoding": "identity"})
    assert (plain.status_code, plain.text) == (200, "plain")


def test_a_shared_link_has_a_preview_in_which_names_stay_text(stage, site):
    race = stage.guest('"><b>\\1').post("/races", 201, passes=1)
    page = site.get(f"/race/{race['code'].lower()}").text
    title = "Race &quot;&gt;&lt;b&gt;\\1 at Pyramid"
    assert page.startswith(f'<title>{title}</title><meta property="og:title" content="{title}">')
    assert 'content="One pass, ' in page
    assert "<title>Pyramid deal “a&lt;b”</title>" in site.get("/deal/A<B").text


def test_the_probes_report_both_stores(stage):
    assert httpx.get(f"{stage.url}/healthz").json() == {"status": "ok"}
    assert httpx.get(f"{stage.url}/readyz").json()["redis"] == "up"
    alone = stage.add_worker(redis_url="unix:///nonexistent/redis.sock")
    answer = httpx.get(f"{alone.url}/readyz")
    assert (answer.status_code, answer.json()) == (
        200,
        {"status": "ok", "postgres": "up", "redis": "down"},
    )


def test_named_sites_may_frame_the_table_and_a_race_but_nothing_else(stage, site):
    def ancestors(url):
        policy = site.get(url).headers["content-security-policy"]
        return policy.partition("frame-ancestors ")[2].partition(";")[0]

    url = stage.add_worker(frame_ancestors="https://a.example/, https://*.b.example").url
    for path in ("/", "/deal/1", "/race/ABCD1234"):
        assert ancestors(url + path) == "https://a.example https://*.b.example"
        assert ancestors(path) == "'none'"
    for path in ("/settings", "/connect/BBBB-BBBB", "/clubs", "/join/x"):
        assert ancestors(url + path) == "'none'"
