"""The two clients. They differ only in how they wait."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from itertools import count
from typing import Any, Generic, Self, cast

import httpx

from pyramid_client._calls import Answer, Call, unreachable
from pyramid_client._operations import Owner
from pyramid_client.async_socket import AsyncSocket
from pyramid_client.client.feeds import AsyncFeed, Feed
from pyramid_client.errors import PyramidError
from pyramid_client.models import Event, Item, Page
from pyramid_client.resources import (
    clubs,
    events,
    friends,
    games,
    leaderboards,
    pictures,
    players,
    profiles,
    races,
)
from pyramid_client.retries import Retries, wait_or_raise
from pyramid_client.sync_socket import Socket

_BASE_PATH = "/api/v1"
_LOCAL_URL = "http://127.0.0.1:8000"


def _is_url(text: str) -> bool:
    try:
        return text.startswith(("http://", "https://")) and bool(httpx.URL(text).host)
    except httpx.InvalidURL:
        return False


class _Base(Generic[Owner]):
    def __init__(
        self,
        url: str = _LOCAL_URL,
        token: str | None = None,
        *,
        timeout_s: float = 30.0,
        retries: Retries = Retries(),  # noqa: B008 - It is frozen.
        **httpx_options: Any,
    ) -> None:
        """`timeout_s` holds for each try. Further keywords go to httpx's client."""
        self.url = url.strip().rstrip("/").removesuffix(_BASE_PATH)
        if not _is_url(self.url):
            raise ValueError(f"{url!r} is not a service's URL, such as {_LOCAL_URL}")
        self.token = token
        self._retries = retries
        self._open({"base_url": self.url + _BASE_PATH, "timeout": timeout_s, **httpx_options})
        owner = cast(Owner, self)
        self.players = players.Players(owner)
        self.me = players.Me(owner)
        self.tokens = players.Tokens(owner)
        self.games = games.Games(owner)
        self.deals = games.Deals(owner)
        self.races = races.Races(owner)
        self.leaderboards = leaderboards.Leaderboards(owner)
        self.listed_races = races.ListedRaces(owner)
        self.series = races.RaceSeries(owner)
        self.events = events.Events(owner)
        self.friends = friends.Friends(owner)
        self.bots = friends.Bots(owner)
        self.blocks = friends.Blocks(owner)
        self.clubs = clubs.Clubs(owner)
        self.club_members = clubs.ClubMembers(owner)
        self.club_bars = clubs.ClubBars(owner)
        self.club_races = clubs.ClubRaces(owner)
        self.profiles = profiles.Profiles(owner)
        self.reports = profiles.Reports(owner)
        self.pictures = pictures.Pictures(owner)

    def _open(self, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def _async_socket(self, timeout_s: float, options: dict[str, Any]) -> AsyncSocket:
        url = f"ws{self.url.removeprefix('http')}{_BASE_PATH}/ws"
        token = self.token.strip() if self.token else None
        return AsyncSocket(url, token, timeout_s=timeout_s, retries=self._retries, **options)

    def _wait_s(self, call: Call[Any], error: Exception, failures: int) -> float | None:
        """The pause before resending, or None if an earlier try turns out to have worked."""
        if failures > 1 and call.done_if and isinstance(error, call.done_if):
            return None
        failure = unreachable(error) if isinstance(error, httpx.RequestError) else error
        if not call.may_resend_after(error):
            raise failure
        return wait_or_raise(self._retries, cast(PyramidError, failure), failures)


class Client(_Base["Client"]):
    """The API, for ordinary code. One client can be shared by threads."""

    def _open(self, options: dict[str, Any]) -> None:
        self._http = httpx.Client(**options)

    def socket(self, *, timeout_s: float = 60.0, **websockets_options: Any) -> Socket:
        """`with client.socket() as socket:`. A call waits `timeout_s`, through reconnections."""
        return Socket(self._async_socket(timeout_s, websockets_options))

    def feed(self, after: Event | str | int | None = None, **socket_options: Any) -> Feed:
        """`with client.feed() as feed:`, then `for event in feed:`. It has a socket of its own.

        It gives the events since `after`, or else your open invitations and all that comes next.
        """
        return Feed(self.socket(**socket_options), after, self.events.invitations)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call[Answer]) -> Answer | None:
        failures = count(1)
        while True:
            try:
                response = self._http.send(call.request(self._http, self.token))
                answer = call.read(response)
            except (PyramidError, httpx.RequestError) as error:
                if (wait_s := self._wait_s(call, error, next(failures))) is None:
                    return self._confirm(call, error)
            else:
                return self._send(rest) if (rest := call.rest(response)) else answer
            time.sleep(wait_s)

    def _confirm(self, call: Call[Answer], refusal: Exception) -> Answer | None:
        return call.proof.confirmed(self._send(call.proof.call), refusal) if call.proof else None

    def _walk(self, call: Call[Page[Item]]) -> Iterator[Item]:
        while page := self._send(call):
            yield from page.items
            if page.next is None:
                return
            call = call.at(page.next)


class AsyncClient(_Base["AsyncClient"]):
    """The API, for asyncio. It has the same methods as `Client`, to be awaited."""

    def _open(self, options: dict[str, Any]) -> None:
        self._http = httpx.AsyncClient(**options)

    def socket(self, *, timeout_s: float = 60.0, **websockets_options: Any) -> AsyncSocket:
        """`async with client.socket() as socket:`. See `Client.socket`."""
        return self._async_socket(timeout_s, websockets_options)

    def feed(self, after: Event | str | int | None = None, **socket_options: Any) -> AsyncFeed:
        """`async with client.feed() as feed:`. See `Client.feed`."""
        return AsyncFeed(self.socket(**socket_options), after, self.events.invitations)

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, call: Call[Answer]) -> Answer | None:
        failures = count(1)
        while True:
            try:
                response = await self._http.send(call.request(self._http, self.token))
                answer = call.read(response)
            except (PyramidError, httpx.RequestError) as error:
                if (wait_s := self._wait_s(call, error, next(failures))) is None:
                    return await self._confirm(call, error)
            else:
                return await self._send(rest) if (rest := call.rest(response)) else answer
            await asyncio.sleep(wait_s)

    async def _confirm(self, call: Call[Answer], refusal: Exception) -> Answer | None:
        if not call.proof:
            return None
        return call.proof.confirmed(await self._send(call.proof.call), refusal)

    async def _walk(self, call: Call[Page[Item]]) -> AsyncIterator[Item]:
        while page := await self._send(call):
            for item in page.items:
                yield item
            if page.next is None:
                return
            call = call.at(page.next)
