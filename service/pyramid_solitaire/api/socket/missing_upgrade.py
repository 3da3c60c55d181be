"""Explains a plain HTTP request for the socket's path, as sent by a misconfigured proxy."""

import structlog
from litestar import route
from litestar.datastructures import State

from pyramid_solitaire.wire.errors import UpgradeRequiredError

log = structlog.get_logger()

_CAUSE = (
    "This path is a WebSocket, but the request came without `Upgrade: websocket`. "
    "Usually a proxy has dropped that header"
)
_FIX = (
    "have the proxy pass on Upgrade and Connection over HTTP/1.1. In nginx: "
    "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; "
    "proxy_set_header Connection upgrade;"
)


@route("/ws", http_method=["GET", "HEAD"])
async def refuse_plain_request(state: State) -> None:
    if not state.get("warned_of_no_upgrade"):  # Clients retry every few seconds.
        state.warned_of_no_upgrade = True
        log.warning(
            "a request for the WebSocket came without its Upgrade header",
            cause="usually a proxy that drops the header; nothing is pushed to players behind it",
            fix=_FIX,
        )
    raise UpgradeRequiredError(_CAUSE)
