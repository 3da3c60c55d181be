"""The real service and a real Chromium, and players who act through the API."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import expect, sync_playwright

import pyramid_solitaire
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.rules import Passes, Position, shuffle
from pyramid_solitaire.solver import solve
from tests.support.chance import random_for_this_test
from tests.support.serve import Serve
from tests.support.stock import fill_stock, put_in_stock, winnable_among
from tests.support.stores import fresh_database, shared_redis_url, sql

BUILD = Path(pyramid_solitaire.__file__).parent / "web"
LAN_HOST = "cards.test"
"""Mapped to loopback. Under this name the page is not a secure context."""

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# Chromium would start these pages of its own for every visitor, which doubles what one costs.
UNSEEN_PAGES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess"
)
# Only the last --disable-features counts, so ours has to repeat what Playwright's switches off.
OFF_FOR_PLAYWRIGHT = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
FLAGS = [
    f"--disable-features={UNSEEN_PAGES},{OFF_FOR_PLAYWRIGHT}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1",
]


@contextmanager
def chromium():
    """From `CHROMIUM` or the PATH; failing that, Playwright's own."""
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def running_site():
    assert (BUILD / "index.html").exists(), "build the web client first: `make test` does"
    settings = {"rate_limits": "off", "bot_win_s": 0, "deal_stock": 0, "log_level": "warning"}
    with fresh_database() as database_url:
        fill_stock(database_url)
        with (
            Serve(database_url=database_url, redis_url=shared_redis_url(), **settings) as service,
            httpx.Client(base_url=f"{service.url}/api/v1", timeout=60, trust_env=False) as http,
        ):
            yield Site(service, database_url, http)


class Site:
    def __init__(self, service, database_url, http):
        self._service = service
        self.url, self.port = service.url, service.port
        self.database_url = database_url
        self.http = http

    @property
    def log(self):
        return self._service.log

    def player(self, name=None, bot=False):
        answer = self.http.post("/players", json={"name": name, "bot": bot}).raise_for_status()
        return Player(self, answer.json()["token"])

    def sql(self, statement, *arguments):
        # Playwright's sync API keeps an event loop running on this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(sql, self.database_url, statement, *arguments).result()

    def restock(self):
        """Gives the test three-pass deals of its own, which are the same in every run."""
        ids = RandomIds(random_for_this_test())
        self.sql("DELETE FROM deal_stock WHERE passes = '3'")
        for secret, draw in ((True, ids.secret_seed), (False, ids.short_seed)):
            put_in_stock(self.sql, "3", secret, winnable_among(iter(draw, None), "3", 6))

    def restart(self):
        self._service.stop()
        self._service.start()

    @contextmanager
    def stopped(self):
        self._service.stop()
        try:
            yield
        finally:
            self._service.start()

    @contextmanager
    def solver_frozen(self):
        """As on a busy host, where a process of the lowest priority hardly runs."""
        self.http.get("/deals/1").raise_for_status()  # The solver starts with its first job.
        (worker,) = map(psutil.Process, self._service.worker_pids())
        solvers = [child for child in worker.children() if child.nice() == 19]
        for solver in solvers:
            solver.suspend()
        try:
            yield
        finally:
            for solver in solvers:
                solver.resume()

    def deal_of(self, game):
        """The whole deal, secret or not."""
        seed = game["seed"] or self.sql("SELECT seed FROM games WHERE id = $1", game["id"])[0][0]
        return Position.deal(shuffle(seed), Passes(game["passes"]))

    def solution(self, game):
        moves = solve(self.deal_of(game)).moves
        assert moves, "the deal is not winnable"
        return list(moves)


class Player:
    """Sets scenes, and reports what the server really holds."""

    def __init__(self, site, token):
        self.site, self.token = site, token
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, method, path, **body):
        answer = self.site.http.request(method, path, json=body or None, headers=self.headers)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, **body)

    def latest_game(self):
        return self.get("/me/games?limit=1")["items"][0]

    def play(self, game, moves):
        for move in moves:
            game = self.post(f"/games/{game['id']}/moves", move=move, version=game["version"])
        return game

    def win(self, **wish):
        game = self.post("/games", **wish)
        return self.play(game, self.site.solution(game))

    def resign(self, game):
        return self.post(f"/games/{game['id']}/resign")
