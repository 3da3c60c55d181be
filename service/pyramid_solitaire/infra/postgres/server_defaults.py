"""Undoes, for one connection, what a host has set for the server, the database or the role."""

import asyncpg

_OURS = """
    SET statement_timeout = 0;
    SET lock_timeout = 0;
    SET idle_in_transaction_session_timeout = 0;
    SET idle_session_timeout = 0;
    -- Whoever has waited for a lock must see what its holder committed.
    SET default_transaction_isolation = 'read committed';
"""
_SINCE_POSTGRES_17 = "SET transaction_timeout = 0;"


def overrides(connection: "asyncpg.Connection[asyncpg.Record]") -> str:
    """Statements after which no time limit holds, but for those that the caller goes on to set."""
    return _OURS + (_SINCE_POSTGRES_17 if connection.get_server_version().major >= 17 else "")
