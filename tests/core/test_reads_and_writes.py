"""Reads and writes that share a statement."""

import asyncio

import pytest
from asyncpg import UniqueViolationError
from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Text, text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.schema import CreateTable

from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.reads import Query, Read
from pyramid_solitaire.infra.postgres.writes import deleting, inserting, updating, upserting

notes = Table(
    "notes",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("words", Text),
    Column("log", LargeBinary),
    Column("tags", ARRAY(Text)),
)
INSERT, UPDATE, UPSERT = inserting(notes), updating(notes), upserting(notes)
DELETE = deleting(notes, "id")
READ_SO_FAR = text("SELECT pg_stat_get_xact_tuples_returned(CAST('notes_pkey' AS regclass))")
WAITING = text("""
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
""")


def with_notes(url, use):
    async def run():
        async with Database(url, 4, deadline_s=60) as database:
            await database.execute(CreateTable(notes))
            return await use(database)

    return asyncio.run(run())


async def stored(queries):
    return [row._asdict() for row in await queries.rows(notes.select().order_by(notes.c.id))]


def note(id, words=""):
    return {"id": id, "words": words, "log": b"", "tags": []}


def test_each_row_gets_its_own_values(database_url):
    rows = [
        {"id": 1, "words": None, "log": b"", "tags": []},
        {"id": 2, "words": '{"NULL",\\} :é🂡', "log": b"\0\xff" * 99, "tags": ["NULL", '",']},
        {"id": 3, "words": "NULL", "log": None, "tags": None},
    ]
    changed = [rows[0] | {"id": 3}, rows[2] | {"id": 1}]

    async def use(database):
        await database.write(INSERT, rows)
        await database.write(UPDATE, changed)
        return await stored(database)

    assert with_notes(database_url, use) == [changed[1], rows[1], changed[0]]


def test_a_transaction_applies_its_writes_in_order_and_reads_them(database_url):
    async def use(database):
        async with database.transaction() as tx:
            await tx.write(INSERT, [note(1), note(2), note(3)])
            await tx.write(UPDATE, [note(1, "first"), note(2, "first")])
            await tx.write(UPDATE, [note(1, "second")])
            assert await stored(tx) == [note(1, "second"), note(2, "first"), note(3)]
            await tx.write(DELETE, [{"id": 2}, {"id": 3}])
            await tx.write(UPSERT, [note(3, "first")])
            await tx.write(UPSERT, [note(3, "second"), note(1, "third")])
        return await stored(database)

    assert with_notes(database_url, use) == [note(1, "third"), note(3, "second")]


def test_a_write_that_fails_at_the_commit_undoes_the_rest_and_announces_nothing(database_url):
    announced = []

    async def write_twice(database):
        async with database.transaction() as tx:
            await tx.execute(notes.insert(), note(1))
            await tx.write(INSERT, [note(1)])
            tx.after_commit(lambda: announced.append(1))

    async def use(database):
        with pytest.raises(UniqueViolationError):
            await write_twice(database)
        return await stored(database)

    assert with_notes(database_url, use) == announced == []


def test_reads_that_share_a_statement_take_their_locks_in_the_order_given(database_url):
    def locked(id):
        return Read(Query(f"SELECT id FROM notes WHERE id = {id} FOR UPDATE"), list)

    async def use(database):
        await database.write(INSERT, [note(1), note(2)])
        async with database.transaction() as holder:
            await holder.read(locked(2))
            both = asyncio.create_task(database.read(locked(2), locked(1)))
            while not await database.rows(WAITING):
                pass
            assert await holder.rows(text("SELECT 1 FROM notes WHERE id = 1 FOR UPDATE NOWAIT"))
        return await both

    assert with_notes(database_url, use) == ([(2,)], [(1,)])


@pytest.mark.parametrize("write", [UPDATE, DELETE])
def test_a_write_that_was_planned_on_a_small_table_reads_only_its_own_rows_later(
    database_url, write
):
    async def use(database):
        async with database.transaction() as tx:
            await tx.write(INSERT, [note(0)])
            await tx.execute(text("ANALYZE notes"))
            await tx.write(write, [note(0)])
            await tx.write(INSERT, [note(id) for id in range(1, 2000)])
            await stored(tx)
            before = await tx.value(READ_SO_FAR)
            await tx.write(write, [note(1998), note(1999)])
            await tx.execute(text("LOCK notes"))  # Naming the table sends the rows.
            return await tx.value(READ_SO_FAR) - before

    assert 2 <= with_notes(database_url, use) <= 10
