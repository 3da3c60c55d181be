"""Makes one description of a call into a method of both clients, with the right type on each."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, overload

from pyramid_client._calls import Answer, Call
from pyramid_client.models import Item, Page

Owner = TypeVar("Owner", covariant=True)
Given = ParamSpec("Given")


class SyncSender(Protocol):
    """What a namespace needs of a client that blocks."""

    def _send(self, call: Call[Answer]) -> Answer | None: ...
    def _walk(self, call: Call[Page[Item]]) -> Iterator[Item]: ...


class AsyncSender(Protocol):
    """What a namespace needs of a client that is awaited."""

    async def _send(self, call: Call[Answer]) -> Answer | None: ...
    def _walk(self, call: Call[Page[Item]]) -> AsyncIterator[Item]: ...


class Namespace(Generic[Owner]):
    def __init__(self, client: Owner) -> None:
        self._client = client


def _bind(describe: Callable[..., Any], namespace: Namespace[Any] | None, runner: str) -> Any:
    if namespace is None:
        return describe
    bound = describe.__get__(namespace)

    @wraps(bound)
    def method(*args: Any, **kwargs: Any) -> Any:
        return getattr(namespace._client, runner)(bound(*args, **kwargs))

    return method


class operation(Generic[Given, Answer]):
    """The method gives the call's answer."""

    def __init__(self, describe: Callable[Concatenate[Any, Given], Call[Answer]]) -> None:
        self.describe = describe

    @overload
    def __get__(self, on: Namespace[SyncSender], kind: type) -> Callable[Given, Answer]: ...
    @overload
    def __get__(
        self, on: Namespace[AsyncSender], kind: type
    ) -> Callable[Given, Coroutine[Any, Any, Answer]]: ...
    def __get__(self, on: Namespace[Any], kind: type) -> Any:
        return _bind(self.describe, on, "_send")


class every(Generic[Given, Item]):
    """The method gives the items of a list's every page, fetched as they are needed."""

    def __init__(self, first_page: operation[Given, Any], item: type[Item]) -> None:
        self._describe: Callable[..., Call[Page[Item]]] = first_page.describe

    @overload
    def __get__(self, on: Namespace[SyncSender], kind: type) -> Callable[Given, Iterator[Item]]: ...
    @overload
    def __get__(
        self, on: Namespace[AsyncSender], kind: type
    ) -> Callable[Given, AsyncIterator[Item]]: ...
    def __get__(self, on: Namespace[Any], kind: type) -> Any:
        return _bind(self._describe, on, "_walk")
