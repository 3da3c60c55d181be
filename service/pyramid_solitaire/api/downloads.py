"""Gathers the pages of a list into one table."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar
from urllib.parse import urlencode

from litestar import Request
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.api.calls import address_of, services_of
from pyramid_solitaire.api.forms import read_query
from pyramid_solitaire.api.limits import DOWNLOADS
from pyramid_solitaire.api.sheets import Sheet, sheet_of
from pyramid_solitaire.players.tokens import Caller

MOST_ROWS = 10_000
_AT_A_TIME = 200

SomeQuery = TypeVar("SomeQuery", bound=wire.PageQuery)


class Downloads:
    def __init__(self, request: Request[Caller | None, Any, Any]) -> None:
        self._request = request

    async def pages(
        self,
        read: Callable[[SomeQuery], Awaitable[wire.Leaderboard | wire.GamePage]],
        query: SomeQuery,
    ) -> Sheet:
        """From the query's cursor on. If there is more, a `Link` header leads to it."""
        await self._charge()
        page = await read(query := replace(query, limit=_AT_A_TIME))
        sheet = sheet_of(page)
        while page.next and len(sheet.rows) < MOST_ROWS:
            page = await read(replace(query, cursor=page.next))
            sheet.rows += sheet_of(page).rows
        if page.next:
            following = read_query(self._request.scope["query_string"]) | {"cursor": page.next}
            sheet.more["Link"] = f'<?{urlencode(following)}>; rel="next"'
        return sheet

    async def _charge(self) -> None:
        request = self._request
        limit = DOWNLOADS.by_player if request.user else DOWNLOADS.by_address
        spender = request.user.id if request.user else address_of(request)
        await services_of(request).limiter.check(limit, spender)
