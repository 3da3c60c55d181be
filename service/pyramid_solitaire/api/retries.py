"""The `Idempotency-Key` header, which every create takes."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from litestar import MediaType, Request, Response

from pyramid_solitaire import wire
from pyramid_solitaire.api.connections import services_of
from pyramid_solitaire.api.guards import bearer_token
from pyramid_solitaire.api.route import Route
from pyramid_solitaire.players.idempotency import Answer, KeyedRequest
from pyramid_solitaire.wire.errors import InvalidRequestError

HEADER = "Idempotency-Key"
REPLAYED_HEADER = "Idempotent-Replayed"
MAX_KEY_LENGTH = 255
MIN_ANONYMOUS_KEY_LENGTH = 16
"""Without a token, the key is all that keeps one caller's answer from another."""

_KEY = re.compile(rf"[ -~]{{1,{MAX_KEY_LENGTH}}}")


async def create_once(
    request: Request[Any, Any, Any],
    route: Route,
    given: dict[str, object],
    create: Callable[[], Awaitable[Any]],
) -> Response[bytes]:
    """`given` is the request's parsed input, so that a retry need not repeat it byte for byte."""
    player_id = request.user.id if request.user else None
    key = _parse_key(request.headers[HEADER], anonymous=not player_id)
    # A short key could be guessed from a stolen database, so a secret is sealed with the token too.
    token = bearer_token(request) if player_id and route.answers_with_secret else None
    content = msgspec.json.encode([route.operation_id, given, token])

    async def answer() -> Answer:
        made, status = await create(), route.status_code
        if isinstance(made, Response):
            made, status = made.content, made.status_code or status
        new_player_id = made.player.id if isinstance(made, wire.Registration) else None
        return Answer(status, msgspec.json.encode(made), new_player_id)

    keyed = KeyedRequest(player_id, f"{player_id or ''}\n{key}".encode(), content)
    status, body, _, is_replay = await services_of(request).idempotency_keys.once(keyed, answer)
    headers = {REPLAYED_HEADER: "true"} if is_replay else {}
    return Response(body, status_code=status, media_type=MediaType.JSON, headers=headers)


def _parse_key(header: str, *, anonymous: bool) -> str:
    key = header.strip().strip('"')  # The IETF's draft has it in quotes.
    if not _KEY.fullmatch(key):
        raise InvalidRequestError(f"give 1 to {MAX_KEY_LENGTH} ASCII characters", HEADER)
    if anonymous and len(key) < MIN_ANONYMOUS_KEY_LENGTH:
        raise InvalidRequestError(
            f"without a token, give at least {MIN_ANONYMOUS_KEY_LENGTH} random characters, "
            "such as a UUID",
            HEADER,
        )
    return key
