"""Runs a moderation command that arrives by name, as it does from the console."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pyramid_solitaire import wire
from pyramid_solitaire.moderation.operator import Operator
from pyramid_solitaire.wire.admin import Command
from pyramid_solitaire.wire.errors import InvalidRequestError


class _Operation(NamedTuple):
    method: Callable[..., Awaitable[wire.OperatorAction]]
    argument: str | None = None
    """The form's field that the method takes after the subject's id."""


_OPERATIONS: dict[Command, _Operation] = {
    "players rename": _Operation(Operator.rename, "name"),
    "players unlock": _Operation(Operator.unlock),
    "players hide": _Operation(Operator.hide),
    "players unhide": _Operation(Operator.unhide),
    "players ban": _Operation(Operator.ban),
    "players unban": _Operation(Operator.unban),
    "players mark-bot": _Operation(Operator.mark_bot),
    "players unmark-bot": _Operation(Operator.unmark_bot),
    "players limits": _Operation(Operator.set_limits, "factor"),
    "games void": _Operation(Operator.void),
    "games unvoid": _Operation(Operator.unvoid),
    "games release": _Operation(Operator.release),
    "clubs rename": _Operation(Operator.rename_club, "name"),
    "clubs unlock": _Operation(Operator.unlock_club),
    "clubs suspend": _Operation(Operator.suspend_club),
    "clubs unsuspend": _Operation(Operator.unsuspend_club),
    "clubs hand-over": _Operation(Operator.hand_over_club, "player_id"),
    "races cancel": _Operation(Operator.cancel_race),
    "reports resolve": _Operation(Operator.resolve),
}


async def run_command(operator: Operator, form: wire.NewOperatorAction) -> wire.OperatorAction:
    method, argument = _OPERATIONS[form.command]
    for field in ("name", "factor", "player_id"):
        if (field == argument) == (getattr(form, field) is None):
            verb = "needs" if field == argument else "does not take"
            raise InvalidRequestError(f"`{form.command}` {verb} this field", field)
    arguments = [getattr(form, argument)] if argument else []
    return await method(operator.noting(form.note), form.subject_id, *arguments)
