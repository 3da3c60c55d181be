"""Approving an app that has asked, through the OAuth device flow, to act for you."""

from pyramid_solitaire import wire
from pyramid_solitaire.api.dependencies import Injected, Me
from pyramid_solitaire.api.limits import APP_CODES
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import get, links, post
from pyramid_solitaire.api.routes.paths import UserCode
from pyramid_solitaire.api.storage import TOKEN
from pyramid_solitaire.players.app_requests import AppRequests
from pyramid_solitaire.wire.errors import LimitReachedError, NotFoundError


@get(
    "/app-requests/{user_code:str}",
    scope="manage",
    rate=APP_CODES,
    refusals=[NotFoundError],
    links=links("approve_app deny_app", user_code="/user_code"),
    example=examples.APP_REQUEST,
)
async def get_app_request(
    user_code: UserCode, app_requests: Injected[AppRequests]
) -> wire.AppRequest:
    """See which app a code is from, and what it asks for."""
    return await app_requests.read(user_code)


@post(
    "/app-requests/{user_code:str}/approve",
    stores=TOKEN,
    status_code=200,
    rate=APP_CODES,
    refusals=[NotFoundError, LimitReachedError],
    example=examples.APP_REQUEST,
)
async def approve_app(
    me: Me, user_code: UserCode, app_requests: Injected[AppRequests]
) -> wire.AppRequest:
    """Let the app act for you.

    Its token joins your others when the app next polls. Revoke that token to disconnect the app.
    """
    return await app_requests.answer(me, user_code, approved=True)


@post(
    "/app-requests/{user_code:str}/deny",
    status_code=200,
    despite_ban=True,
    rate=APP_CODES,
    refusals=[NotFoundError],
    example=examples.APP_REQUEST,
)
async def deny_app(
    me: Me, user_code: UserCode, app_requests: Injected[AppRequests]
) -> wire.AppRequest:
    """Refuse the app."""
    return await app_requests.answer(me, user_code, approved=False)
