"""`calendar`: a month of dailies."""

import argparse
import calendar
from collections.abc import Iterator

from pyramid_client import Attempt, Calendar, CalendarDay
from pyramid_client.terminal.commands.parsing import Commands, add_passes
from pyramid_client.terminal.text import columns, duration, pass_mode, say
from pyramid_client.terminal.visit import Visit

_KEY = "* won on the day   + won as practice   x played   . not played"


def add_to(commands: Commands) -> None:
    parser = commands.add("calendar", _show, "show a month of dailies, with your results")
    parser.add_argument("month", nargs="?", help="such as 2026-12 (default: this month, in UTC)")
    add_passes(parser)


def _show(visit: Visit, given: argparse.Namespace) -> None:
    passes = [] if given.passes == "3" else ["--passes", given.passes]
    today = f"Play today's: {visit.command('daily', *passes)}"
    if not visit.player:
        say(f"You have played no daily yet. {today}")
        return
    month = visit.client.deals.calendar(given.passes, month=given.month)
    say(f"Dailies of {month.month}, {pass_mode(month.passes)}", "")
    if not month.items:
        say(f"This month has had no daily. {today}")
        return
    rows = (
        [day.date, _result(day.attempt), _result(day.practice), day.seed] for day in month.items
    )
    say(*_grid(month), "", _KEY, "", *columns(["Date", "On the day", "Practice", "Seed"], rows), "")
    if any(day.seed for day in month.items):
        say(f"Practise a past one: {visit.command('--seed', 'SEED', *passes)}")
    if not (month.items[-1].seed or month.items[-1].attempt):
        say(today)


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
        return f"won in {duration(attempt.elapsed_ms)}"
    return f"{attempt.status}, {attempt.cleared} of 28"
