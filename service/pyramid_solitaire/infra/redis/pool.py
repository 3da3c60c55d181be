"""Connections to one Redis, or to the primary that its Sentinels name."""

from typing import Any

from redis.asyncio import BlockingConnectionPool
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from pyramid_solitaire.infra.redis.url import for_driver, split_sentinels

_SENTINEL_TIMEOUT_S = 0.25
"""Short enough that a call can still try a second Sentinel when the first is silent."""


class _Sentinels(Sentinel):
    async def discover_master(self, service_name: str) -> tuple[str, int]:
        """Overridden so that the error says what each Sentinel answered."""
        causes = []
        sentinel: Any
        for sentinel in list(self.sentinels):
            try:
                state = (await sentinel.sentinel_masters()).get(service_name)
            except RedisError as error:
                cause = str(error)
            else:
                if state and self.check_master_state(state, service_name):
                    self.sentinels.remove(sentinel)
                    self.sentinels.insert(0, sentinel)
                    return state["ip"], state["port"]
                cause = "its primary is down" if state else "it knows no such name"
            causes.append("{host}:{port}: ".format(**sentinel.get_connection_kwargs()) + cause)
        raise MasterNotFoundError(
            f"no Sentinel knows a live primary named {service_name} ({'; '.join(causes)})"
        )


class _BlockingSentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    async def aclose(self) -> None:
        await super().aclose()
        for sentinel in self.sentinel_manager.sentinels:
            await sentinel.aclose()


def open_pool(url: str, **defaults: Any) -> BlockingConnectionPool:
    """The URL's options win over `defaults`."""
    sentinels, url = split_sentinels(url)
    options: dict[str, Any] = {**defaults, **parse_url(for_driver(url)), "protocol": 2}
    if sentinels is None:
        return BlockingConnectionPool(**options)
    del options["host"]
    tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
    tls["ssl"] = options["ssl"] = bool(options.pop("connection_class", None))
    sentinel_options = {
        "username": sentinels.username,
        "password": sentinels.password,
        "socket_timeout": _SENTINEL_TIMEOUT_S,
        "socket_connect_timeout": _SENTINEL_TIMEOUT_S,
        "retry": Retry(NoBackoff(), 0),
        "protocol": 2,
    }
    manager = _Sentinels(sentinels.addresses, sentinel_kwargs=sentinel_options | tls)
    return _BlockingSentinelPool(sentinels.name, manager, **options)  # type: ignore[no-untyped-call]
