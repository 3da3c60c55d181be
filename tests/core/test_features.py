"""A feature declares what it needs of the core. This one is the tests' own: it keeps a diary."""

import pytest
from sqlalchemy import Column, DateTime, MetaData, Table, Text, delete, exists, insert, update

from pyramid_solitaire import bootstrap
from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.races.editing import RaceFinished
from pyramid_solitaire.store.deadlines import Deadline
from pyramid_solitaire.store.tables import players
from pyramid_solitaire.wiring import Feature, Handler, Services
from tests.support.guest import running_race
from tests.support.serve import wait_until
from tests.support.stage import staged

notes = Table(
    "notes",
    MetaData(),
    Column("player_id", Text),
    Column("note", Text),
    Column("due_at", DateTime(timezone=True)),
)


async def note_games(tx, events):
    rows = [{"player_id": e.entrant.id, "note": f"{e.outcome.cleared} cards"} for e in events]
    await tx.execute(insert(notes), rows)


async def note_races(tx, events):
    rated = [rating for event in events for rating in event.ratings]
    await tx.execute(insert(notes), [{"player_id": r.player_id, "note": "rated"} for r in rated])


async def erase_notes(tx, events):
    await tx.execute(delete(notes).where(notes.c.player_id.in_([e.entrant.id for e in events])))


def diary(services):
    async def remind(player_id):
        theirs = update(notes).where(notes.c.player_id == player_id)
        await services.database.execute(theirs.values(note="reminded", due_at=None))

    return Feature(
        handlers=[
            Handler(GameEnded, note_games),
            Handler(RaceFinished, note_races),
            Handler(PlayerErased, erase_notes),
        ],
        deadlines=[Deadline(notes.c.player_id, notes.c.due_at, remind)],
        keeps_player=exists().where(notes.c.player_id == players.c.id),
    )


@pytest.fixture
def stage(monkeypatch):
    with staged() as stage:
        stage.sql("CREATE TABLE notes (player_id text, note text, due_at timestamptz)")
        stage.workers.pop().stop()
        monkeypatch.setattr(bootstrap, "FEATURES", [*bootstrap.FEATURES, diary])
        stage.add_worker()
        yield stage


def notes_of(guest):
    rows = guest.stage.sql("SELECT note FROM notes WHERE player_id = $1", guest.id)
    return sorted(row["note"] for row in rows)


def test_it_hears_of_every_ending_once_however_the_game_ended(stage):
    guest, rival = stage.guests(2)
    guest.win(guest.deal(seed="1"))
    guest.resign(guest.deal(seed="2"))  # Unplayed, so it counts for nothing.
    guest.resign(guest.deal(kind="ranked"))
    guest.deal(kind="daily")
    stage.wait(hours=1)
    assert notes_of(guest) == ["0 cards", "0 cards", "28 cards"]

    race = running_race(guest, rival)
    guest.move(guest.race_game(race), "draw")
    rival.win(rival.race_game(race))
    assert notes_of(rival) == ["28 cards"]
    guest.race(race, "leave")
    assert notes_of(rival) == ["28 cards", "rated"]
    assert notes_of(guest) == ["0 cards", "0 cards", "0 cards", "28 cards", "rated"]


def test_if_its_handler_fails_the_game_has_not_ended_and_nothing_is_counted(stage):
    guest = stage.guest()
    game = guest.deal(kind="ranked")
    *most, last = stage.solution(game)
    game = guest.play(game, most)
    stage.sql("ALTER TABLE notes ADD CONSTRAINT never CHECK (false)")
    guest.move(game, last, "internal")
    assert guest.game(game) == game
    assert guest.stats()["won"] == guest.board(board="wins")["total"] == 0

    stage.sql("ALTER TABLE notes DROP CONSTRAINT never")
    assert guest.move(game, last)["status"] == "won"
    assert guest.stats()["won"] == guest.board(board="wins")["my_entry"]["value"] == 1


def test_its_deadlines_are_met_and_it_keeps_and_erases_players(stage):
    noted, unused = stage.guests(2)
    stage.sql("INSERT INTO notes VALUES ($1, 'remind me', $2)", noted.id, stage.clock())
    stage.wait(days=31)
    worker = stage.workers[0]
    worker.run(worker.services.eraser.sweep())
    wait_until(lambda: notes_of(noted) == ["reminded"])
    unused.get("/me", "unauthorized")

    noted.delete("/me")
    assert notes_of(noted) == []


def test_a_part_that_is_missing_or_given_twice_is_named():
    services = Services(None, None, None, worker_id="worker")
    services.add(Feature(parts={"notes": notes}))
    assert services[Table] is services.notes is notes
    with pytest.raises(LookupError, match="provides a Deadline"):
        services[Deadline]
    with pytest.raises(LookupError, match="a part called notes"):
        services.add(Feature(parts={"notes": None}))
