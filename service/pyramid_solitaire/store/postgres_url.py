"""Reads a Postgres URL as a host hands it out."""

import re
from typing import Any

# Hosts put these in the URLs that they hand out. asyncpg has no use for them, and would pass them
# on to the server as settings, which it refuses.
_OTHER_DRIVERS_OPTIONS = re.compile(
    r"(channel_binding|connect_timeout|fallback_application_name|gssencmode|keepalives\w*"
    r"|load_balance_hosts|sslcompression|sslsni|tcp_user_timeout|pgbouncer|schema|supa)="
)


def connect_arguments(url: str) -> dict[str, Any]:
    """For `asyncpg.connect`."""
    address, _, query = url.replace("postgresql+asyncpg://", "postgresql://", 1).partition("?")
    kept = "&".join(part for part in query.split("&") if not _OTHER_DRIVERS_OPTIONS.match(part))
    return {"dsn": f"{address}?{kept}" if kept else address}
