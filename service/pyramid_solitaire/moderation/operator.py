"""What an operator does to players, games, races, clubs and boards."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlalchemy import func, select

from pyramid_solitaire import wire
from pyramid_solitaire.clubs.management import replace_banned_owners
from pyramid_solitaire.games.kinds import KINDS, Kind, Kinds
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.application_names import COMMAND
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.leaderboards.board import Board, Boards
from pyramid_solitaire.leaderboards.definitions import BOARDS
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.moderation import details
from pyramid_solitaire.moderation.actions import (
    Fields,
    hidden_before_ban,
    latest_actions,
    read_action,
    record,
)
from pyramid_solitaire.moderation.reports import filed_reports
from pyramid_solitaire.moderation.status import read_status
from pyramid_solitaire.moderation.subjects import Locked, Subjects
from pyramid_solitaire.moderation.suspects import find_suspects
from pyramid_solitaire.players.store import find_players, require_player
from pyramid_solitaire.races.codes import parse_race_code
from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.wire import OperatorAction as Action
from pyramid_solitaire.wire.errors import InvalidRequestError, NotAllowedError
from pyramid_solitaire.wire.names import MAX_TITLE_LENGTH, parse_name, parse_remark

_DEADLINE_S = 300
"""Some commands work on whole tables."""


@dataclass
class Operator:
    """Needs Postgres alone: running workers and cached ranks catch up from there.

    Each change is recorded as an `Action`, which `undo` takes back.
    """

    database: Database
    scoring: Scoring
    clock: Clock
    redis_url: str | None = None
    """For `status` alone."""
    name: str | None = None
    """Recorded with each action, as are the next two."""
    grant_id: str | None = None
    note: str | None = None

    def noting(self, note: str | None) -> Self:
        return replace(self, note=parsed(parse_remark, note, "note") if note else None)

    async def hide(self, player_id: str) -> Action:
        def hidden(player: Fields) -> Fields:
            if player["banned"]:
                raise NotAllowedError("The ban hides them; hide them once it is lifted")
            return {"hidden": True}

        return await self._act("players hide", "player", player_id, hidden)

    async def unhide(self, player_id: str) -> Action:
        return await self._set_player("unhide", player_id, hidden=False)

    async def mark_bot(self, player_id: str) -> Action:
        return await self._set_player("mark-bot", player_id, bot=True)

    async def unmark_bot(self, player_id: str) -> Action:
        return await self._set_player("unmark-bot", player_id, bot=False)

    async def rename(self, player_id: str, name: str) -> Action:
        """The player cannot change it until it is unlocked."""
        name = parsed(parse_name, name, "name")
        return await self._set_player("rename", player_id, name=name, name_locked=True)

    async def unlock(self, player_id: str) -> Action:
        return await self._set_player("unlock", player_id, name_locked=False)

    async def ban(self, player_id: str) -> Action:
        return await self._set_player("ban", player_id, banned=True, hidden=True)

    async def unban(self, player_id: str) -> Action:
        """One who was hidden before the ban stays so."""
        await require_player(self.database, player_id)
        lifted = {"banned": False, "hidden": await hidden_before_ban(self.database, player_id)}
        return await self._act(
            "players unban", "player", player_id, lambda now: lifted if now["banned"] else {}
        )

    async def set_limits(self, player_id: str, factor: int) -> Action:
        return await self._set_player("limits", player_id, rate_factor=factor)

    async def void(self, game_id: str) -> Action:
        return await self._act("games void", "game", game_id, lambda _: {"voided": True})

    async def unvoid(self, game_id: str) -> Action:
        return await self._act("games unvoid", "game", game_id, lambda _: {"voided": False})

    async def release(self, game_id: str) -> Action:
        return await self._act("games release", "game", game_id, lambda _: {"held": False})

    async def rename_club(self, club_id: str, name: str) -> Action:
        name = parsed(lambda text: parse_name(text, MAX_TITLE_LENGTH), name, "name")
        return await self._set_club("rename", club_id, name=name, name_locked=True)

    async def unlock_club(self, club_id: str) -> Action:
        return await self._set_club("unlock", club_id, name_locked=False)

    async def suspend_club(self, club_id: str) -> Action:
        return await self._set_club("suspend", club_id, suspended=True)

    async def unsuspend_club(self, club_id: str) -> Action:
        return await self._set_club("unsuspend", club_id, suspended=False)

    async def hand_over_club(self, club_id: str, player_id: str) -> Action:
        """The two swap roles, so that undoing it restores both."""
        return await self._set_club("hand-over", club_id, owner_id=player_id)

    async def cancel_race(self, code: str) -> Action:
        """It loses its title for good, which is all that a race that is over can lose."""
        now = self.clock().isoformat()

        def cancelled(race: Fields) -> Fields:
            kept = {name: race[name] for name in ("cancelled", "closed_at")}
            over = race["cancelled"] or race["finished"]
            return {"title": None, "title_author_id": None, "title_locked": True} | (
                kept if over else {"cancelled": True, "closed_at": now}
            )

        return await self._act("races cancel", "race", parse_race_code(code), cancelled)

    async def resolve(self, report_id: str) -> Action:
        return await self._act("reports resolve", "report", report_id, lambda _: {"resolved": True})

    async def undo(self, number: int) -> Action:
        done = await read_action(self.database, number)

        def as_before(now: Fields) -> Fields:
            if all(now[name] == value for name, value in done.before.items()):
                return {}
            for name, value in done.after.items():
                if now[name] != value:
                    raise NotAllowedError(
                        f"The {done.subject}'s `{name}` has changed since; undo that first"
                    )
            return done.before

        return await self._act("actions undo", done.subject, done.subject_id, as_before, number)

    async def find(self, name: str) -> list[wire.Player]:
        return await find_players(self.database, name)

    async def show(self, player_id: str) -> wire.PlayerDetails:
        return await details.read_player_details(self.database, player_id)

    async def show_game(self, game_id: str) -> wire.GameDetails:
        return await details.read_game_details(self.database, game_id)

    async def find_clubs(self, name: str) -> list[wire.FoundClub]:
        return await details.find_clubs(self.database, name)

    async def show_club(self, club_id: str) -> wire.InspectedClub:
        return await details.read_club_details(self.database, club_id)

    async def reports(self, resolved_too: bool = False) -> list[wire.FiledReport]:
        return await filed_reports(self.database, resolved_too=resolved_too)

    async def actions(self) -> list[Action]:
        return await latest_actions(self.database)

    async def suspects(self) -> list[wire.Suspect]:
        return await find_suspects(self.database, self.scoring.boards, self.clock())

    async def status(self) -> wire.ServiceStatus:
        return await read_status(self.database, self.redis_url, self.clock())

    async def rebuild_leaderboards(self) -> int:
        return await self.scoring.rebuild(self.database)

    async def _set_player(self, command: str, player_id: str, **fields: object) -> Action:
        return await self._act(f"players {command}", "player", player_id, lambda _: fields)

    async def _set_club(self, command: str, club_id: str, **fields: object) -> Action:
        return await self._act(f"clubs {command}", "club", club_id, lambda _: fields)

    async def _act(
        self,
        command: str,
        subject: str,
        subject_id: str,
        wanted: Callable[[Fields], Fields],
        undoes: int | None = None,
    ) -> Action:
        """`wanted` is given the subject's fields, and answers those that are to be set."""
        subjects = Subjects(self.database, self.scoring, self.clock())
        async with self.database.transaction() as tx:
            locked: Locked = await getattr(subjects, subject)(tx, subject_id)
            after = wanted(locked.fields)
            entry: Fields = {
                "command": command,
                "subject": subject,
                "subject_id": subject_id,
                "player_id": locked.player_id,
                "before": {name: locked.fields[name] for name in after},
                "after": after,
                "note": self.note,
                "undoes": undoes,
                "operator_name": self.name,
                "operator_id": self.grant_id,
            }
            if entry["before"] == after:
                action = Action(number=None, at=wire.timestamp(subjects.now), **entry)
            else:
                await locked.change(after)
                action = await record(tx, subjects.now, entry)
        if after.get("banned"):
            await subjects.unseat(subject_id)
        if "banned" in after:
            await replace_banned_owners(self.database, subject_id)
        return action


@asynccontextmanager
async def open_operator(
    database_url: str,
    kinds: Sequence[Kind] = KINDS,
    boards: Sequence[Board[Any]] = BOARDS,
    clock: Clock | None = None,
) -> AsyncIterator[Operator]:
    """Not in `bootstrap`, because importing the web server would double each command's time."""
    async with Database(database_url, 2, _DEADLINE_S, COMMAND) as database:
        now = await database.value(select(func.now()))
        clock = clock or (lambda: now)
        yield Operator(database, Scoring(Boards(boards), Kinds(kinds), clock), clock)


def parsed(parse: Callable[[str], str], typed: str, field: str) -> str:
    try:
        return parse(typed)
    except MalformedError as error:
        raise InvalidRequestError(str(error), field) from None
