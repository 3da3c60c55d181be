"""`serve`: the process that holds the port, and supervises the embedded stores and the workers."""

import math
import resource
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import click

from pyramid_solitaire.cli.banner import print_banner
from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.embedded.server import EmbeddedServer
from pyramid_solitaire.cli.embedded.sockets import socket_folder
from pyramid_solitaire.cli.listener import bind, listen
from pyramid_solitaire.cli.options import with_settings
from pyramid_solitaire.cli.stores import Stores, checked_postgres
from pyramid_solitaire.settings import Settings


@click.command()
@with_settings(*Settings.model_fields)
def serve(settings: Settings) -> None:
    """Migrate, then serve the API and the web client.

    Each flag is also a variable: --data-dir is PYRAMID_DATA_DIR. The flag wins.
    """
    from pyramid_solitaire.cli.supervisor import Supervisor

    _check_word_list(settings)
    _check_pages(settings)
    _interrupt_on_signals()
    _raise_open_file_limit()
    stores = Stores(settings)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(stores.claimed())
        listener = stack.enter_context(bind(settings.host, settings.port))
        supervisor = stack.enter_context(Supervisor(listener, settings.workers))
        settings = stack.enter_context(stores.running())
        stack.callback(supervisor.stop)  # Before the stores, which the last moves need.
        _prepare_stores(settings)
        for server in stores.servers:
            stack.enter_context(_restarting(stores, server))
        listen(listener)
        supervisor.start(settings)
        print_banner(listener, settings, stores.embedded.data_dir if stores.servers else None)
        supervisor.supervise(settings)


def _check_word_list(settings: Settings) -> None:
    if settings.word_list:
        from pyramid_solitaire.players.names.word_file import read_word_file

        try:
            read_word_file(settings.word_list)
        except (OSError, ValueError) as error:
            raise click.ClickException(
                f"Cannot use the word list {settings.word_list}: {error}"
            ) from error


def _check_pages(settings: Settings) -> None:
    if settings.pages_dir:
        from pyramid_solitaire.api.site.folder import PageError, ignored_files, read_folder

        try:
            read_folder(settings.pages_dir)
        except PageError as error:
            raise click.ClickException(f"Cannot use the pages: {error}") from error
        for file in ignored_files(settings.pages_dir):
            click.echo(f"{file} is not a page, since its name does not end in .md.", err=True)


def _interrupt_on_signals() -> None:
    last_signal_at = -math.inf

    def interrupt(*_: object) -> None:
        # make and `timeout` forward a signal that we also got directly. That is not a second one.
        nonlocal last_signal_at
        if time.monotonic() - last_signal_at > 1:
            last_signal_at = time.monotonic()
            raise KeyboardInterrupt

    def retry_if_swallowed(dropped: "sys.UnraisableHookArgs") -> None:
        """Python swallows an exception raised in a finaliser, and imports run many finalisers."""
        nonlocal last_signal_at
        if dropped.exc_type is KeyboardInterrupt:
            last_signal_at = -math.inf
            signal.setitimer(signal.ITIMER_REAL, 0.05)
        else:
            sys.__unraisablehook__(dropped)

    sys.unraisablehook = retry_if_swallowed
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM):
        signal.signal(stop, interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # It is ignored under `nohup`.
        signal.signal(signal.SIGHUP, interrupt)


def _raise_open_file_limit() -> None:
    """Each socket is a file, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (1_048_576, 10_240):  # macOS may refuse more than 10,240.
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
            return


def _prepare_stores(settings: Settings) -> None:
    from pyramid_solitaire.api.pages import FOLDER
    from pyramid_solitaire.cli.redis_check import check_redis
    from pyramid_solitaire.infra.logs import configure_logging
    from pyramid_solitaire.infra.postgres.migrations import migrate
    from pyramid_solitaire.infra.postgres.web_assets import publish_assets

    configure_logging(settings)
    assert settings.redis_url
    check_redis(settings.redis_url)
    with checked_postgres(settings) as url:
        if migrated := migrate(url):
            click.echo(migrated, err=True)
        publish_assets(url, FOLDER / "assets")


@contextmanager
def _restarting(stores: Stores, server: EmbeddedServer) -> Iterator[None]:
    import structlog

    log, done = structlog.get_logger(store=server.name), threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            try:
                socket_folder(server.folder)  # A cleaner of /tmp may have removed the link.
                if not server.pid:
                    log.error("embedded store died; restarting it")
                    stores.embedded.restart(server)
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
