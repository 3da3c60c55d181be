"""Statements that write many rows at once."""

import asyncio

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Text, text
from sqlalchemy.schema import CreateTable

from pyramid_solitaire.infra.postgres.clauses import by_column, insert_many, update_many
from pyramid_solitaire.infra.postgres.database import Database

notes = Table(
    "notes",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("words", Text),
    Column("log", LargeBinary),
)
INSERT = insert_many(notes, ("id", "words", "log"))
UPDATE = update_many(notes, ("words", "log"))
READ_SO_FAR = text("SELECT pg_stat_get_xact_tuples_returned(CAST('notes_pkey' AS regclass))")


def on_notes(url, use):
    async def run():
        async with Database(url, 2, deadline_s=60) as database, database.transaction() as tx:
            await tx.execute(CreateTable(notes))
            return await use(tx)

    return asyncio.run(run())


def test_each_row_gets_its_own_values(database_url):
    rows = [
        {"id": 1, "words": None, "log": b""},
        {"id": 2, "words": '{"NULL",\\}', "log": b"\0\xff"},
        {"id": 3, "words": "NULL", "log": None},
    ]
    changed = [rows[0] | {"id": 3}, rows[2] | {"id": 1}]

    async def use(tx):
        await tx.execute(INSERT, by_column(rows))
        await tx.execute(UPDATE, by_column(changed))
        return [row._asdict() for row in await tx.rows(notes.select().order_by(notes.c.id))]

    assert on_notes(database_url, use) == [changed[1], rows[1], changed[0]]


def test_an_update_that_was_planned_on_a_small_table_reads_only_its_own_rows_later(database_url):
    def blank(ids):
        return by_column([{"id": each, "words": "", "log": b""} for each in ids])

    async def use(tx):
        await tx.execute(INSERT, blank([0]))
        await tx.execute(text("ANALYZE notes"))
        await tx.execute(UPDATE, blank([0]))
        await tx.execute(INSERT, blank(range(1, 2000)))
        before = await tx.value(READ_SO_FAR)
        await tx.execute(UPDATE, blank([1998, 1999]))
        return await tx.value(READ_SO_FAR) - before

    assert 2 <= on_notes(database_url, use) <= 10
