"""Wraps the async client in a blocking interface, so that a test can run against both clients."""

import inspect
from collections.abc import AsyncIterator

import pytest

from pyramid_client import AsyncFeed, AsyncSocket
from pyramid_client._operations import Namespace

both_clients = pytest.mark.parametrize("connect", ["sync", "async"], indirect=True)
"""For what each client implements by itself: retries, paging, sockets and feeds."""


class Blocking:
    def __init__(self, portal, target):
        self.__dict__.update(_portal=portal, _target=target)

    def __getattr__(self, name):
        return self._blocking(getattr(self._target, name))

    def __setattr__(self, name, value):
        setattr(self._target, name, value)

    def __call__(self, *arguments, **keywords):
        result = self._target(*arguments, **keywords)
        if isinstance(result, AsyncIterator | AsyncSocket | AsyncFeed):
            return Blocking(self._portal, result)
        assert inspect.iscoroutine(result)
        return self._portal.call(lambda: result)

    def __enter__(self):
        self._portal.call(self._target.__aenter__)
        return self

    def __exit__(self, *_):
        self._portal.call(self._target.__aexit__)

    def __iter__(self):
        items = aiter(self._target)
        while (item := self._portal.call(anext, items, None)) is not None:
            yield item

    def _blocking(self, value):
        wrapped = isinstance(value, Namespace) or callable(value)
        return Blocking(self._portal, value) if wrapped else value
