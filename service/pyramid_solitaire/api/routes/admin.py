"""For the service's operators. Only the command `operators grant` gives the scope `operate`."""

from functools import partial
from typing import Annotated

from litestar.params import FromPath, JSONBody

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits, route
from pyramid_solitaire.api.dependencies import Injected, Query
from pyramid_solitaire.api.guards import anyone, operator_required
from pyramid_solitaire.api.reference import admin_examples as examples
from pyramid_solitaire.api.reference.examples import FRIEND
from pyramid_solitaire.api.routes.paths import ClubId, GameId, PlayerId
from pyramid_solitaire.moderation.access import OperatorAccess
from pyramid_solitaire.moderation.commands import run_command
from pyramid_solitaire.moderation.operator import Operator
from pyramid_solitaire.wire.errors import NotAllowedError, NotFoundError, RaceOverError
from pyramid_solitaire.wire.fields import about

ActionNumber = Annotated[FromPath[int], about("An action's `number`.", examples.ACTION.number)]

_operators_only = partial(route.Route, guard=operator_required, scope="operate", despite_ban=True)
get = partial(_operators_only, http_method="GET")
post = partial(_operators_only, http_method="POST", status_code=200)
delete = partial(_operators_only, http_method="DELETE")


@route.post(
    "/operator-links/use",
    status_code=200,
    guard=anyone,
    rate=limits.DEVICE_LINKS,
    refusals=[NotFoundError],
    example_body={"link": examples.LINK},
    example=examples.SIGN_IN,
)
async def use_operator_link(
    data: JSONBody[wire.OperatorLinkUse], operator_access: Injected[OperatorAccess]
) -> wire.OperatorSignIn:
    """Exchange an operator's link for a token.

    A link works once, within 15 minutes. Its token opens the routes under `/admin`, and no others.
    """
    return await operator_access.use_link(data.link)


@get("/admin/status", example=examples.STATUS)
async def admin_get_status(operator: Injected[Operator]) -> wire.ServiceStatus:
    """Read who is online, the open races, what waits for an operator, and the stores."""
    return await operator.status()


@get("/admin/me", example=examples.GRANT)
async def admin_get_me(grant: Injected[wire.OperatorGrant]) -> wire.OperatorGrant:
    """Read whose token this is."""
    return grant


@delete("/admin/me", refusals=[NotFoundError])
async def admin_sign_out(
    grant: Injected[wire.OperatorGrant], operator_access: Injected[OperatorAccess]
) -> None:
    """Revoke this token."""
    await operator_access.revoke(grant.id)


@get("/admin/reports", example=wire.FiledReports([examples.FILED_REPORT]))
async def admin_list_reports(
    params: Query[wire.ReportQuery], operator: Injected[Operator]
) -> wire.FiledReports:
    """List players' reports."""
    return wire.FiledReports(await operator.reports(params.resolved_too))


@get("/admin/suspects", example=wire.Suspects([examples.SUSPECT]))
async def admin_list_suspects(operator: Injected[Operator]) -> wire.Suspects:
    """List held games, then top results that are timed like a program's."""
    return wire.Suspects(await operator.suspects())


@get("/admin/games/{game_id:str}", refusals=[NotFoundError, NotAllowedError], example=examples.GAME)
async def admin_get_game(game_id: GameId, operator: Injected[Operator]) -> wire.GameDetails:
    """Read an ended game's result and timing.

    Its cards are only in its replay, which an operator gets no sooner than anyone else.
    """
    return await operator.show_game(game_id)


@get("/admin/players", example=wire.FoundPlayers([FRIEND]))
async def admin_find_players(
    params: Query[wire.NameQuery], operator: Injected[Operator]
) -> wire.FoundPlayers:
    """Search for players."""
    return wire.FoundPlayers(await operator.find(params.name))


@get("/admin/players/{player_id:str}", refusals=[NotFoundError], example=examples.PLAYER_DETAILS)
async def admin_get_player(player_id: PlayerId, operator: Injected[Operator]) -> wire.PlayerDetails:
    """Read a player's flags and latest games, and the reports and actions about them."""
    return await operator.show(player_id)


@get("/admin/clubs", example=wire.FoundClubs([examples.FOUND_CLUB]))
async def admin_find_clubs(
    params: Query[wire.NameQuery], operator: Injected[Operator]
) -> wire.FoundClubs:
    """Search for clubs."""
    return wire.FoundClubs(await operator.find_clubs(params.name))


@get("/admin/clubs/{club_id:str}", refusals=[NotFoundError], example=examples.INSPECTED_CLUB)
async def admin_get_club(club_id: ClubId, operator: Injected[Operator]) -> wire.InspectedClub:
    """Read a club's members, and the actions on it."""
    return await operator.show_club(club_id)


@get("/admin/actions", example=wire.OperatorActions([examples.ACTION]))
async def admin_list_actions(operator: Injected[Operator]) -> wire.OperatorActions:
    """List operators' actions."""
    return wire.OperatorActions(await operator.actions())


@post(
    "/admin/actions",
    refusals=[NotFoundError, NotAllowedError],
    example_body={"command": "players hide", "subject_id": FRIEND.id, "note": examples.ACTION.note},
    example=examples.ACTION,
)
async def admin_act(
    data: JSONBody[wire.NewOperatorAction], operator: Injected[Operator]
) -> wire.OperatorAction:
    """Run a moderation command.

    If nothing has to change, as on a repeat, nothing is logged and `number` is null.
    """
    return await run_command(operator, data)


@post(
    "/admin/actions/{number:int}/undo",
    refusals=[NotFoundError, NotAllowedError, RaceOverError],
    example_body={"note": examples.UNDO.note},
    example=examples.UNDO,
)
async def admin_undo(
    number: ActionNumber, data: JSONBody[wire.Undoing], operator: Injected[Operator]
) -> wire.OperatorAction:
    """Undo an action, unless what it set has changed again since.

    The undo is logged as an action too.
    """
    return await operator.noting(data.note).undo(number)
