"""Who may use the console. A grant starts as a single-use link, and becomes one device's token.

Grants have a table of their own, so nothing that makes a player's token can make an operator's.
"""

import re
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, delete, func, insert, select, update

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import OPERATOR_LINK_PREFIX, RandomIds
from pyramid_solitaire.infra.postgres.clauses import matches, unexpired
from pyramid_solitaire.infra.postgres.database import Database, Row
from pyramid_solitaire.infra.postgres.schema import operators
from pyramid_solitaire.players.tokens import digest_of, unknown_token
from pyramid_solitaire.wire.errors import NotFoundError

LINK_LIFETIME = timedelta(minutes=15)

_LINK_SECRET = re.compile(rf"{OPERATOR_LINK_PREFIX}[a-z0-9]+")
_is_open_link = operators.c.digest.is_(None) & unexpired(operators.c.link_expires_at, LINK_LIFETIME)
_is_valid = operators.c.digest.is_not(None) | _is_open_link
_INSERT = insert(operators).returning(operators)
_USE_LINK = (
    update(operators)
    .where(operators.c.link_digest == bindparam("link"), _is_open_link)
    .returning(operators)
)
_BY_TOKEN = select(operators).where(*matches(operators.c.digest))
_VALID = select(operators).where(_is_valid).order_by(operators.c.created_at, operators.c.id)
_DROP_EXPIRED = delete(operators).where(~_is_valid)
_who = bindparam("who", type_=operators.c.name.type)
_REVOKE = (
    delete(operators)
    .where((operators.c.id == _who) | (func.lower(operators.c.name) == func.lower(_who)))
    .returning(operators)
)


@dataclass
class OperatorAccess:
    database: Database
    ids: RandomIds
    clock: Clock

    async def grant(self, name: str) -> tuple[wire.OperatorGrant, str]:
        """Returns the grant and its link's secret. No route calls this."""
        link, now = self.ids.operator_link(), self.clock()
        await self.database.execute(_DROP_EXPIRED, {"now": now})
        [row] = await self.database.rows(
            _INSERT,
            id=self.ids.id(),
            name=name,
            created_at=now,
            link_digest=digest_of(link),
            link_expires_at=now + LINK_LIFETIME,
        )
        return _view(row), link

    async def use_link(self, typed: str) -> wire.OperatorSignIn:
        """Takes the secret, or any text with its link."""
        secret, token, now = _LINK_SECRET.search(typed), self.ids.operator_token(), self.clock()
        row = secret and await self.database.row(
            _USE_LINK, link=digest_of(secret[0]), now=now, digest=digest_of(token), signed_in_at=now
        )
        if not row:
            raise NotFoundError("This link has been used, has expired or was revoked")
        return wire.OperatorSignIn(_view(row), token)

    async def identify(self, token: str) -> wire.OperatorGrant:
        if not (row := await self.database.row(_BY_TOKEN, digest=digest_of(token))):
            raise unknown_token()
        return _view(row)

    async def grants(self) -> list[wire.OperatorGrant]:
        return [_view(row) for row in await self.database.rows(_VALID, now=self.clock())]

    async def revoke(self, who: str) -> list[wire.OperatorGrant]:
        """Takes one grant's id, or a name for all of that operator's grants."""
        if not (rows := await self.database.rows(_REVOKE, who=who)):
            raise NotFoundError("There is no operator with this name or id")
        return [_view(row) for row in rows]


def _view(row: Row) -> wire.OperatorGrant:
    signed_in_at = wire.timestamp_or_none(row.signed_in_at)
    return wire.OperatorGrant(row.id, row.name, wire.timestamp(row.created_at), signed_in_at)
