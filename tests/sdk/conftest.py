import asyncio
import re
import shlex
import socket
import sys
import time
from contextlib import ExitStack
from datetime import timedelta
from types import SimpleNamespace

import pytest
from anyio.from_thread import start_blocking_portal

import pyramid_client
from pyramid_client import AsyncClient, Client, Retries
from pyramid_client.terminal.main import main
from tests.sdk.blocking import Blocking
from tests.support.relay import relay_to
from tests.support.stage import staged


@pytest.fixture(scope="package")
def stage():
    with staged() as stage:
        yield stage


@pytest.fixture
def connect(request, stage):
    """Opens a client, as a new player unless it is given a `token`. See `both_clients`."""
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def connect(url=stage.url, **options):
            if "token" not in options:
                options["token"] = stage.guest().token
            # Plain HTTP: loading certificates would only cost time.
            options = {"retries": Retries(first_wait_s=0.01), "verify": False} | options
            if getattr(request, "param", "sync") == "sync":
                return stack.enter_context(Client(url, **options))
            return stack.enter_context(Blocking(portal, AsyncClient(url, **options)))

        yield connect


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def run(stage, tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, as a player or else as whoever is saved."""
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYRAMID_URL", stage.url)
    monkeypatch.chdir(tmp_path)

    def run(line, player=None):
        monkeypatch.setenv("PYRAMID_TOKEN", player.token if player else "")
        monkeypatch.setattr(sys, "argv", ["pyramid-play", *shlex.split(line)])
        capsys.readouterr()
        main()
        # The service logs to the same output.
        return "".join(re.findall(r"(?m)^(?!.*request_id).*\n", capsys.readouterr().out))

    return run


@pytest.fixture
def relay(stage):
    with relay_to(stage.url) as relay:
        yield relay


@pytest.fixture
def closed_url():
    """A reserved port on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


@pytest.fixture(scope="package")
def limited(stage):
    """A worker on the same data, with its rate limits on."""
    return stage.add_worker(rate_limits=True)


@pytest.fixture
def pauses(stage, monkeypatch):
    """Records the SDK's waits before a resend. They only advance the service's clock."""
    pauses = []

    def sleep(seconds):
        pauses.append(seconds)
        stage.clock.jump(timedelta(seconds=seconds))

    async def async_sleep(seconds):
        sleep(seconds)

    fake_asyncio = SimpleNamespace(**vars(asyncio) | {"sleep": async_sleep})
    monkeypatch.setattr(pyramid_client.client.clients, "asyncio", fake_asyncio)
    monkeypatch.setattr(pyramid_client.async_socket, "asyncio", fake_asyncio)
    monkeypatch.setattr(
        pyramid_client.client.clients, "time", SimpleNamespace(**vars(time) | {"sleep": sleep})
    )
    return pauses
