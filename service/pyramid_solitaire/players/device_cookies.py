"""Lets a browser whose storage was wiped recover its token from a cookie.

The cookie is an HMAC of the token, and cannot be used as a token. The database holds the token
encrypted with the cookie, so neither reveals the token alone. Revoking the token deletes the row.
"""

import hmac
from dataclasses import dataclass

from sqlalchemy import LargeBinary, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import device_cookies, tokens
from pyramid_solitaire.players.sealing import xor_with
from pyramid_solitaire.players.tokens import digest_of

_INSERT = (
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
_READ_SEALED = select(device_cookies.c.sealed).where(*matches(device_cookies.c.digest))


@dataclass
class DeviceCookies:
    database: Database

    async def issue(self, token_id: str, token: str) -> str:
        """Returns the cookie's value, which is always the same for one token."""
        secret = token.strip().encode()
        cookie = hmac.digest(secret, b"device cookie", "sha256").hex()
        sealed = xor_with(cookie.encode(), secret)
        await self.database.execute(
            _INSERT, {"owner": token_id, "cookie_digest": digest_of(cookie), "sealed_token": sealed}
        )
        return cookie

    async def token_for(self, cookie: str) -> str | None:
        sealed = await self.database.value(_READ_SEALED, digest=digest_of(cookie))
        return xor_with(cookie.strip().encode(), sealed).decode() if sealed else None
