"""A REST client that resends until it is answered, and reports all that it hears."""

import asyncio
import ssl
from contextlib import suppress

import httpx

from tests.faults.history import Broken
from tests.faults.world import PATIENCE_S, DerailedError

_UNUSED_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Or each client loads the certificates.
_OPENING = ("rematch", "next")
"""These answer another race than the one that they name."""


class Rest:
    def __init__(self, world, token=None):
        self._world, self._history, self.token = world, world.history, token
        self._http = httpx.AsyncClient(
            base_url=f"{world.cluster.serve.url}/api/v1",
            timeout=PATIENCE_S,
            trust_env=False,
            verify=_UNUSED_TLS,
        )

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._http.aclose()

    async def get(self, path, /, **query):
        return await self._insist("GET", path, (), params=query)

    async def post(self, path, refusals=(), /, **form):
        """The answer, or None after a refusal whose code is among `refusals`."""
        return await self._insist("POST", path, refusals, json=form)

    async def delete(self, path):
        await self._insist("DELETE", path, ())

    async def move(self, game_id, version, move, cut_after_s=None):
        """One attempt: a game, a problem, or None if the connection went."""
        self._history.send(game_id, version, move)
        form = {"move": move, "version": version}
        with suppress(TimeoutError):
            async with asyncio.timeout(cut_after_s):
                answer = await self.once("POST", f"/games/{game_id}/moves", json=form)
            if answer and not is_problem(answer):
                self._history.acknowledge(game_id, version, move)
            return answer
        return None

    async def once(self, method, path, **options):
        history, parts = self._history, path.split("/")
        floor = history.newest.get(parts[2], 0) if parts[2:] and parts[-1] not in _OPENING else 0
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            response = await self._http.request(method, path, headers=headers, **options)
        except httpx.TimeoutException:
            raise DerailedError(f"{method} {path} was never answered") from None
        except httpx.TransportError:
            return None
        if response.status_code == 503 and "Retry-After" not in response.headers:
            history.violate(Broken.ANSWER, f"{method} {path}: a 503 without Retry-After")
        answer = response.json() if response.content else {"done": True}
        if response.is_error:
            history.refused(answer, floor)
        elif "version" in answer:
            history.see(answer, floor)
        return answer

    async def _insist(self, method, path, refusals, **options):
        async for _ in self._world.attempts(f"{method} {path}"):
            answer = await self.once(method, path, **options)
            if answer and not is_problem(answer):
                return answer
            if answer and answer["code"] in refusals:
                break
            if answer and answer["code"] != "unavailable":
                raise DerailedError(f"{method} {path}: {answer}")
        return None


def is_problem(answer):
    return "detail" in answer
