"""uvicorn with our protocols and a test's own ASGI app. There are no stores."""

import socket
import tracemalloc
from contextlib import contextmanager
from threading import Thread
from types import SimpleNamespace

import psutil
import uvicorn

from pyramid_solitaire.bootstrap import uvicorn_options
from pyramid_solitaire.settings import Settings
from tests.support.serve import wait_until


@contextmanager
def serving(app, **options):
    """The URL of the running app. `options` go to uvicorn."""
    options = uvicorn_options(Settings()) | {"lifespan": "off"} | options
    server = uvicorn.Server(uvicorn.Config(app, timeout_graceful_shutdown=5, **options))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started, pause=0.005)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def wait_until_released(client_address):
    """Waits until the server has closed its own socket, whatever the client does with its end."""
    sockets = psutil.Process().net_connections
    wait_until(lambda: all(each.raddr != client_address for each in sockets("tcp4")))


@contextmanager
def traced_memory():
    """After the block, `peak` is the most bytes that its allocations held, in any thread."""
    memory = SimpleNamespace()
    tracemalloc.start()
    try:
        yield memory
        memory.peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
