"""One worker process: a uvicorn server, on a listening socket inherited from `serve`.

A pipe links the two. `serve` sends the settings once the stores are up. The worker sends `READY`
once it accepts requests, and heartbeats for as long as its event loop runs. If the pipe closes,
`serve` has died.

Solver processes import this module too, so the heavy imports are inside `main`.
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

SHUTDOWN_GRACE_S = 10
READY, HEARTBEAT = b"r", b"."
METRICS_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_INTERVAL_S = 0.25


def main(listener: socket.socket, pipe: socket.socket) -> None:
    listener.set_inheritable(False)
    pipe.set_inheritable(False)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_until_serve_dies, args=(pipe, inbox), daemon=True).start()

    gc.disable()  # Until the `GarbageCollector` takes over.
    from pyramid_solitaire.cli.metrics_files import MetricsFiles

    metrics_files = MetricsFiles(Path(os.environ[METRICS_FOLDER_VARIABLE]))

    import structlog
    import uvicorn

    from pyramid_solitaire import bootstrap
    from pyramid_solitaire.cli.garbage_collector import GarbageCollector
    from pyramid_solitaire.infra import logs
    from pyramid_solitaire.settings import Settings

    async def send_heartbeats() -> None:
        """uvicorn's `callback_notify` goes by the wall clock, and would stop after a step back."""
        while True:
            with suppress(OSError):  # The pipe fills while `serve` is suspended.
                pipe.send(HEARTBEAT, socket.MSG_DONTWAIT)
            await asyncio.sleep(_INTERVAL_S)

    async def restore_metrics() -> None:
        while True:
            try:
                metrics_files.restore()
            except OSError as error:
                structlog.get_logger().error("cannot restore the metrics", cause=str(error))
                await asyncio.sleep(60)
            await asyncio.sleep(_INTERVAL_S)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            jobs = send_heartbeats, restore_metrics, GarbageCollector().run
            # Before the app starts, because a worker that waits for Postgres is not frozen.
            self.tasks = [asyncio.create_task(job()) for job in jobs]
            await super().startup(sockets)
            if self.started:
                pipe.sendall(READY)

    settings = Settings.model_validate_json(inbox.get())
    logs.configure_logging(settings)
    options = bootstrap.uvicorn_options(settings)
    options["timeout_graceful_shutdown"] = SHUTDOWN_GRACE_S  # `serve` waits only a little longer.
    server = Server(uvicorn.Config(bootstrap.create_app(settings), **options))
    # uvicorn raises the signal again when it is done, which by default would skip our clean-up.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)
    server.run([listener])


def _read_until_serve_dies(pipe: socket.socket, inbox: SimpleQueue[bytes]) -> None:
    with suppress(OSError):
        for line in pipe.makefile("rb"):
            inbox.put(line)
    # Exit at once, to free the port for the next `serve`. The group holds only our own children.
    shutil.rmtree(os.environ[METRICS_FOLDER_VARIABLE], ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGTERM)
    os._exit(1)


if __name__ == "__main__":
    main(*(socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:]))
elif __name__ == "__mp_main__":  # A solver process has no metrics, and must not need the folder.
    del os.environ[METRICS_FOLDER_VARIABLE]
