"""`board`: any leaderboard."""

import argparse
import datetime as dt
from itertools import islice
from typing import Any

from pyramid_client import Club, Entry, Leaderboard
from pyramid_client.terminal.commands.parsing import CLUB_HELP, Commands, add_passes, choice
from pyramid_client.terminal.commands.saving import add_csv, save
from pyramid_client.terminal.naming import labels
from pyramid_client.terminal.text import columns, counted, duration, pass_mode, say
from pyramid_client.terminal.visit import LARGEST_PAGE, Visit

# A title, and what the value is. A later service's boards are shown too, under their own names.
_BOARDS = {
    "fastest": ("Fastest wins", "Time"),
    "fewest_moves": ("Fewest moves", "Moves"),
    "wins": ("Most wins", "Wins"),
    "streak": ("Longest streak", "Wins"),
    "rating": ("Rating", "Rating"),
    "daily": ("Daily", "Cards"),
    "deal": ("Deal", "Cards"),
    "points": ("Points", "Points"),
}
_PERIODS = {"all": "all time", "month": "this month", "week": "this week", "day": "today"}


def add_to(commands: Commands) -> None:
    parser = commands.add("board", _show, "show a leaderboard", ["boards", "leaderboard"])
    add = parser.add_argument
    usual = "default: fastest, or points with --club, or deal with --seed"
    add("board", nargs="?", type=choice, help=f"{', '.join(_BOARDS)} ({usual})")
    add_passes(parser)
    add("--period", type=choice, choices=_PERIODS, help="in UTC (default: all, or week for points)")
    add("--date", type=_date, help="an earlier day or daily, or a day in an earlier --period")
    add("--seed", help="for the deal board")
    add("--club", help=f"only its members: {CLUB_HELP}")
    add(
        "--players",
        type=choice,
        choices=("people", "bots", "all", "friends"),
        help="default: people",
    )
    add("--around", metavar="PLAYER", help="centre it on `me`, or on a player by id or name")
    add("--limit", type=_rows, default=15, help="how many rows to show (default: 15)")
    add("--ids", action="store_true", help="show each player's id, for `profile` and `report`")
    add_csv(parser, "the whole board")


def title_of(board: str) -> str:
    return _BOARDS[board][0] if board in _BOARDS else board


def value_of(board: str, entry: Entry) -> str | None:
    return duration(entry.value) if board == "fastest" else str(entry.value)


def _date(typed: str) -> dt.date:
    try:
        return dt.date.fromisoformat(typed.strip())
    except ValueError:
        raise argparse.ArgumentTypeError("give a date such as 2026-12-25") from None


def _rows(typed: str) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= 10_000):
        raise argparse.ArgumentTypeError("give a number from 1 to 10000")
    return int(typed)


def _show(visit: Visit, given: argparse.Namespace) -> None:
    boards = visit.client.leaderboards
    name = given.board or ("deal" if given.seed else "fastest" if given.club is None else "points")
    club = visit.club(given.club) if given.club is not None or name == "points" else None
    if given.players == "friends":
        visit.me()
    given.period = given.period or _usual_period(name, given.date)
    which: dict[str, Any] = {"period": given.period, "date": given.date, "seed": given.seed}
    which |= {"passes": given.passes, "board": name, "players": given.players, "club": club}
    if given.csv is not None:
        save(boards.csv(**which), given.csv)
        return
    centre = None if given.around is None else visit.player_id(given.around, club)
    board = boards.page(**which, around=centre, limit=min(given.limit, LARGEST_PAGE))
    entries = list(board.items)
    if board.next and len(entries) < given.limit:
        rest = boards.all(**which, cursor=board.next, limit=LARGEST_PAGE)
        entries += islice(rest, given.limit - len(entries))
    say(_heading(board, club, given), "")
    if not entries:
        say(f"Nobody is on this board yet. {_way_onto(visit, board, club, given)}")
        return
    say(*_table(board, entries, ids=given.ids), "")
    more = f" --limit {min(board.total, 10_000)} shows more." if board.total > len(entries) else ""
    say(f"{counted(board.total, 'player')}.{more}")
    mine = visit.player.id if visit.player else None
    if centre not in (None, mine, *(entry.player.id for entry in entries)):
        say("That player is not on this board, so this is its top.")
    elif centre and centre == mine and not board.my_entry:
        say(f"You are not on this board. {_way_onto(visit, board, club, given)}")


def _usual_period(board: str, date: dt.date | None) -> str | None:
    if board == "points":
        return "week"
    return "day" if date and board in ("fastest", "fewest_moves", "wins") else None


def _heading(board: Leaderboard, club: Club | None, given: argparse.Namespace) -> str:
    if given.date:
        when = (
            f"{given.period} of {given.date}" if given.period in ("week", "month") else given.date
        )
    elif board.board == "deal":
        when = given.seed
    else:
        when = _PERIODS[given.period or ("day" if board.board == "daily" else "all")]
    among = {"people": None, "all": "people and bots"}.get(given.players, given.players)
    parts = title_of(board.board), pass_mode(board.passes), when, among, club and club.name
    return ", ".join(str(part) for part in parts if part)


def _table(board: Leaderboard, entries: list[Entry], *, ids: bool) -> list[str]:
    """The player's own entry is marked, and is added where it is off the page."""
    mine = board.my_entry
    if mine and all(entry.player.id != mine.player.id for entry in entries):
        entries = sorted([*entries, mine], key=lambda entry: entry.rank)
    names = labels(entry.player for entry in entries)
    value = _BOARDS[board.board][1] if board.board in _BOARDS else "Value"
    rows = []
    for entry in entries:
        mark = "* " if mine and entry.player.id == mine.player.id else ""
        row: dict[str, object] = {
            ">Rank": f"{mark}{entry.rank}",
            "Player": names[entry.player.id] + " (bot)" * entry.player.bot,
            f">{value}": value_of(board.board, entry),
        }
        row.setdefault(">Time", duration(entry.elapsed_ms))
        row.setdefault(">Moves", entry.moves)
        rows.append(row | {"Id": entry.player.id if ids else None})
    headings = [one for one in rows[0] if any(row[one] is not None for row in rows)]
    return columns(headings, ([row[one] for one in headings] for row in rows))


def _way_onto(
    visit: Visit, board: Leaderboard, club: Club | None, given: argparse.Namespace
) -> str:
    if given.date:
        return "Leave out --date for the present one."
    if board.board == "points" and club:
        advice, words = "Race another member", ["race", "--club", club.id]
    elif board.board == "rating":
        advice, words = "Race someone", ["quick"]
    elif board.board == "daily":
        advice, words = "Play today's", ["daily"]
    elif board.board == "deal":
        advice, words = "Play it", [f"--seed={given.seed}"]
    else:
        advice, words = "Win a ranked game", ["ranked"]
    passes = [] if board.passes == "3" else ["--passes", board.passes]
    return f"{advice}: {visit.command(*words, *passes)}"
