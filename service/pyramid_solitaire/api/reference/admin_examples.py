"""The example values of the operators' routes."""

from msgspec.structs import asdict, replace

from pyramid_solitaire import wire
from pyramid_solitaire.api.reference.examples import CLUB, DEALT, FRIEND, PLAYER, REPORT, TIME
from pyramid_solitaire.rules import Passes

LINK = "oplink_example2example3example4567"
GRANT = wire.OperatorGrant("g5w8c3n7ye2r6ka", "Night shift", TIME, TIME)
SIGN_IN = wire.OperatorSignIn(GRANT, "pyrop_example2example3example4example56789")
STATUS = wire.ServiceStatus(
    online_count=12,
    racing_count=4,
    open_game_count=31,
    race_counts={"running": 1},
    races=[wire.OpenRace("K7M2QX4P", "running", Passes.THREE, 4, listed=True, title="Lunch")],
    open_report_count=1,
    held_game_count=1,
    deals_in_stock={"1": 80, "3": 80, "unlimited": 80},
    postgres=wire.PostgresStatus("17.6", 48_000_000, 5),
    redis=wire.RedisStatus("8.2.1", 2_100_000),
    backup_age_s=25_200,
)
ACTION = wire.OperatorAction(
    number=7,
    at=TIME,
    command="players hide",
    subject="player",
    subject_id=FRIEND.id,
    player_id=FRIEND.id,
    before={"hidden": False},
    after={"hidden": True},
    note="Reported twice",
    undoes=None,
    operator_name=GRANT.name,
    operator_id=GRANT.id,
    name=FRIEND.name,
)
UNDO = replace(
    ACTION, number=8, command="actions undo", before=ACTION.after, after=ACTION.before, undoes=7
)
FILED_REPORT = wire.FiledReport(
    **asdict(REPORT),
    resolved=False,
    name=FRIEND.name,
    name_now=FRIEND.name,
    by_id=PLAYER.id,
    by_name=PLAYER.name,
)
_GAPS_MS = [130] * 39
_RESULT = wire.PastGame(
    id=DEALT.id,
    kind="ranked",
    passes=Passes.THREE,
    end_reason="cleared",
    cleared=28,
    moves=40,
    elapsed_ms=5200,
    finished_at=TIME,
    voided=False,
    held=True,
    held_reason="too_quick",
    timing=wire.Timing(130, 0.0, ["too_quick", "too_even"]),
)
GAME = wire.GameDetails(
    **asdict(_RESULT), player=FRIEND, race_code=None, revealed=True, gaps_ms=_GAPS_MS
)
SUSPECT = wire.Suspect(
    **{name: value for name, value in asdict(GAME).items() if hasattr(wire.Suspect, name)},
    player_id=FRIEND.id,
    name=FRIEND.name,
    game_id=GAME.id,
    rank=None,
    board=None,
)
PLAYER_DETAILS = wire.PlayerDetails(
    id=FRIEND.id,
    name=FRIEND.name,
    created_at=TIME,
    bot=False,
    hidden=True,
    banned=False,
    name_locked=False,
    private=False,
    rate_factor=1,
    game_count=1,
    games=[_RESULT],
    reports=[FILED_REPORT],
    actions=[ACTION],
)
FOUND_CLUB = wire.FoundClub(
    CLUB.id, CLUB.name, TIME, name_locked=False, suspended=False, member_count=1
)
INSPECTED_CLUB = wire.InspectedClub(
    **asdict(FOUND_CLUB), members=[wire.Member(PLAYER, "owner", TIME)], actions=[]
)
