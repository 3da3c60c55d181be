"""`calendar`: a month of dailies."""

import argparse
import calendar
from collections.abc import Iterator

from pyramid_client import Attempt, Calendar, CalendarDay
from pyramid_client.terminal.commands.parsing import Commands, add_passes_option
from pyramid_client.terminal.session import Session
from pyramid_client.terminal.text import format_duration, format_passes, format_table, print_lines

_LEGEND = "* won on the day   + won as practice   x played   . not played"


def register(commands: Commands) -> None:
    parser = commands.add("calendar", _show, "show a month of dailies, with your results")
    parser.add_argument("month", nargs="?", help="such as 2026-12 (default: this month, in UTC)")
    add_passes_option(parser)


def _show(session: Session, args: argparse.Namespace) -> None:
    passes = [] if args.passes == "3" else ["--passes", args.passes]
    play_today = f"Play today's: {session.command('daily', *passes)}"
    if not session.player:
        print_lines(f"You have played no daily yet. {play_today}")
        return
    month = session.client.deals.calendar(args.passes, month=args.month)
    print_lines(f"Dailies of {month.month}, {format_passes(month.passes)}", "")
    if not month.items:
        print_lines(f"This month has had no daily. {play_today}")
        return
    rows = (
        [day.date, _result(day.attempt), _result(day.practice), day.seed] for day in month.items
    )
    print_lines(
        *_grid(month),
        "",
        _LEGEND,
        "",
        *format_table(["Date", "On the day", "Practice", "Seed"], rows),
        "",
    )
    if any(day.seed for day in month.items):
        print_lines(f"Practise a past one: {session.command('--seed', 'SEED', *passes)}")
    if not (month.items[-1].seed or month.items[-1].attempt):
        print_lines(play_today)


def _grid(month: Calendar) -> Iterator[str]:
    marks, first = {day.date.day: _mark(day) for day in month.items}, month.items[0].date
    yield "Mo   Tu   We   Th   Fr   Sa   Su"
    for week in calendar.Calendar().monthdayscalendar(first.year, first.month):
        yield "  ".join(f"{day or '':>2}{marks.get(day, ' ')}" for day in week).rstrip()


def _mark(day: CalendarDay) -> str:
    if day.attempt and day.attempt.status == "won":
        return "*"
    if day.practice and day.practice.status == "won":
        return "+"
    return "x" if day.attempt or day.practice else "."


def _result(attempt: Attempt | None) -> str:
    if attempt is None:
        return "-"
    if attempt.status == "won":
        return f"won in {format_duration(attempt.elapsed_ms)}"
    return f"{attempt.status}, {attempt.cleared} of 28"
