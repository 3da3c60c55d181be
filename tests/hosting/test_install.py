"""The service as others get it: installed away from the checkout, on each supported Python."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from pyramid_solitaire.cli.embedded import conda
from pyramid_solitaire.cli.embedded.programs import find_postgres, find_redis
from tests.hosting.client import Guest, get
from tests.support.serve import Serve, wait_until

# A new machine downloads Python, Node and every package.
pytestmark = [pytest.mark.installs, pytest.mark.timeout(600)]

ROOT = Path(__file__).parents[2]
SOURCES = ["pyproject.toml", "README.md", "constraints.txt", ".gitignore"]
SOURCES += ["service", "migrations", "clients", "tools"]
NOBODY = 65534


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(version):
    """Not one from under root's home, where an ordinary user could not run it."""
    if os.geteuid() != 0 and sys.version.startswith(f"{version}."):
        return sys.executable
    return conda.install("python", version) / "python"


def install(venv, interpreter, *requirements):
    run("uv", "venv", "--python", interpreter, venv)
    pinned = ["--constraints", ROOT / "constraints.txt"]
    run("uv", "pip", "install", "--python", venv, *pinned, *requirements, cwd=venv)
    return venv / "bin"


@pytest.fixture(scope="module")
def away():
    """A folder outside the checkout that any user can reach."""
    with tempfile.TemporaryDirectory(prefix="pyramid-install-", dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def repository(away):
    """The files as they stand, committed or not, in a repository of their own."""
    folder = away / "repository"
    run("git", "init", folder)
    git = ["git", "--git-dir", folder / ".git", "--work-tree", ROOT]
    run(*git, "add", *SOURCES, cwd=ROOT)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, *identity, "commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot", cwd=ROOT)
    run("git", "checkout", ".", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheels(away, repository):
    """Each is built from its sdist, so that is tested too."""
    for project in (repository, repository / "clients/python"):
        run("uv", "build", "--out-dir", away / "dist", project)
    return sorted((away / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def from_wheels(away, wheels):
    return install(away / "from-wheels", python("3.13"), *wheels)


def assert_it_serves_the_client_and_the_bot_finishes_a_race(service, programs):
    page = get(f"{service.url}/race/K7M2QX4P", headers={"Accept": "text/html"})
    script = re.search(r'<script[^>]* src="(/[^"]+)"', page.text)[1]
    assert "javascript" in get(service.url + script).headers["Content-Type"]
    for path in ("/docs", "/scalar.js", "/api/v1/openapi.json", "/api/v1/pictures/deals/1"):
        assert get(service.url + path).status_code == 200

    host = Guest(service.url)
    code = host.post("/races", passes="3")["code"]
    bot = subprocess.Popen(
        [programs / "python", ROOT / "clients/python/examples/bot.py", service.url, code],
        cwd=programs,
    )
    try:
        wait_until(lambda: bot.poll() or len(host.get(f"/races/{code}")["players"]) == 2)
        mine = host.post(f"/races/{code}/start")["me"]["game_id"]
        wait_until(lambda: host.get(f"/games/{mine}")["status"] == "playing", pause=0.2)
        host.post(f"/games/{mine}/resign")
        assert bot.wait(120) == 0
    finally:
        bot.kill()
    race = host.get(f"/races/{code}")
    assert race["status"] == "finished"
    (seat,) = [seat for seat in race["players"] if seat["bot"]]
    assert seat["moves"] > 0


def test_from_wheels_on_python_3_13_an_ordinary_user_hosts_a_race(away, from_wheels):
    find_postgres(None), find_redis(has_run=False)  # Fills the cache, which that user may not.
    home = away / "home"
    home.mkdir()
    popen = {"cwd": home}
    if os.geteuid() == 0:
        os.chown(home, NOBODY, NOBODY)
        popen |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    env = {"HOME": str(home), "PYRAMID_CACHE_DIR": str(conda.cache_folder()), "TMPDIR": str(home)}
    options = {"env": env, "popen": popen, "data_dir": home / "data", "deal_stock": 0}
    with Serve(command=[from_wheels / "pyramid-solitaire"], **options) as service:
        assert psutil.Process(service.pid).uids().effective != 0
        assert_it_serves_the_client_and_the_bot_finishes_a_race(service, from_wheels)


def test_from_a_git_url_on_python_3_11_it_hosts_a_race(away, repository):
    url = f"git+{repository.as_uri()}"
    interpreter = sys.executable if sys.version_info[:2] == (3, 11) else python("3.11")
    programs = install(away / "from-git", interpreter, url, f"{url}#subdirectory=clients/python")
    command = [programs / "pyramid-solitaire"]
    with Serve(command=command, popen={"cwd": away}, deal_stock=0) as service:
        assert_it_serves_the_client_and_the_bot_finishes_a_race(service, programs)


def test_on_python_3_13_each_seed_of_the_vectors_deals_its_deck(from_wheels):
    deals = json.loads((ROOT / "tests/rules/vectors.json").read_text())["seeds"]
    script = (
        "import json, sys\n"
        "from pyramid_solitaire.rules import parse_seed, shuffle\n"
        "assert sys.version_info[:2] == (3, 13)\n"
        "print(json.dumps([' '.join(shuffle(parse_seed(s))) for s in json.load(sys.stdin)]))"
    )
    seeds = json.dumps([deal["typed"] for deal in deals])
    dealt = run(from_wheels / "python", "-c", script, input=seeds, cwd=from_wheels)
    assert json.loads(dealt) == [deal["deck"] for deal in deals]


def test_the_wheel_holds_the_package_and_nothing_else(wheels):
    (wheel,) = [wheel for wheel in wheels if "client" not in wheel.name]
    names = zipfile.ZipFile(wheel).namelist()
    assert len(names) == len(set(names))
    assert {name.split("/")[0].split("-")[0] for name in names} == {"pyramid_solitaire"}
    assert not [name for name in names if "node_modules" in name or "__pycache__" in name]


@pytest.mark.parametrize("source", ["checkout", "sdist"])
def test_a_wheel_without_the_client_fails_to_build(repository, tmp_path, source):
    project = tmp_path / "project"
    shutil.copytree(repository, project, ignore=shutil.ignore_patterns("clients", ".git"))
    if source == "sdist":
        (project / "PKG-INFO").write_text("Metadata-Version: 2.1\nName: x\nVersion: 1\n")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    done = subprocess.run(build, cwd=project, capture_output=True, text=True)
    assert done.returncode != 0
    assert "The web client is missing" in done.stderr
    assert not list(project.glob("dist/*.whl"))
