import gc
import os
import signal
import sys

import pytest
import structlog
from hypothesis import HealthCheck, settings

from tests.support import stores

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")

# Its default draws a traceback with every local variable, which stalls a worker for many seconds.
_plainly = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
structlog.configure(
    processors=[*structlog.get_config()["processors"][:-1], _plainly],
    # Not `sys.stdout`, where a worker's lines would end up in the output of a command under test.
    logger_factory=structlog.PrintLoggerFactory(sys.__stdout__),
)

# A shell starts a background job with interrupts ignored, and the programs under test would
# inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# A developer's own settings must not reach the services under test. `stores` has read its URLs.
KEPT = {"PYRAMID_CACHE_DIR", "PYRAMID_CONDA_CHANNEL"}
SLOWEST = {"browser", "faults", "hosting", "model"}


def pytest_xdist_auto_num_workers():
    """More than there are cores, since many tests wait on a countdown or a server."""
    return (os.cpu_count() or 1) + 2


def pytest_collection_modifyitems(items):
    """The slowest files first, so that the processes of a parallel run end together."""
    items.sort(key=lambda item: item.path.parent.name not in SLOWEST)


def pytest_collection_finish():
    """Modules and collected tests live to the end, so the garbage collector need not visit them."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _isolated_session():
    for name in [name for name in os.environ if name.startswith("PYRAMID_") and name not in KEPT]:
        del os.environ[name]
    yield
    stores.stop_stores()


@pytest.fixture(scope="session")
def postgres_url():
    return stores.shared_postgres_url()


@pytest.fixture(scope="session")
def redis_url():
    return stores.shared_redis_url()


@pytest.fixture
def database_url():
    with stores.fresh_database() as url:
        yield url
