"""What one release stores, every later one has to read."""

import asyncio
from hashlib import sha256

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from pyramid_solitaire.games import packing
from pyramid_solitaire.infra.postgres.migrations import NewerSchemaError, migrate, migrating
from pyramid_solitaire.infra.postgres.schema import metadata
from pyramid_solitaire.leaderboards.board import board_id
from pyramid_solitaire.rules import CARDS, DRAW, RECYCLE, REMOVALS, UNDO
from tests.support.stores import sql


def test_the_migrations_build_the_tables_that_the_code_uses(database_url):
    async def differences():
        async with migrating(database_url) as connection:
            return await connection.run_sync(
                lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
            )

    assert asyncio.run(differences()) == []


def test_a_later_releases_database_is_left_alone(database_url):
    sql(database_url, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NewerSchemaError, match="schema 9999"):
        migrate(database_url)


def test_the_codes_of_cards_and_moves_never_change():
    assert packing.unpack_deck(bytes([0, 1, 4, 51])) == ("AC", "AD", "2C", "KS")
    assert packing.unpack_deck(packing.pack_deck(CARDS)) == CARDS
    assert packing.pack_entry("2C+JC", 2**32 + 5) == bytes([3, 1, 0, 0, 0, 5])
    log = b"".join(bytes([code, 0, 0, 0, 0, code]) for code in range(103))
    moves = [move for move, _ in packing.unpack_log(log)]
    assert set(moves) == {DRAW, RECYCLE, UNDO, *REMOVALS}
    assert sha256(" ".join(moves).encode()).hexdigest()[:16] == "08c8b674b959d1ea"
    assert b"".join(packing.pack_entry(*entry) for entry in packing.unpack_log(log)) == log


def test_the_ids_of_boards_never_change():
    assert board_id("3", "fastest") == -9086546693015901600
    assert board_id("unlimited", "deal", "café") == -7889861340306375880
