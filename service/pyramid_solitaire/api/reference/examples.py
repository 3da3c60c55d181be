"""The example values in the API documents. Their cards come from real deals."""

import datetime as dt

from msgspec.structs import asdict, replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import PRACTICE, RACING
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.rules import (
    DRAW,
    PLACES,
    RANK,
    Move,
    Passes,
    Position,
    Seed,
    Verdict,
    seed_hash,
    shuffle,
)
from pyramid_solitaire.rules.moves import cards_of

_NOW = dt.datetime(2026, 12, 25, 18, 30, tzinfo=dt.UTC)
_SEED = Seed("pizza-night")
_SECRET_HASH = seed_hash(Seed("2ywppv4yjtn99zfzbs5p3aqmaqw"))
MOVE = Move("3S+TH")
_DECK = shuffle(_SEED)


def _after(seconds: float) -> dt.datetime:
    return _NOW + dt.timedelta(seconds=seconds)


def _at(seconds: float) -> str:
    return wire.timestamp(_after(seconds))


def _winning_line(position: Position) -> list[Move]:
    """On this seed, always taking the first legal move wins."""
    line = []
    while not (position.won or position.stuck):
        line.append(position.legal_moves()[0])
        position = position.play(line[-1])
    return line


TIME = _at(0)
SECRET = "pyr_example2example3example4example56789"
PLAYER = wire.Player("p7c4n8w2ze5r3ka", "Amber Ibis", bot=False)
ME = replace(PLAYER, invites="friends")
FRIEND = wire.Player("f6t2y9d4mh7q3xs", "Swift Oryx", bot=False)
BOT = wire.Player("b3m8k5t2wq7x4cn", "Steady Scarab", bot=True)

_dealt = Game.deal(
    "k3v9x2m7qd4h8tb", PLAYER.id, PRACTICE, Position.deal(_DECK, Passes.THREE), _SEED, _NOW
)
_played = _dealt.play(MOVE, _after(1.84))
DEALT = game_view(_dealt, _NOW)
PLAYED = game_view(_played, _after(2))
RESIGNED = game_view(_played.resign(_after(9)), _after(9))
IMPORTED = replace(RESIGNED, offline=True)
_log = [wire.LoggedMove(MOVE, 1840)]

_host = wire.Racer(
    id=PLAYER.id,
    name=PLAYER.name,
    bot=False,
    ready=False,
    connected=True,
    status="waiting",
    cleared=0,
    moves=0,
    elapsed_ms=None,
    rank=None,
    rating_change=None,
    game_id=None,
)
_rival = replace(_host, id=FRIEND.id, name=FRIEND.name)
OPENED = wire.Race(
    code="K7M2QX4P",
    url="https://pyramid.example/race/K7M2QX4P",
    version=1,
    passes=Passes.THREE,
    start="together",
    status="lobby",
    host_id=PLAYER.id,
    seed=None,
    seed_hash=_SECRET_HASH,
    verdict=Verdict.WINNABLE,
    rated=True,
    time_limit_s=600,
    max_players=16,
    starts_at=None,
    ends_at=None,
    closed_at=None,
    server_time=TIME,
    players=[_host],
    me=_host,
    rematch_code=None,
    current_code="K7M2QX4P",
    can_start=True,
    created_at=TIME,
    series=wire.SeriesRound("K7M2QX4P", 1, None, "K7M2QX4P"),
)
JOINED = replace(OPENED, version=2, players=[_host, _rival], me=_rival, can_start=False)
_ready = replace(_rival, ready=True)
LEFT = replace(JOINED, version=3, players=[_host], me=None)
READY = replace(JOINED, version=3, players=[_host, _ready], me=_ready)
CANCELLED = replace(OPENED, version=2, status="cancelled", closed_at=TIME, can_start=False)
_starting = replace(_host, game_id="w5b8j3r6vn2e9gu")
COUNTDOWN = replace(
    JOINED,
    version=4,
    status="countdown",
    starts_at=_at(3),
    ends_at=_at(603),
    players=[_starting, _ready],
    me=_starting,
)
_leader = replace(_starting, status="playing", cleared=12, moves=20, rank=1)
RUNNING = replace(
    COUNTDOWN,
    version=41,
    status="running",
    server_time=_at(35),
    players=[_leader, replace(_ready, status="playing", cleared=9, moves=17, rank=2)],
    me=_leader,
)
WAITING = game_view(
    _dealt.revise(
        id=_starting.game_id,
        kind=RACING,
        race_code=OPENED.code,
        secret=True,
        revealed=False,
        started_at=_after(3),
        expires_at=_after(603),
    ),
    _NOW,
)
_eager = replace(_host, ready=True)
REMATCH = replace(
    OPENED,
    code="R2FY5GHE",
    current_code="R2FY5GHE",
    url="https://pyramid.example/race/R2FY5GHE",
    players=[_eager],
    me=_eager,
    can_start=False,
    series=wire.SeriesRound(OPENED.code, 2, None, "R2FY5GHE"),
)
NEXT_ROUND = replace(
    COUNTDOWN, code=REMATCH.code, current_code=REMATCH.code, url=REMATCH.url, series=REMATCH.series
)
TITLED = replace(JOINED, version=3, title="Friday night", locked=True, me=_host, can_start=True)
SERIES = wire.Series(
    code=OPENED.code,
    title=TITLED.title,
    rounds=None,
    latest_code=REMATCH.code,
    finished=False,
    race_codes=[OPENED.code, REMATCH.code],
    standings=[
        wire.Standing(1, PLAYER, 4, 1, [4, None], 28, 84210),
        wire.Standing(2, FRIEND, 1, 0, [1, None], 17, 61030),
    ],
)
QUICK = replace(
    OPENED,
    format="quick",
    max_players=6,
    locked=True,
    countdown_at=_at(7),
    can_start=False,
    difficulty="easy",
    opponents="any",
)
ACTIVITY = wire.Activity(31, 12, wire.WaitingCounts(0, 2, 0))
TABLES = wire.Tables(
    [wire.Table(one.id, PLAYED.pyramid, PLAYED.waste, PLAYED.stock, 1) for one in (PLAYER, FRIEND)]
)
INVITED = wire.Event("000000000042", "invited", TIME, OPENED.code, None, FRIEND)

_unplayed = wire.ModeStats(0, 0, 0, 0, 0.0, 0, 0, None, None, 0, None)
STATS = wire.Stats(_unplayed, wire.ModeStats(9, 4, 4, 1, 0.5, 2, 2, 84210, 61, 1, 1137), _unplayed)
TOKEN = wire.Token("t4g7a2s9kc6u3pd", None, TIME, True, ("manage",), None, None, [])
ISSUED = wire.IssuedToken(
    "n9d5v2k8bf4y7rj", "Phone", TIME, False, ("manage",), None, None, [TOKEN.id], SECRET
)
APP_REQUEST = wire.AppRequest("WDJB-MJHT", "Race bot", "play", _at(600))
PASSKEY = wire.Passkey("y6c2h9s4gd7n3wb", "Phone", TIME, None, [TOKEN.id])
SIGN_IN_CHALLENGE = wire.PasskeyChallenge("ZXhhbXBsZS1jaGFsbGVuZ2U", "pyramid.example", None, [])
NEW_PASSKEY_CHALLENGE = replace(SIGN_IN_CHALLENGE, user_handle="cDdjNG44dzJ6ZTVyM2th")
DEVICE_LINK = wire.DeviceLink("link_example2example3example4567", _at(900))
EXPORT = wire.Export(
    player=ME,
    created_at=TIME,
    hidden=False,
    stats=wire.Stats(_unplayed, replace(_unplayed, played=1, lost=1), _unplayed),
    tokens=[TOKEN],
    games=[wire.ExportedGame(**asdict(RESIGNED), deck=_DECK, log=_log)],
    races=[],
)
REPLAY = wire.Replay(
    deck=_DECK,
    player=PLAYER,
    log=_log,
    **{k: v for k, v in asdict(RESIGNED).items() if k in wire.Replay.__struct_fields__},
)
REVIEW = wire.Review(Verdict.WINNABLE, None, _winning_line(_played.position))
ANALYSIS = wire.Analysis(
    [wire.Decision(0, MOVE, 0.9, MOVE, 0.9, "best")], 1.0, "unfinished", final_chance=0.9
)
_COVERED = wire.FaultReason(
    "covered",
    cards_of(MOVE),
    "It moved on with {} and {} still in the way.".format(*cards_of(MOVE)),
)
SLIPS = wire.SlipPage(
    [
        wire.Slip(
            game_id=DEALT.id,
            index=0,
            finished_at=TIME,
            passes=DEALT.passes,
            pass_number=1,
            pyramid=DEALT.pyramid,
            waste=(),
            stock_ranks=sorted(RANK[card] for card in _DECK[PLACES:]),
            move=DRAW,
            best_move=MOVE,
            choices=[
                wire.SlipChoice(DRAW, 0.7, "same", _COVERED),
                wire.SlipChoice(MOVE, 0.9, "better", None),
            ],
        )
    ],
    None,
)
DEAL = wire.Deal(
    _SEED, _DECK, wire.Verdicts(Verdict.UNWINNABLE, Verdict.WINNABLE, Verdict.WINNABLE)
)
FAIR_DEALS = wire.FairDeals(Passes.THREE, [wire.FairDeal(_SEED, _DECK, "medium")])
DAILY = wire.Daily(_NOW.date(), Passes.THREE, _SECRET_HASH, None, _at(19_800), 214, None)
ENTRY = wire.Entry(1, PLAYER, 84210, TIME, "z8e3h6q2xw7m4cv", 28, 61, 84210, provisional=False)
SKILL = wire.SkillPage(
    Passes.THREE,
    [wire.SkillStep("z8e3h6q2xw7m4cv", TIME, 7, 112, wire.ScoredGame("d2r7t4k9wm3b6xh", TIME, 4))],
    None,
)
_unranked = wire.ModeProfile(None, [])
PROFILE = wire.Profile(
    PLAYER,
    TIME,
    wire.ModeProfiles(
        _unranked,
        wire.ModeProfile(1137, [wire.BoardEntry(**asdict(ENTRY), board="fastest")]),
        _unranked,
    ),
    wire.HeadToHead(1, 0, 1, [OPENED.code]),
)
REPORT = wire.Report("q8w4c7n2zk5r3va", FRIEND.id, "Their name is an insult", None, TIME)
_invite = "r7c4n8w2ze5r3kaf6t2y"
CLUB = wire.Club(
    "c5h9m3x7tb2k8qe",
    "Third floor",
    "owner",
    1,
    _invite,
    f"https://pyramid.example/join/{_invite}",
    TIME,
    "members",
)
JOINED_CLUB = replace(CLUB, role="member", member_count=2, invite=None, url=None)
MEMBER = wire.Member(FRIEND, "admin", TIME)
_won = wire.Attempt(ENTRY.game_id or "", "won", 28, 61, 84210)
CALENDAR = wire.Calendar(Passes.THREE, "2026-12", [wire.CalendarDay(_NOW.date(), None, _won, None)])
