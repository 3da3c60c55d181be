"""`serve` from a released commit or from today's code, and players of either."""

import re
from contextlib import contextmanager

import httpx

from tests.released.trees import tree_of
from tests.support.guest import Guest
from tests.support.serve import Serve
from tests.support.stage import Remote

# The fewest connections, so that a short warm-up reaches them all.
SETTINGS = {"rate_limits": "off", "bot_win_s": 0, "deal_stock": 0, "database_connections": 2}


def released_serve(release, **settings):
    return Serve(command=tree_of(release.commit).command, **SETTINGS, **settings)


def todays_serve(**settings):
    return Serve(**SETTINGS, **settings)


@contextmanager
def visiting(service):
    """Gives a `Guest` without a token."""
    remote = Remote(service.url)
    with remote.http:
        yield Guest(None, remote)


def signed_up(visitor, name):
    made = visitor.post("/players", 201, name=name)
    return Guest(None, visitor.worker, made["token"], made["player"]["id"])


def assert_no_fault(service):
    """The log also has the faults of sockets and of background work, which no request shows."""
    metrics = httpx.get(f"{service.url}/metrics", trust_env=False).text
    statuses = set(
        re.findall(r'^pyramid_http_requests_total{.*status="(\d)', metrics, re.MULTILINE)
    )
    assert "2" in statuses
    assert "5" not in statuses, service.log
    assert not logged_errors(service)


def logged_errors(service):
    return re.findall(r'^.*"level": ?"(?:error|critical)".*$', service.log, re.MULTILINE)
