"""Works out every game again from its deck and its log, with only the rules."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from pyramid_solitaire.computer.field import play_field
from pyramid_solitaire.games.packing import unpack_deck, unpack_log
from pyramid_solitaire.rules import UNDO, IllegalMoveError, Passes, Position, shuffle
from tests.faults.history import Broken, Violation, piles_of, table_of
from tests.oracle.facts import Facts, Game, Player, Race, grouped


@dataclass(frozen=True, kw_only=True)
class Replayed(Game):
    race_code: str | None
    log: tuple[str, ...]
    made_at: tuple[datetime, ...]
    """When each entry of the log was made, by the service's clock."""
    tables: tuple[int, ...]
    """What a client should have been shown at each version."""
    piles: frozenset[int]
    """What someone who looked at its table may have been shown."""

    @property
    def version(self):
        return len(self.tables) - 1

    @property
    def assisted(self):
        return self.assisted_at is not None


def replay_all(rows):
    """The games by id, and what is wrong with them."""
    games, violations = {}, []
    for row in rows:
        try:
            game = games[row["id"]] = _replay(row)
        except (IllegalMoveError, IndexError) as error:
            violations.append(Violation(Broken.REPLAY, f"{row['id']}: {error!r}"))
            continue
        for name in ("version", "cleared", "moves", "elapsed_ms", "assisted", "end_reason"):
            if row[name] != getattr(game, name):
                detail = f"{game.id} stores {name} {row[name]}, not {getattr(game, name)}"
                violations.append(Violation(Broken.REPLAY, detail))
        if unpack_deck(row["deck"]) != shuffle(row["seed"]):
            violations.append(Violation(Broken.REPLAY, f"{game.id} has another seed's deck"))
    return games, violations


def facts_from(rows, games, now):
    """For the oracle. These clients are bots from the start or never, and take no hints."""
    always = datetime.min.replace(tzinfo=UTC)
    players = {
        row["id"]: Player(row["id"], bot_since=always if row["bot"] else None)
        for row in rows["players"]
    }
    seats = {(seat["race_code"], seat["player_id"]): seat for seat in rows["entries"]}
    rooms, series = ({row["code"]: row for row in rows[name]} for name in ("rooms", "series"))
    # The faults can make the service forget who came, so its own word is taken for that.
    raced = [
        replace(
            game,
            by_bot=bool(players[game.player_id].bot_since),
            came=seats[game.race_code, game.player_id]["unrated_reason"] != "absent",
        )
        for game in games.values()
        if game.race_code
    ]
    raced.sort(
        key=lambda game: (seats[game.race_code, game.player_id]["joined_at"], game.player_id)
    )
    fields = grouped(raced, lambda game: game.race_code)
    races = [
        Race(
            code=row["code"],
            passes=row["passes"],
            together=row["start"] == "together",
            secret=row["secret"],
            finished_at=row["finished_at"],
            games=tuple(fields[row["code"]]),
            removed_ids=frozenset(rooms[row["room_code"]]["barred"]),
            cancelled=row["cancelled"],
            previous_code=row["previous_code"],
            met_an_outage=_met_an_outage(row, fields[row["code"]], rows["outages"]),
            **_settings(row, rooms[row["room_code"]], series[row["series_code"]]),
        )
        for row in rows["races"]
    ]
    return Facts(now, players, list(games.values()), races)


def _met_an_outage(race, games, outages):
    if not (race["starts_at"] and race["finished_at"] and games):
        return False
    end = max(game.finished_at for game in games)
    lost = (min(one["ended_at"], end) - max(one["began_at"], race["starts_at"]) for one in outages)
    return any(span.total_seconds() > 10 for span in lost)


def _settings(race, room, series):
    settings = json.loads(race["past_room"])["settings"] if race["past_room"] else None
    settings = settings or json.loads(room["settings"])
    return {
        "opted_out": not settings["rated"],
        "open_tables": settings["open_tables"],
        "club_id": room["club_id"],
        "rounds": settings["rounds"],
        "closes_series": series["closed"] and series["race_codes"][-1:] == [race["code"]],
    }


def _replay(row):
    log = list(unpack_log(row["log"]))
    start = Position.deal(unpack_deck(row["deck"]), Passes(row["passes"]))
    standing = [(start, 0)]
    tables, end_reason = [_table(standing, None)], None
    for move, at_ms in log:
        if end_reason:
            raise IndexError(f"{move} was made after the end")
        if move == UNDO:
            standing.pop()
        else:
            before, elapsed_ms = standing[-1]
            after = before.play(move)
            standing.append((after, at_ms if after.cleared > before.cleared else elapsed_ms))
        position = standing[-1][0]
        lost = position.stuck and row["kind"] != "practice"
        end_reason = "cleared" if position.won else "stuck" if lost else None
        tables.append(_table(standing, end_reason))
    if not end_reason and row["end_reason"] in ("resigned", "timeout"):
        end_reason = row["end_reason"]
        tables.append(_table(standing, end_reason))
    timed = [(move, row["started_at"] + timedelta(milliseconds=at_ms)) for move, at_ms in log]
    given = "id player_id kind passes seed race_code date revealed started_at finished_at"
    return Replayed(
        **{name: row[name] for name in given.split()},
        end_reason=end_reason,
        log=tuple(move for move, _ in log),
        made_at=tuple(at for _, at in timed),
        tables=tuple(tables),
        piles=frozenset(piles_of(_view(position)) for position, _ in standing),
        field=tuple(play_field(start.deck, start.passes)) if row["kind"] == "ranked" else (),
        by_bot=False,
        came=False,
        cleared=standing[-1][0].cleared,
        moves=len(standing) - 1,
        elapsed_ms=standing[-1][1],
        first_move_at=next((at for _, at in timed), None),
        last_move_at=timed[-1][1] if timed else None,
        assisted_at=next((at for move, at in timed if move == UNDO), None),
    )


def _table(standing, end_reason):
    return table_of(_view(standing[-1][0]) | {"moves": len(standing) - 1, "end_reason": end_reason})


def _view(position):
    return {
        "pyramid": position.pyramid,
        "waste": position.waste,
        "stock": len(position.stock),
        "cleared": position.cleared,
        "pass_number": position.pass_number,
    }
