"""A small client that comes from a loopback address of its own. That needs Linux."""

import asyncio
import json
from contextlib import asynccontextmanager
from time import monotonic

import httptools
from websockets.asyncio.client import connect

HOST = "127.0.0.1"


class Visitor:
    def __init__(self, port, address, note, token=None):
        """`note` is given each answer's status, and the time at which it was due."""
        self.port, self.address, self.note, self.token = port, address, note, token
        self._idle = []

    async def guest(self):
        token = (await self.call("POST", "/players"))["token"]
        return Visitor(self.port, self.address, self.note, token)

    def open(self):
        return asyncio.open_connection(HOST, self.port, local_addr=(self.address, 0))

    async def call(self, method, path, due=None, read=True, **form):
        """The answer's JSON, whatever its status. Calls made together get a connection each."""
        due, body = due or monotonic(), json.dumps(form).encode() if form else b""
        signed = f"Authorization: Bearer {self.token}\r\n" if self.token else ""
        head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: {HOST}\r\n{signed}"
        reader, writer = self._idle.pop() if self._idle else await self.open()
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        status, text = await read_answer(reader)
        self._idle.append((reader, writer))
        self.note(status, due)
        return json.loads(text) if read and text else None

    @asynccontextmanager
    async def socket(self):
        """Gives a function that sends a message and answers its reply. Pushes are passed over."""

        async def listen():
            try:
                async for text in socket:
                    if '"reply_to"' in text or '"type":"error"' in text:
                        replies.put_nowait(json.loads(text))
            finally:
                replies.put_nowait(None)

        async def ask(kind, due=None, **fields):
            due = due or monotonic()
            await socket.send(json.dumps({"type": kind, "id": 1, **fields}))
            if (reply := await replies.get()) is None:
                raise ConnectionError("The socket has closed")
            self.note(reply["error"]["status"] if "error" in reply else 200, due)
            return reply

        replies = asyncio.Queue()
        url, source = f"ws://{HOST}:{self.port}/api/v1/ws", (self.address, 0)
        options = {"proxy": None, "compression": None, "open_timeout": 60, "close_timeout": 1}
        async with connect(url, local_addr=source, **options) as socket:
            listener = asyncio.create_task(listen())
            ask.transport = socket.transport
            try:
                await ask("hello", token=self.token)
                yield ask
            finally:
                listener.cancel()
                await asyncio.gather(listener, return_exceptions=True)


class _Answer:
    def __init__(self):
        self.parts, self.whole = [], False

    def on_body(self, part):
        self.parts.append(part)

    def on_message_complete(self):
        self.whole = True


async def read_answer(reader):
    answer = _Answer()
    parser = httptools.HttpResponseParser(answer)
    while not answer.whole:
        if not (data := await reader.read(2**16)):
            raise ConnectionError("The connection has closed")
        parser.feed_data(data)
    return parser.get_status_code(), b"".join(answer.parts)
