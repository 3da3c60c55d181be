"""The table as lines of styled text, for 80 columns by 24 rows."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, TypeAlias

from pyramid_client import Game, Race, Racer, Series
from pyramid_client.terminal.naming import tags
from pyramid_client.terminal.table import Table


class Span(NamedTuple):
    text: str
    style: str = "plain"


Line: TypeAlias = list[Span]

_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_ENDINGS = {"stuck": "No moves are left.", "resigned": "You resigned.", "timeout": "Time is up."}
_RECORDINGS = {"house": "computer", "ghost": "ghost"}
_UNRATED = {
    "anytime": "everyone raced in their own time",
    "typed_seed": "the seed was chosen",
    "open_tables": "the tables were open",
    "opted_out": "the host chose so",
    "outage": "the service was away for part of it",
    "no_rivals": "there was no rival",
    "idle_rivals": "no rival made a move",
    "only_bots": "your rivals were not people",
    "met_enough": "you have met these rivals enough today",
    "provisional_rivals": "your rivals are too new",
    "absent": "you were away",
}
_MOST_RACERS = 6
_MOST_RACERS_WITHOUT_CARDS = 14
_REMOVALS_A_LINE = 6
_RULE = "Clear the pyramid. Take pairs that add up to 13 (A 1, J 11, Q 12), or a King."


def picture(table: Table) -> Iterator[Line]:
    game, race = table.game, table.race
    yield [Span("▲ Pyramid  ", "title"), Span(_heading(table), "faint")]
    yield [Span(_RULE, "faint")] if game and not (game.moves or game.over) else []
    if game and game.status != "waiting":
        yield from _cards(game)
        yield []
        yield from _outcome(game, table)
    elif race:
        yield from _before_the_deal(race, table)
    notice = table.notice or table.why_watching or _news(table)
    yield [Span(notice if table.connected else "Reconnecting…", "notice")]
    keys = {key: action.label for key, action in table.actions().items()} | {"q": "quit"}
    yield _menu(keys, table.hinted)
    if race:
        series = table.evening.series if table.evening else None
        finished = race.status == "finished"
        yield [Span(_result(race, series), "title")] if finished else []
        most = _MOST_RACERS if game and game.status != "waiting" else _MOST_RACERS_WITHOUT_CARDS
        if finished and (why := _why_unrated(race)):
            most -= 1
            yield [Span(f"Unrated: {why}.", "faint")]
        others = [racer for racer in race.players if racer != race.me][: most - 1]
        shown = [racer for racer in race.players if racer in (race.me, *others)]
        yield from (_lane(racer, race, series) for racer in shown)
        if hidden := len(race.players) - len(shown):
            yield [Span(f"    and {hidden} more", "faint")]


def _heading(table: Table) -> str:
    game, race = table.game, table.race
    parts = [f"race {race.code}"] if race else [game.kind] if game else []
    if race and (race.series.round > 1 or (race.rounds or 0) > 1):
        parts.append(f"round {race.series.round}" + (f" of {race.rounds}" if race.rounds else ""))
    if game and game.status != "waiting":
        elapsed = (game.finished_at or table.now) - game.started_at
        parts += f"{game.moves} move{'s' * (game.moves != 1)}", _clock(elapsed.total_seconds())
    if race and game and game.status == "playing":
        parts.append(f"{_clock((game.expires_at - table.now).total_seconds())} left")
    if dealt := race or game:
        parts += filter(None, [dealt.difficulty])
    if game and game.seed:  # Last, since a long one runs off the screen.
        parts.append(f"seed {game.seed}")
    return " · ".join(parts)


def _news(table: Table) -> str:
    """What the race is waiting for."""
    race, game = table.race, table.game
    if table.invited and "j" in table.actions():
        sender = table.invited.by.name if table.invited.by else "?"
        if table.invited_club:
            return f"A race is open in {table.invited_club}, from {sender}"
        return f"An invitation to race, from {sender}"
    if not race:
        return ""
    if race.idle_limit_s:
        whose = "your" if game and not game.over else "a"
        return f"Half are done: {race.idle_limit_s} s without a move now ends {whose} game."
    if race.countdown_at:
        return f"It starts by itself in {_until(race.countdown_at, table)}."
    if race.takeover_at:
        return f"The guests can start without the host in {_until(race.takeover_at, table)}."
    if race.start == "anytime" and race.ends_at and not race.closed_at:
        day = race.ends_at.astimezone().strftime("%d %b")
        return f"It ends when every seat has played, when the host closes it, or on {day}."
    waits = race.format == "event" and race.over and "n" not in table.actions()
    return "The host opens the next round, if there is one." if waits else ""


def _result(race: Race, series: Series | None) -> str:
    leaders = [one for one in series.standings if one.rank == 1 and one.points] if series else []
    if series and series.finished and leaders:
        names = " and ".join(one.player.name for one in leaders)
        return f"The series goes, with {leaders[0].points} points, to {names}"
    first = race.players[0] if race.players else None
    recorded = any(racer.racer_type != "player" for racer in race.players)
    if first and (first.id == race.winner_id or (recorded and first.cleared)):
        return f"The race goes to {_labelled(first, race)}"
    return "Nobody won this race."


def _why_unrated(race: Race) -> str | None:
    """A spectator is told only what holds for the whole race."""
    racer = race.me if race.me or race.rated else next(iter(race.players), None)
    return _UNRATED.get(racer.unrated_reason or "") if racer else None


def _labelled(racer: Racer, race: Race) -> str:
    """A namesake's tag and a recording's label come first, where no edge can cut them off."""
    tag = tags({one.id: _described(one) for one in race.players}).get(racer.id)
    return f"{tag} {_described(racer)}" if tag else _described(racer)


def _described(racer: Racer) -> str:
    label = _RECORDINGS.get(racer.racer_type)
    return f"{label}: {racer.name}" if label else racer.name + " (bot)" * racer.bot


def _cards(game: Game) -> Iterator[Line]:
    rows = game.rows
    for depth, row in enumerate(rows):
        below = rows[depth + 1] if depth < 6 else []
        line = [Span("   " * (6 - depth) + "  ")]
        for place, card in enumerate(row):
            line += _card(card, free=not any(below[place : place + 2])), Span(" ")
        yield line
    yield []
    of = "" if game.passes == "unlimited" else f" of {game.passes}"
    yield [
        Span("  stock ", "faint"),
        Span(f"{game.stock:^5}", "back" if game.stock else "faint"),
        Span("  waste ", "faint"),
        _card(game.waste[-1]) if game.waste else Span("  ·  ", "faint"),
        Span(f"  pass {game.pass_number}{of}", "faint"),
    ]


def _card(card: str | None, *, free: bool = True) -> Span:
    if card is None:
        return Span(" " * 5)
    colour = "red" if card[1] in "DH" else "black"
    return Span(f"{_name(card):>4} ", f"free {colour}" if free else colour)


def _name(move: str) -> str:
    if move in ("draw", "recycle"):
        return move
    return "+".join(card[0].replace("T", "10") + _SUITS[card[1]] for card in move.split("+"))


def _outcome(game: Game, table: Table) -> list[Line]:
    if game.status == "won":
        took = _clock((game.elapsed_ms or 0) / 1000)
        return [[Span(f"You won in {took} and {game.moves} moves!", "title")]]
    if game.over or game.stuck:
        ending = _ENDINGS.get(game.end_reason or "stuck", "The game is over.")
        return [[Span(f"{ending} You cleared {game.cleared} of 28.", "notice")]]
    removals = [(key, _name(move)) for key, move in table.removals().items()]
    return [
        _menu(dict(removals[at : at + _REMOVALS_A_LINE]), table.hinted and _name(table.hinted))
        for at in range(0, len(removals), _REMOVALS_A_LINE)
    ] or [[Span("No pair.", "faint")]]


def _menu(labels: dict[str, str], hinted: str | None) -> Line:
    return [
        span
        for key, label in labels.items()
        for span in (
            Span("space" if key == " " else key, "key"),
            Span(f" {label} ← hint   ", "notice") if label == hinted else Span(f" {label}   "),
        )
    ]


def _before_the_deal(race: Race, table: Table) -> Iterator[Line]:
    if race.status == "countdown" and race.starts_at:
        left_s = max(1, math.ceil((race.starts_at - table.now).total_seconds()))
        yield [Span(f"The cards are dealt in {left_s}…", "title")]
    elif race.over or race.starts_at:
        yield [Span(f"The race is {race.status}.")]
    elif race.format == "quick":
        yield [Span("Looking for rivals…", "title")]
        if race.opponents == "any":
            yield [Span("If nobody comes, you race the computer.", "faint")]
    else:
        yield [
            Span(f"{'Members' if race.club_id else 'Friends'} join at "),
            Span(table.invitation(race), "key"),
        ]
        yield [Span(f"Passes: {race.passes}. Time: {_clock(race.time_limit_s)}.", "faint")]
        if race.verdict == "unwinnable":
            yield [Span("This deal cannot be cleared; most cards wins.", "notice")]


def _lane(racer: Racer, race: Race, series: Series | None) -> Line:
    if racer.status == "waiting":
        hosting = racer.id == race.host_id and race.format != "quick"
        state = "host" if hosting else "ready" if racer.ready else "waiting"
    elif racer.elapsed_ms is not None:
        state = f"{racer.status} {_clock(racer.elapsed_ms / 1000)}"
    else:
        state = racer.status if racer.connected else "away"
    change = "" if racer.rating_change is None else f"{racer.rating_change:+}"
    points = (
        sum(one.points for one in series.standings if one.player.id == racer.id) if series else 0
    )
    # The name comes last, where a script of any width shifts nothing.
    return [
        Span(f"{racer.rank or '':>3} "),
        Span("█" * racer.cleared, "title" if racer == race.me else "key"),
        Span("·" * (28 - racer.cleared), "faint"),
        Span(f" {racer.cleared:>2}  {state:<10} {change:>4} "),
        Span(f"{points:>3} pts  " if series else ""),
        Span(_labelled(racer, race), "title" if racer == race.me else "plain"),
    ]


def _until(moment: datetime, table: Table) -> str:
    return _clock((moment - table.now).total_seconds())


def _clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"
