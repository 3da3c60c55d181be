"""`serve`: the process that holds the port and looks after the stores and the workers."""

import math
import resource
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import click

from pyramid_solitaire.cli import wsl
from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.embedded.server import EmbeddedServer
from pyramid_solitaire.cli.embedded.sockets import socket_folder
from pyramid_solitaire.cli.listener import bind, lan_url, listen, local_url
from pyramid_solitaire.cli.options import with_settings
from pyramid_solitaire.cli.stores import Stores, database
from pyramid_solitaire.settings import Settings


@click.command()
@with_settings(*Settings.model_fields)
def serve(settings: Settings) -> None:
    """Migrate, then serve the API and the web client.

    Each flag is also a variable: --data-dir is PYRAMID_DATA_DIR. The flag wins.
    """
    from pyramid_solitaire.cli.workers import Workers

    _check_word_list(settings)
    _interrupt_on_signals()
    _raise_open_file_limit()
    stores = Stores(settings)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(stores.claimed())
        listener = stack.enter_context(bind(settings.host, settings.port))
        workers = stack.enter_context(Workers(listener, settings.workers))
        settings = stack.enter_context(stores.running())
        stack.callback(workers.stop)  # Before the stores, which their last moves need.
        _prepare(settings)
        for server in stores.servers:
            stack.enter_context(_kept_alive(stores, server))
        listen(listener)
        workers.begin(settings)
        _announce(listener, settings, stores)
        workers.supervise(settings)


def _check_word_list(settings: Settings) -> None:
    if settings.word_list:
        from pyramid_solitaire.players.names.word_list import read_word_list

        try:
            read_word_list(settings.word_list)
        except (OSError, ValueError) as error:
            raise click.ClickException(
                f"Cannot use the word list {settings.word_list}: {error}"
            ) from error


def _interrupt_on_signals() -> None:
    last = -math.inf

    def interrupt(*_: object) -> None:
        # make and `timeout` pass on a signal that reached us too. That is no call to hurry.
        nonlocal last
        if time.monotonic() - last > 1:
            last = time.monotonic()
            raise KeyboardInterrupt

    def repeat_if_lost(dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised within a finaliser, and imports run many."""
        nonlocal last
        if dropped.exc_type is KeyboardInterrupt:
            last = -math.inf
            signal.setitimer(signal.ITIMER_REAL, 0.05)
        else:
            sys.__unraisablehook__(dropped)

    sys.unraisablehook = repeat_if_lost
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM):
        signal.signal(stop, interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` means what it says.
        signal.signal(signal.SIGHUP, interrupt)


def _raise_open_file_limit() -> None:
    """Each socket is a file, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (1_048_576, 10_240):  # macOS may refuse more than the second.
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
            return


def _prepare(settings: Settings) -> None:
    from pyramid_solitaire.cli.store_checks import check_redis
    from pyramid_solitaire.infra.logs import configure_logging
    from pyramid_solitaire.infra.postgres.migrations import migrate

    configure_logging(settings)
    assert settings.redis_url
    check_redis(settings.redis_url)
    with database(settings) as url:
        migrate(url)


@contextmanager
def _kept_alive(stores: Stores, server: EmbeddedServer) -> Iterator[None]:
    import structlog

    log, done = structlog.get_logger(store=server.name), threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            try:
                socket_folder(server.folder)  # A cleaner of /tmp may have removed the link.
                if not server.pid:
                    log.error("embedded store died; restarting it")
                    stores.embedded.revive(server)
            except (EmbeddedError, OSError) as error:
                log.error("restart failed", cause=str(error))
                done.wait(5)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _announce(listener: socket.socket, settings: Settings, stores: Stores) -> None:
    lan = lan_url(listener)
    wsl_mode = wsl.networking_mode() if lan else None
    if wsl_mode == "nat":  # The address is that of a virtual machine which only Windows can see.
        lan = None
    lines = {
        "On your network": lan,
        "Public address": settings.public_url,
        "API reference": f"{local_url(listener)}/docs",
        "Data": stores.embedded.data_dir if stores.servers else None,
    }
    click.echo(f"Pyramid solitaire is ready at {click.style(local_url(listener), bold=True)}")
    for label, value in lines.items():
        if value:
            click.echo(f"  {label + ':':<17}{value}")
    if wsl_mode in wsl.ADVICE and not settings.public_url:
        click.echo(wsl.ADVICE[wsl_mode].format(port=listener.getsockname()[1]))
    if (lan or wsl_mode) and (link := settings.public_url or lan):
        import segno

        with suppress(UnicodeEncodeError):  # A terminal with no block characters.
            segno.make_qr(link).terminal(compact=True, border=2)
        click.echo()
