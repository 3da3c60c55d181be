"""Works out every game again from its deck and its log, with only the rules."""

from dataclasses import dataclass
from datetime import date, datetime

from pyramid_solitaire.rules import UNDO, IllegalMoveError, Passes, Position, shuffle
from pyramid_solitaire.store.packing import unpack_deck, unpack_log
from tests.faults.history import Broken, Violation, table_of


@dataclass
class Replayed:
    id: str
    player_id: str
    kind: str
    passes: str
    seed: str
    race_code: str | None
    date: date | None
    revealed: bool
    started_at: datetime
    finished_at: datetime | None
    end_reason: str | None
    log: list[str]
    tables: list[int]
    """What a client should have been shown at each version."""
    cleared: int
    moves: int
    elapsed_ms: int
    assisted: bool

    @property
    def version(self):
        return len(self.tables) - 1

    @property
    def won(self):
        return self.end_reason == "cleared"

    @property
    def counts(self):
        return self.kind != "practice" or bool(self.log)

    @property
    def order(self):
        return -self.cleared, self.elapsed_ms, self.moves, self.finished_at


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


def _replay(row):
    log = list(unpack_log(row["log"]))
    standing = [(Position.deal(unpack_deck(row["deck"]), Passes(row["passes"])), 0)]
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
    given = "id player_id kind passes seed race_code date revealed started_at finished_at"
    return Replayed(
        **{name: row[name] for name in given.split()},
        end_reason=end_reason,
        log=[move for move, _ in log],
        tables=tables,
        cleared=standing[-1][0].cleared,
        moves=len(standing) - 1,
        elapsed_ms=standing[-1][1],
        assisted=any(move == UNDO for move, _ in log),
    )


def _table(standing, end_reason):
    position = standing[-1][0]
    return table_of(
        {
            "pyramid": position.pyramid,
            "waste": position.waste,
            "stock": len(position.stock),
            "moves": len(standing) - 1,
            "cleared": position.cleared,
            "pass_number": position.pass_number,
            "end_reason": end_reason,
        }
    )
