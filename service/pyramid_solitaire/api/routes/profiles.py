"""Other players' profiles, and reports about players."""

from litestar.params import JSONBody

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Injected, Me, ViewerId
from pyramid_solitaire.api.guards import token_optional
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import Created, get, post
from pyramid_solitaire.api.routes.paths import PlayerId
from pyramid_solitaire.api.storage import REPORT
from pyramid_solitaire.leaderboards.profiles import Profiles
from pyramid_solitaire.moderation.reports import Reports
from pyramid_solitaire.wire.errors import LimitReachedError, NotFoundError


@get(
    "/players/{player_id:str}",
    guard=token_optional,
    refusals=[NotFoundError],
    example=examples.PROFILE,
)
async def get_profile(
    viewer_id: ViewerId, player_id: PlayerId, profiles: Injected[Profiles]
) -> wire.Profile:
    """Read a player's ratings and leaderboard entries, and your record against them.

    A hidden or deleted player returns 404, and so does a private one, except to their clubs and
    rivals.
    """
    return await profiles.read(player_id, viewer_id)


@post(
    "/reports",
    stores=REPORT,
    rate=limits.REPORTS,
    refusals=[NotFoundError, LimitReachedError],
    example_body={"player_id": examples.FRIEND.id, "complaint": examples.REPORT.complaint},
    example=examples.REPORT,
)
async def create_report(
    me: Me, data: JSONBody[wire.NewReport], reports: Injected[Reports]
) -> Created[wire.Report]:
    """Report a player's name or result to the operator.

    Repeating a report that is still open returns that report with 200.
    """
    report, new = await reports.make(me.id, data)
    return Created(report, new=new)
