"""Collects the pages of a list into one CSV download."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar
from urllib.parse import urlencode

from litestar import Request
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.api.connections import address_of, services_of
from pyramid_solitaire.api.forms import read_query
from pyramid_solitaire.api.limits import DOWNLOADS
from pyramid_solitaire.api.sheets import Sheet, sheet_of
from pyramid_solitaire.players.tokens import Caller

MAX_ROWS = 10_000
_PAGE_SIZE = 200

QueryT = TypeVar("QueryT", bound=wire.PageQuery)


class Downloads:
    def __init__(self, request: Request[Caller | None, Any, Any]) -> None:
        self._request = request

    async def pages(
        self,
        read: Callable[[QueryT], Awaitable[wire.Leaderboard | wire.GamePage | wire.SkillPage]],
        query: QueryT,
    ) -> Sheet:
        """Starts at the query's cursor. Beyond `MAX_ROWS`, a `Link` header points to the rest."""
        await self._charge()
        page = await read(query := replace(query, limit=_PAGE_SIZE))
        sheet = sheet_of(page)
        while page.next and len(sheet.rows) < MAX_ROWS:
            page = await read(replace(query, cursor=page.next))
            sheet.rows += sheet_of(page).rows
        if page.next:
            next_query = read_query(self._request.scope["query_string"]) | {"cursor": page.next}
            sheet.extra_headers["Link"] = f'<?{urlencode(next_query)}>; rel="next"'
        return sheet

    async def _charge(self) -> None:
        request = self._request
        limit = DOWNLOADS.by_player if request.user else DOWNLOADS.by_address
        key = request.user.id if request.user else address_of(request)
        await services_of(request).limiter.check(limit, key)
