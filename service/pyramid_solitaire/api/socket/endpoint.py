"""The route that opens a socket."""

from typing import Any

import structlog
from litestar import Request, route
from litestar.status_codes import HTTP_101_SWITCHING_PROTOCOLS

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.connections import address_of, origin_of, services_of
from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.socket.connection import RefusedSocket, Socket
from pyramid_solitaire.infra.server.channel import UPGRADE
from pyramid_solitaire.wire.errors import RateLimitedError, UpgradeRequiredError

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


@route("/ws", http_method=["GET", "HEAD"], status_code=HTTP_101_SWITCHING_PROTOCOLS)
async def open_socket(request: Request[Any, Any, Any]) -> None:
    services, address, state = services_of(request), address_of(request), request.app.state
    upgrade: Any = (request.scope.get("extensions") or {}).get(UPGRADE)
    if upgrade is None:
        if not state.get("warned_of_no_upgrade"):  # Clients retry every few seconds.
            state.warned_of_no_upgrade = True
            log.warning(
                "a request for the WebSocket came without its Upgrade header",
                cause="usually a proxy drops the header; nothing is pushed to players behind it",
                fix=_FIX,
            )
        raise UpgradeRequiredError(_CAUSE)
    try:
        await services.limiter.check(limits.NEW_SOCKETS, address)
        services.limiter.check_capacity(limits.SOCKETS_PER_ADDRESS, address)
    except RateLimitedError as error:
        upgrade(RefusedSocket(problem_for(error, state.sub_path)))
    else:
        upgrade(Socket(services, address, origin_of(request), state.sub_path, state.choices))
