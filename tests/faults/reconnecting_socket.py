"""A socket that reconnects and watches again, as a real client's does."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.faults.history import key_of, outcome_of
from tests.faults.rest import is_problem
from tests.faults.world import PATIENCE_S, RETRY_S, DerailedError

CATCH_UP_S = 20
_GREETINGS = ("hello", "watch")
_FLOOD = 400
_LONG_ID = "x" * 15_000


class ReconnectingSocket:
    def __init__(self, world, token=None, *, spared=False, events_after=None):
        """The nemesis leaves a `spared` socket alone. With `events_after` it follows its events."""
        self._world, self._history = world, world.history
        self._token, self._spared = token, spared
        self._socket = None
        self._ready = asyncio.Event()
        self._ids = count()
        self._waiting = {}
        self._watches = {}
        if events_after is not None:
            self._watches["events"] = {"events": True, "after": events_after}
        self.events = []
        """Every one that came, with no check for a repeat."""
        self._latest = {}
        self._stalled = False

    async def __aenter__(self):
        self._keeper = asyncio.create_task(self._stay_connected())
        return self

    async def __aexit__(self, *_):
        self._keeper.cancel()
        await asyncio.wait([self._keeper])
        if not self._keeper.cancelled():
            self._keeper.result()

    @property
    def watching(self):
        return bool(self._watches)

    async def watch(self, **subject):
        key = "/".join(map(str, subject.values()))
        self._watches[key] = subject
        async for _ in self._world.attempts(f"watching {key}"):
            await self.connected()
            if await self._ask({"type": "watch", **subject}):
                return

    async def follow_to(self, truth):
        """Waits, asking nothing, for pushes to bring a state that will not change any more."""
        if (key := key_of(truth)) not in self._watches:
            return
        await self._catch_up(lambda: outcome_of(self._latest[key]) == outcome_of(truth))
        self._history.last_seen.append((key, outcome_of(self._latest[key])))
        await self._ask({"type": "unwatch", **self._watches.pop(key)})

    async def follow_events_to(self, last):
        await self._catch_up(lambda: self._watches["events"]["after"] >= last)

    async def _catch_up(self, has_arrived):
        clock = self._history.time_with_postgres
        deadline = clock() + CATCH_UP_S
        while not has_arrived() and clock() < deadline:
            await asyncio.sleep(0.05)
            if self._stalled or not self._ready.is_set():
                deadline = clock() + CATCH_UP_S

    async def moves(self, game_id, version, moves, cut_after_s=None):
        """Pipelines one attempt at each: a game, a problem, or None if the connection went."""
        await self.connected()
        socket, replies = self._socket, {}
        for made_on in enumerate(moves, version):
            self._history.send(game_id, *made_on)
            message = {
                "type": "move",
                "game_id": game_id,
                "version": made_on[0],
                "move": made_on[1],
            }
            replies[made_on] = await self._send(message)
        if cut_after_s is not None:
            await asyncio.sleep(cut_after_s)
            socket.transport.abort()
        answers = [await self._answer(reply) for reply in replies.values()]
        for made_on, answer in zip(replies, answers, strict=True):
            if answer and not is_problem(answer):
                self._history.acknowledge(game_id, *made_on)
        return answers

    @asynccontextmanager
    async def stalled(self):
        """Reads nothing, and asks for enough pongs to fill the megabytes that loopback buffers."""
        socket, ping = self._socket, json.dumps({"type": "ping", "id": _LONG_ID})

        async def flood():
            with suppress(WebSocketException):
                for _ in range(_FLOOD):
                    await socket.send(ping)

        self._stalled = True
        socket.transport.pause_reading()
        flooding = asyncio.create_task(flood())
        try:
            yield
        finally:
            socket.transport.resume_reading()
            await flooding
            self._stalled = False

    async def connected(self):
        async for _ in self._world.attempts("connecting", pause_s=0.02):
            if self._ready.is_set():
                return

    async def _stay_connected(self):
        while True:
            with suppress(OSError, WebSocketException):
                await self._converse()
            await asyncio.sleep(RETRY_S)

    async def _converse(self):
        url = self._world.cluster.serve.socket_url
        socket = self._socket = await connect(
            url, proxy=None, ping_interval=None, max_queue=None, close_timeout=0.5
        )
        self._history.counts["sockets opened"] += 1
        greeting, versions = asyncio.create_task(self._greet()), {}
        try:
            async for frame in socket:
                self._receive(json.loads(frame), versions)
        finally:
            greeting.cancel()
            self._ready.clear()
            self._world.sockets.pop(self, None)
            self._socket = None
            while self._waiting:
                self._waiting.popitem()[1][0].set_result(None)
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await socket.close()
            socket.transport.abort()

    async def _greet(self):
        watches = [{"type": "watch", **subject} for subject in self._watches.values()]
        for message in [{"type": "hello", "token": self._token}, *watches]:
            async for _ in self._world.attempts(message["type"]):
                if await self._ask(message):
                    break
        self._ready.set()
        if not self._spared:
            self._world.sockets[self] = None

    async def _ask(self, message):
        """Whether it got through."""
        answer = await self._answer(await self._send(message))
        if answer and is_problem(answer) and answer["code"] != "unavailable":
            raise DerailedError(f"{message['type']}: {answer}")
        return answer and not is_problem(answer)

    async def _send(self, message):
        reply = asyncio.get_running_loop().create_future()
        if self._socket is None or not (self._ready.is_set() or message["type"] in _GREETINGS):
            reply.set_result(None)
            return reply
        history, message_id = self._history, next(self._ids)
        if code := message.get("race_code"):
            self._waiting[message_id] = reply, history.floor_of_a_copy(code)
        else:
            self._waiting[message_id] = reply, history.newest.get(message.get("game_id"), 0)
        with suppress(WebSocketException):
            await self._socket.send(json.dumps({**message, "id": message_id}))
        return reply

    async def _answer(self, reply):
        socket, silence_s = self._socket, self._world.cluster.silence_s
        if silence_s and not (await asyncio.wait([reply], timeout=silence_s))[0]:
            socket.transport.abort()
        await asyncio.wait([reply], timeout=PATIENCE_S)
        if not reply.done():
            raise DerailedError("a message was never answered")
        return reply.result()

    def _receive(self, message, versions):
        reply, floor = self._waiting.pop(message.get("reply_to"), (None, 0))
        body = message.get(message["type"], message)
        snapshot = body.get("game") if message["type"] == "error" else body
        if message["type"] == "error":
            self._history.refused(body, floor)
        elif message["type"] == "event":
            self.events.append((int(body["id"]), body["type"], body["race_code"]))
            self._watches["events"]["after"] = int(body["id"])
        elif message["type"] == "tables":
            self._history.see_tables(body["race_code"], body["items"])
        elif "version" in body:
            self._history.see(body, floor)
            self._latest[key_of(body)] = body
        if snapshot and "version" in snapshot:
            self._history.see_in_order(snapshot, versions)
        if reply:
            reply.set_result(body)
