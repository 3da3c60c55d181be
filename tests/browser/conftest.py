from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.browser.site import chromium, running_site
from tests.browser.visitor import Visitor
from tests.support.relay import relay_to
from tests.support.stage import staged


@pytest.fixture(scope="package")
def site():
    with running_site() as site:
        yield site


@pytest.fixture(scope="package")
def browser(site):
    """Playwright's event loop starts after the site and ends with this package: while it runs,
    `asyncio.run` does not work."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def stage(request):
    """A second service, whose clock stands still until the test moves it.

    An indirect parameter gives its settings.
    """
    settings = getattr(request, "param", {})
    # It is set up with `asyncio.run`, which Playwright's event loop rules out on this thread.
    with ThreadPoolExecutor(1) as thread:
        stack = ExitStack()
        stage = thread.submit(stack.enter_context, staged(**settings)).result()
        sql = stage.sql
        stage.sql = lambda *arguments: thread.submit(sql, *arguments).result()
        yield stage
        thread.submit(stack.close).result()


@pytest.fixture
def at(stage, visit):
    """Opens a race, or any other page, on the service whose clock the test moves."""

    def at(where, player=None, **options):
        path = where if isinstance(where, str) else f"/race/{where['code']}"
        return visit(path, player, origin=stage.url, **options)

    return at


@pytest.fixture
def relay(site):
    with relay_to(site.url) as relay:
        yield relay


@pytest.fixture
def visit(browser, site):
    """Opens browsers. The test fails if one logged anything or called another origin."""
    site.restock()
    visitors = []

    def visit(path=None, player=None, **options):
        visitors.append(Visitor(browser, site, player, **options))
        return visitors[-1].open(path) if path else visitors[-1]

    yield visit
    assert [complaint for visitor in visitors for complaint in visitor.leave()] == []
