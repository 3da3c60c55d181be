"""Overrides, for one session, the defaults set for the server, the database or the role."""

import asyncpg

_RESETS = """
    SET statement_timeout = 0;
    SET lock_timeout = 0;
    SET idle_in_transaction_session_timeout = 0;
    SET idle_session_timeout = 0;
    -- A transaction that has waited for a lock must see what its holder committed.
    SET default_transaction_isolation = 'read committed';
"""
_SINCE_POSTGRES_17 = "SET transaction_timeout = 0;"


def reset_statements(connection: "asyncpg.Connection[asyncpg.Record]") -> str:
    """SQL that turns off every timeout, and sets the isolation level."""
    return _RESETS + (_SINCE_POSTGRES_17 if connection.get_server_version().major >= 17 else "")
