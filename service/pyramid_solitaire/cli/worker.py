"""One process that serves requests, started by `serve` with a listener and a pipe back to it.

`serve` sends the settings down the pipe once the stores are ready, and the worker answers when it
accepts requests. Its event loop also sends beats, to show that it still turns. If the pipe closes,
`serve` has died. Solver processes import this module again, so the server is imported only inside
`main`.
"""

import asyncio
import gc
import os
import shutil
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

GRACE_S = 10
READY, BEAT = b"r", b"."
METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_BEAT_S = 0.25


def main(listener: socket.socket, pipe: socket.socket) -> None:
    listener.set_inheritable(False)
    pipe.set_inheritable(False)
    orders: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_follow_serve, args=(pipe, orders), daemon=True).start()

    gc.disable()  # Until the `Collector` takes over.
    from pyramid_solitaire.cli.metrics_files import MetricsFiles

    metrics_files = MetricsFiles(Path(os.environ[METRICS_FOLDER]))

    import structlog
    import uvicorn

    from pyramid_solitaire import bootstrap
    from pyramid_solitaire.cli.garbage import Collector
    from pyramid_solitaire.infra import logs
    from pyramid_solitaire.settings import Settings

    async def beat() -> None:
        while True:
            with suppress(OSError):  # The pipe fills while `serve` is suspended.
                pipe.send(BEAT, socket.MSG_DONTWAIT)
            await asyncio.sleep(_BEAT_S)

    async def keep_metrics() -> None:
        while True:
            try:
                metrics_files.restore()
            except OSError as error:
                structlog.get_logger().error("cannot restore the metrics", cause=str(error))
                await asyncio.sleep(60)
            await asyncio.sleep(_BEAT_S)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            chores = beat, keep_metrics, Collector().run
            # First, since a worker that waits for Postgres is not frozen.
            self.chores = [asyncio.create_task(chore()) for chore in chores]
            await super().startup(sockets)
            if self.started:
                pipe.sendall(READY)

    settings = Settings.model_validate_json(orders.get())
    logs.configure_logging(settings)
    options = bootstrap.uvicorn_options(settings)
    options["timeout_graceful_shutdown"] = GRACE_S  # `serve` waits only a little longer.
    server = Server(uvicorn.Config(bootstrap.create_app(settings), **options))
    # uvicorn raises the signal again when it is done, which by default would skip our clean-up.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)
    server.run([listener])


def _follow_serve(pipe: socket.socket, orders: SimpleQueue[bytes]) -> None:
    with suppress(OSError):
        for order in pipe.makefile("rb"):
            orders.put(order)
    # Go at once, so that the next `serve` finds the port free. Our group holds only our children.
    shutil.rmtree(os.environ[METRICS_FOLDER], ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGTERM)
    os._exit(1)


if __name__ == "__main__":
    main(*(socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:]))
elif __name__ == "__mp_main__":  # A solver counts nothing, and must start without the folder too.
    del os.environ[METRICS_FOLDER]
