"""The sync and the async client. They differ only in how they do I/O."""

import asyncio
import inspect
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from itertools import count
from typing import Any, Generic, Self, cast

import httpx

from pyramid_client._calls import Call, Result, unreachable_error
from pyramid_client._model_bases import Item, Page
from pyramid_client._operations import Sender
from pyramid_client.async_socket import AsyncSocket
from pyramid_client.client.device_flow import AppCode, DeviceFlow, authorization_call
from pyramid_client.client.feeds import AsyncFeed, Feed
from pyramid_client.errors import NotApprovedError, PyramidError
from pyramid_client.models import Event, Player
from pyramid_client.resources import (
    admin,
    clubs,
    events,
    friends,
    games,
    leaderboards,
    pictures,
    players,
    profiles,
    races,
    sign_in,
    skill,
)
from pyramid_client.retries import Retries, delay_or_raise
from pyramid_client.sync_socket import Socket

_BASE_PATH = "/api/v1"
_LOCAL_URL = "http://127.0.0.1:8000"


def _is_url(text: str) -> bool:
    try:
        return text.startswith(("http://", "https://")) and bool(httpx.URL(text).host)
    except httpx.InvalidURL:
        return False


class _BaseClient(Generic[Sender]):
    def __init__(
        self,
        url: str = _LOCAL_URL,
        token: str | None = None,
        *,
        timeout_s: float = 30.0,
        retries: Retries = Retries(),  # noqa: B008 - It is frozen.
        **httpx_options: Any,
    ) -> None:
        """`timeout_s` applies to each attempt. Further keywords go to httpx's client."""
        self.url = url.strip().rstrip("/").removesuffix(_BASE_PATH)
        if not _is_url(self.url):
            raise ValueError(f"{url!r} is not a service's URL, such as {_LOCAL_URL}")
        self.token = token
        self._retries = retries
        self._create_http_client(
            {"base_url": self.url + _BASE_PATH, "timeout": timeout_s, **httpx_options}
        )
        sender = cast(Sender, self)
        self.players = players.Players(sender)
        self.me = players.Me(sender)
        self.tokens = players.Tokens(sender)
        self.app_requests = sign_in.AppRequests(sender)
        self.passkeys = sign_in.Passkeys(sender)
        self.games = games.Games(sender)
        self.deals = games.Deals(sender)
        self.races = races.Races(sender)
        self.leaderboards = leaderboards.Leaderboards(sender)
        self.skill = skill.Skill(sender)
        self.listed_races = races.ListedRaces(sender)
        self.series = races.RaceSeries(sender)
        self.events = events.Events(sender)
        self.friends = friends.Friends(sender)
        self.bots = friends.Bots(sender)
        self.blocks = friends.Blocks(sender)
        self.clubs = clubs.Clubs(sender)
        self.club_members = clubs.ClubMembers(sender)
        self.club_bars = clubs.ClubBars(sender)
        self.club_races = clubs.ClubRaces(sender)
        self.profiles = profiles.Profiles(sender)
        self.reports = profiles.Reports(sender)
        self.pictures = pictures.Pictures(sender)
        self.admin = admin.Admin(sender)

    def _create_http_client(self, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def _async_socket(self, timeout_s: float, options: dict[str, Any]) -> AsyncSocket:
        url = f"ws{self.url.removeprefix('http')}{_BASE_PATH}/ws"
        token = self.token.strip() if self.token else None
        return AsyncSocket(url, token, timeout_s=timeout_s, retries=self._retries, **options)

    def _retry_delay_s(self, call: Call[Any], error: Exception, failures: int) -> float | None:
        """The delay before a resend, or None if the error shows that an earlier attempt worked."""
        if failures > 1 and call.already_done and isinstance(error, call.already_done):
            return None
        failure = unreachable_error(error) if isinstance(error, httpx.RequestError) else error
        return delay_or_raise(self._retries, cast(PyramidError, failure), failures)


class Client(_BaseClient["Client"]):
    """The blocking client. Threads can share it."""

    def _create_http_client(self, options: dict[str, Any]) -> None:
        self._http = httpx.Client(**options)

    def connect(
        self,
        app_name: str,
        on_code: Callable[[AppCode], object],
        *,
        scope: str = "read",
        cancel: threading.Event | None = None,
    ) -> Player:
        """Asks a player to approve your app, waits for that, and sets `token` to act as them.

        `on_code` shows them the link or the code. `scope` is `read` or `play`. A denial, the
        code's expiry, or setting `cancel` raises `NotApprovedError`.
        """
        issued = self._send(authorization_call(self.url, app_name, scope))
        assert issued
        flow = DeviceFlow(self.url, app_name, issued)
        on_code(flow.code)
        while not (cancel and cancel.is_set()):
            with flow.polling():
                response = self._http.send(flow.poll.request(self._http, None))
                self.token = flow.poll.parse(response).access_token
                break
            (cancel.wait if cancel else time.sleep)(flow.delay_s)
        else:
            raise NotApprovedError("cancelled", "The app has stopped waiting for the player.")
        return self.me.get()

    def socket(self, *, timeout_s: float = 60.0, **websockets_options: Any) -> Socket:
        """`with client.socket() as socket:`. A call waits `timeout_s`, through reconnections."""
        return Socket(self._async_socket(timeout_s, websockets_options))

    def feed(self, after: Event | str | int | None = None, **socket_options: Any) -> Feed:
        """`with client.feed() as feed:`, then `for event in feed:`. Opens its own socket.

        The feed yields the events since `after`, or else your open invitations and all new events.
        """
        return Feed(self.socket(**socket_options), after, self.events.invitations)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call[Result]) -> Result | None:
        failures = count(1)
        while True:
            try:
                response = self._http.send(call.request(self._http, self.token))
                result = call.parse(response)
            except (PyramidError, httpx.RequestError) as error:
                if (delay_s := self._retry_delay_s(call, error, next(failures))) is None:
                    return self._read_back(call, error)
            else:
                return self._send(next_part) if (next_part := call.next_part(response)) else result
            time.sleep(delay_s)

    def _read_back(self, call: Call[Result], error: Exception) -> Result | None:
        return (
            call.read_back.result_or_raise(self._send(call.read_back.call), error)
            if call.read_back
            else None
        )

    def _paginate(self, call: Call[Page[Item]]) -> Iterator[Item]:
        while page := self._send(call):
            yield from page.items
            if page.next is None:
                return
            call = call.with_cursor(page.next)


class AsyncClient(_BaseClient["AsyncClient"]):
    """The client for asyncio. It has the same methods as `Client`, to be awaited."""

    def _create_http_client(self, options: dict[str, Any]) -> None:
        self._http = httpx.AsyncClient(**options)

    async def connect(
        self, app_name: str, on_code: Callable[[AppCode], object], *, scope: str = "read"
    ) -> Player:
        """See `Client.connect`. `on_code` may be async. To stop waiting, cancel the task."""
        issued = await self._send(authorization_call(self.url, app_name, scope))
        assert issued
        flow = DeviceFlow(self.url, app_name, issued)
        if inspect.isawaitable(shown := on_code(flow.code)):
            await shown
        while True:
            with flow.polling():
                response = await self._http.send(flow.poll.request(self._http, None))
                self.token = flow.poll.parse(response).access_token
                break
            await asyncio.sleep(flow.delay_s)
        return await self.me.get()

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

    async def _send(self, call: Call[Result]) -> Result | None:
        failures = count(1)
        while True:
            try:
                response = await self._http.send(call.request(self._http, self.token))
                result = call.parse(response)
            except (PyramidError, httpx.RequestError) as error:
                if (delay_s := self._retry_delay_s(call, error, next(failures))) is None:
                    return await self._read_back(call, error)
            else:
                return (
                    await self._send(next_part)
                    if (next_part := call.next_part(response))
                    else result
                )
            await asyncio.sleep(delay_s)

    async def _read_back(self, call: Call[Result], error: Exception) -> Result | None:
        if not call.read_back:
            return None
        return call.read_back.result_or_raise(await self._send(call.read_back.call), error)

    async def _paginate(self, call: Call[Page[Item]]) -> AsyncIterator[Item]:
        while page := await self._send(call):
            for item in page.items:
                yield item
            if page.next is None:
                return
            call = call.with_cursor(page.next)
