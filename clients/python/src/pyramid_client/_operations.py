"""Turns a function that builds a `Call` into a correctly typed method of both clients."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, overload

from pyramid_client._calls import Call, Result
from pyramid_client._model_bases import Item, Page

Sender = TypeVar("Sender", covariant=True)
Params = ParamSpec("Params")


class SyncSender(Protocol):
    """What a namespace needs from the sync client."""

    def _send(self, call: Call[Result]) -> Result | None: ...
    def _paginate(self, call: Call[Page[Item]]) -> Iterator[Item]: ...


class AsyncSender(Protocol):
    """What a namespace needs from the async client."""

    async def _send(self, call: Call[Result]) -> Result | None: ...
    def _paginate(self, call: Call[Page[Item]]) -> AsyncIterator[Item]: ...


class Namespace(Generic[Sender]):
    def __init__(self, client: Sender) -> None:
        self._client = client


def _bind(build_call: Callable[..., Any], namespace: Namespace[Any] | None, runner: str) -> Any:
    if namespace is None:
        return build_call
    bound = build_call.__get__(namespace)

    @wraps(bound)
    def method(*args: Any, **kwargs: Any) -> Any:
        return getattr(namespace._client, runner)(bound(*args, **kwargs))

    return method


class operation(Generic[Params, Result]):
    """Decorates a method that builds a `Call`, so that it sends the call and returns its result."""

    def __init__(self, build_call: Callable[Concatenate[Any, Params], Call[Result]]) -> None:
        self.build_call = build_call

    @overload
    def __get__(self, obj: Namespace[SyncSender], cls: type) -> Callable[Params, Result]: ...
    @overload
    def __get__(
        self, obj: Namespace[AsyncSender], cls: type
    ) -> Callable[Params, Coroutine[Any, Any, Result]]: ...
    def __get__(self, obj: Namespace[Any], cls: type) -> Any:
        return _bind(self.build_call, obj, "_send")


class paginated(Generic[Params, Item]):
    """A method that yields the items of every page of a list, and fetches the pages lazily."""

    def __init__(self, first_page: operation[Params, Any], item: type[Item]) -> None:
        self._build_call: Callable[..., Call[Page[Item]]] = first_page.build_call

    @overload
    def __get__(
        self, obj: Namespace[SyncSender], cls: type
    ) -> Callable[Params, Iterator[Item]]: ...
    @overload
    def __get__(
        self, obj: Namespace[AsyncSender], cls: type
    ) -> Callable[Params, AsyncIterator[Item]]: ...
    def __get__(self, obj: Namespace[Any], cls: type) -> Any:
        return _bind(self._build_call, obj, "_paginate")
