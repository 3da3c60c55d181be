"""Lets a browser whose storage was wiped get its token back, from a cookie.

The cookie is derived from the token, and is no token itself. The database holds the token sealed
with the cookie, so neither gives it away alone. The row goes when the token does.
"""

import hmac
from dataclasses import dataclass
from hashlib import shake_256

from sqlalchemy import LargeBinary, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import device_cookies, tokens
from pyramid_solitaire.players.tokens import digest_of

_KEEP = (
    insert(device_cookies)
    .from_select(
        ["token_id", "digest", "sealed"],
        select(
            tokens.c.id,
            bindparam("cookie_digest", type_=LargeBinary),
            bindparam("sealed_token", type_=LargeBinary),
        )
        .where(tokens.c.id == bindparam("owner"))
        .with_for_update(read=True, key_share=True),
    )
    .on_conflict_do_nothing()
)
_SEALED = select(device_cookies.c.sealed).where(*matches(device_cookies.c.digest))


@dataclass
class DeviceCookies:
    database: Database

    async def issue(self, token_id: str, token: str) -> str:
        """The cookie's value, which is the same each time."""
        secret = token.strip().encode()
        cookie = hmac.digest(secret, b"device cookie", "sha256").hex()
        sealed = _masked(secret, cookie)
        await self.database.execute(
            _KEEP, {"owner": token_id, "cookie_digest": digest_of(cookie), "sealed_token": sealed}
        )
        return cookie

    async def token_for(self, cookie: str) -> str | None:
        sealed = await self.database.value(_SEALED, digest=digest_of(cookie))
        return _masked(sealed, cookie).decode() if sealed else None


def _masked(secret: bytes, cookie: str) -> bytes:
    """Its own inverse. A cookie masks one token only, so the mask is never used twice."""
    mask = shake_256(cookie.strip().encode()).digest(len(secret))
    return bytes(a ^ b for a, b in zip(secret, mask, strict=True))
