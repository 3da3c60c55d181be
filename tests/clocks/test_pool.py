import asyncio
import time

import pytest
from sqlalchemy import text

from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.wire.errors import UnavailableError


def test_connections_are_kept_when_the_clock_steps_back_after_one_was_lost(
    database_url, monkeypatch
):
    async def backends():
        async with Database(database_url, 2, deadline_s=30) as database:
            with pytest.raises(UnavailableError):
                await database.value(text("SELECT pg_terminate_backend(pg_backend_pid())"))
            true_time = time.time
            monkeypatch.setattr(time, "time", lambda: true_time() - 3600)
            return {await database.value(text("SELECT pg_backend_pid()")) for _ in range(5)}

    assert len(asyncio.run(backends())) == 1
