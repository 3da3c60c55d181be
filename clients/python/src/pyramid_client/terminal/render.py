"""Renders the table as lines of styled text, for 80 columns by 24 rows."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple, TypeAlias

from pyramid_client import Game, Race, Racer, Series
from pyramid_client.terminal.links import LOCAL_LINK_NOTE, is_loopback
from pyramid_client.terminal.names import name_tags
from pyramid_client.terminal.ranked_result import FIELD_SIZE
from pyramid_client.terminal.table import Table


class Span(NamedTuple):
    text: str
    style: str = "plain"


Line: TypeAlias = list[Span]

_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_ENDINGS = {"stuck": "No moves are left.", "resigned": "You resigned.", "timeout": "Time is up."}
_RACER_TYPE_LABELS = {"house": "computer", "ghost": "ghost"}
_UNRATED_REASONS = {
    "anytime": "everyone raced in their own time",
    "typed_seed": "the seed was chosen",
    "open_tables": "the tables were open",
    "opted_out": "the host chose so",
    "outage": "the service was down for part of it",
    "no_rivals": "there was no rival",
    "idle_rivals": "no rival made a move",
    "only_bots": "your rivals were not people",
    "met_enough": "you have met these rivals enough today",
    "provisional_rivals": "new rivals cannot lift a rating above 1,200",
    "absent": "you were away",
    "held": "your result was put on hold",
    "held_rivals": "no rival's result could be rated",
}
_HELD_REASONS = {"too_quick": "very quick moves", "too_even": "very evenly timed moves"}
_RANKED_RULE = "Counts for your skill score. Giving up scores what you cleared: at once, 0."
_MAX_RACERS = 6
_MAX_RACERS_WITHOUT_CARDS = 14
_REMOVALS_PER_LINE = 6
_DISCONNECTED_IDLE_LIMIT_S = 120
_RULE = "Clear the pyramid. Take pairs that add up to 13 (A 1, J 11, Q 12), or a King."


def render(table: Table) -> Iterator[Line]:
    game, race = table.game, table.race
    yield [Span("▲ Pyramid  ", "title"), Span(_heading(table), "faint")]
    yield [Span(_RULE, "faint")] if game and not (game.moves or game.over) else []
    if game and game.status != "waiting":
        yield from _cards(game)
        yield []
        yield from _outcome(game, table)
        yield from ([Span(line)] for line in _what_it_counts_for(game, table))
    elif race:
        yield from _before_the_deal(race, table)
    notice = table.notice or table.spectator_notice or _status_line(table)
    notice_lines = (notice if table.connected else "Reconnecting…").split("\n")
    yield from ([Span(line, "notice")] for line in notice_lines)
    keys = {key: action.label for key, action in table.actions().items()} | {"q": "quit"}
    yield _menu(keys, table.hinted_move)
    if race:
        series = table.followed.series if table.followed else None
        finished = race.status == "finished"
        yield [Span(_result(race, series) if finished else _countdown(race, table), "title")]
        max_racers = _MAX_RACERS if game and game.status != "waiting" else _MAX_RACERS_WITHOUT_CARDS
        max_racers -= len(notice_lines) - 1
        if finished and (reason := _unrated_reason(race)):
            max_racers -= 1
            yield [Span(f"Unrated: {reason}.", "faint")]
        others = [racer for racer in race.players if racer != race.me][: max_racers - 1]
        visible = [racer for racer in race.players if racer in (race.me, *others)]
        yield from (_progress_row(racer, race, series) for racer in visible)
        if hidden := len(race.players) - len(visible):
            yield [Span(f"    and {hidden} more", "faint")]


def _heading(table: Table) -> str:
    game, race = table.game, table.race
    parts = [f"race {race.code}"] if race else [game.kind] if game else []
    if race and (race.series.round > 1 or (race.rounds or 0) > 1):
        parts.append(f"round {race.series.round}" + (f" of {race.rounds}" if race.rounds else ""))
    if game and game.status != "waiting":
        elapsed = (game.finished_at or table.now) - game.started_at
        parts += (
            f"{game.moves} move{'s' * (game.moves != 1)}",
            _format_time(elapsed.total_seconds()),
        )
    if race and game and game.status == "playing":
        parts.append(f"{_format_time((game.expires_at - table.now).total_seconds())} left")
    if game_or_race := race or game:
        parts += filter(None, [game_or_race.difficulty])
    if game and game.seed:  # Last, since a long one runs off the screen.
        parts.append(f"seed {game.seed}")
    return " · ".join(parts)


def _status_line(table: Table) -> str:
    """What a ranked game counts for, an invitation, or what the race is waiting for."""
    race, game = table.race, table.game
    if game and game.kind == "ranked" and not (game.over or game.cleared):
        return _RANKED_RULE
    if table.invitation and "j" in table.actions():
        sender = table.invitation.by.name if table.invitation.by else "?"
        if table.invitation_club:
            return f"A race is open in {table.invitation_club}, from {sender}"
        return f"An invitation to race, from {sender}"
    if not race:
        return ""
    if race.removed:
        return "The host has removed you." + (" Your game still counts." if game else "")
    if race.countdown_at:
        return f"It starts by itself in {_time_until(race.countdown_at, table)}."
    if race.takeover_at:
        return f"The guests can start without the host in {_time_until(race.takeover_at, table)}."
    if race.start == "anytime" and race.ends_at and not race.closed_at:
        day = race.ends_at.astimezone().strftime("%d %b")
        return f"It ends when every seat has played, when the host closes it, or on {day}."
    waits_for_host = race.format == "event" and race.over and "n" not in table.actions()
    return "The host opens the next round, if there is one." if waits_for_host else ""


def _countdown(race: Race, table: Table) -> str:
    """What is about to end a `together` race, other than its time limit."""
    if race.over or not (race.starts_at and race.ends_at):
        return ""
    idle_ends_at = _idle_ends_at(race, table)
    idle_left = _time_until(idle_ends_at, table) if idle_ends_at else None
    if race.closed_at:
        reason = "The host has closed the race"
    elif race.ends_at < race.starts_at + timedelta(seconds=race.time_limit_s):
        reason = "Last call after a win"
    else:
        return f"The race ends in {idle_left} if nobody moves." if idle_left else ""
    sooner = f", or {idle_left} if nobody moves" if idle_left else ""
    return f"{reason}: {_time_until(race.ends_at, table)} left{sooner}."


def _idle_ends_at(race: Race, table: Table) -> datetime | None:
    """None unless it comes before `ends_at`."""
    if not (race.idle_ends_at and race.idle_limit_s and race.ends_at):
        return None
    ends_at, game = race.idle_ends_at, table.game
    # The service waits longer for a racer who is cut off, but has no way to tell that racer.
    if not table.connected and game and game.moves and not game.over:
        ends_at += timedelta(seconds=_DISCONNECTED_IDLE_LIMIT_S - race.idle_limit_s)
    return ends_at if ends_at < race.ends_at else None


def _result(race: Race, series: Series | None) -> str:
    leaders = (
        [standing for standing in series.standings if standing.rank == 1 and standing.points]
        if series
        else []
    )
    if series and series.finished and leaders:
        names = " and ".join(standing.player.name for standing in leaders)
        return f"The series goes, with {leaders[0].points} points, to {names}"
    first = race.players[0] if race.players else None
    has_computer_or_ghost = any(racer.racer_type != "player" for racer in race.players)
    if first and (first.id == race.winner_id or (has_computer_or_ghost and first.cleared)):
        return f"The race goes to {_tagged_name(first, race)}"
    return "Nobody won this race."


def _unrated_reason(race: Race) -> str | None:
    """A spectator gets only a reason that applies to the whole race."""
    racer = race.me if race.me or race.rated else next(iter(race.players), None)
    if racer and racer.unrated_reason == "opted_out" and race.club_id:
        return "a club's race is rated only if its host asks"
    return _UNRATED_REASONS.get(racer.unrated_reason or "") if racer else None


def _tagged_name(racer: Racer, race: Race) -> str:
    """The tag and the computer's or ghost's label come first, so the screen never clips them."""
    tag = name_tags({other.id: _racer_name(other) for other in race.players}).get(racer.id)
    return f"{tag} {_racer_name(racer)}" if tag else _racer_name(racer)


def _racer_name(racer: Racer) -> str:
    label = _RACER_TYPE_LABELS.get(racer.racer_type)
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
    pass_limit = "" if game.passes == "unlimited" else f" of {game.passes}"
    yield [
        Span("  stock ", "faint"),
        Span(f"{game.stock:^5}", "back" if game.stock else "faint"),
        Span("  waste ", "faint"),
        _card(game.waste[-1]) if game.waste else Span("  ·  ", "faint"),
        Span(f"  pass {game.pass_number}{pass_limit}", "faint"),
    ]


def _card(card: str | None, *, free: bool = True) -> Span:
    if card is None:
        return Span(" " * 5)
    colour = "red" if card[1] in "DH" else "black"
    return Span(f"{_move_label(card):>4} ", f"free {colour}" if free else colour)


def _move_label(move: str) -> str:
    if move in ("draw", "recycle"):
        return move
    return "+".join(card[0].replace("T", "10") + _SUITS[card[1]] for card in move.split("+"))


def _outcome(game: Game, table: Table) -> list[Line]:
    if game.status == "won":
        took = _format_time((game.elapsed_ms or 0) / 1000)
        return [[Span(f"You won in {took} and {game.moves} moves!", "title")]]
    if game.over or game.stuck:
        ending = _ENDINGS.get(game.end_reason or "stuck", "The game is over.")
        return [[Span(f"{ending} You cleared {game.cleared} of 28.", "notice")]]
    removals = [(key, _move_label(move)) for key, move in table.removals().items()]
    return [
        _menu(
            dict(removals[start : start + _REMOVALS_PER_LINE]),
            table.hinted_move and _move_label(table.hinted_move),
        )
        for start in range(0, len(removals), _REMOVALS_PER_LINE)
    ] or [[Span("No pair.", "faint")]]


def _what_it_counts_for(game: Game, table: Table) -> list[str]:
    if game.held:
        cause = _HELD_REASONS.get(game.held_reason or "", "unusual timing")
        if table.race:  # The racers need the other rows.
            return [f"On hold for {cause}: off the boards, but it keeps its place."]
        return [
            f"This result is on hold: an automatic check noticed {cause}.",
            "It is no mark against you, and goes on the boards if the operator releases it.",
        ]
    if game.beaten is None:
        return []
    return [f"You beat {game.beaten} of {FIELD_SIZE} computer racers.", *(table.skill_lines or ())]


def _menu(labels: dict[str, str], hinted_move: str | None) -> Line:
    return [
        span
        for key, label in labels.items()
        for span in (
            Span("space" if key == " " else key, "key"),
            Span(f" {label} ← hint   ", "notice") if label == hinted_move else Span(f" {label}   "),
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
            Span(table.share_link(race), "key"),
        ]
        if is_loopback(table.share_link(race)):
            yield [Span(LOCAL_LINK_NOTE, "faint")]
        yield [Span(f"Passes: {race.passes}. Time: {_format_time(race.time_limit_s)}.", "faint")]
        if race.club_id and not race.gives_club_points:
            yield [Span("This race gives no club points.", "faint")]
        if race.verdict == "unwinnable":
            yield [Span("This deal cannot be cleared; most cards wins.", "notice")]


def _progress_row(racer: Racer, race: Race, series: Series | None) -> Line:
    if racer.status == "waiting":
        hosting = racer.id == race.host_id and race.format != "quick"
        state = "host" if hosting else "ready" if racer.ready else "waiting"
    elif racer.elapsed_ms is not None:
        state = f"{racer.status} {_format_time(racer.elapsed_ms / 1000)}"
    else:
        state = racer.status if racer.connected else "away"
    change = "" if racer.rating_change is None else f"{racer.rating_change:+}"
    points = (
        sum(standing.points for standing in series.standings if standing.player.id == racer.id)
        if series
        else 0
    )
    # The name comes last, so that wide characters cannot shift the other columns.
    return [
        Span(f"{racer.rank or '':>3} "),
        Span("█" * racer.cleared, "title" if racer == race.me else "key"),
        Span("·" * (28 - racer.cleared), "faint"),
        Span(f" {racer.cleared:>2}  {state:<10} {change:>4} "),
        Span(f"{points:>3} pts  " if series else ""),
        Span(_tagged_name(racer, race), "title" if racer == race.me else "plain"),
    ]


def _time_until(moment: datetime, table: Table) -> str:
    return _format_time((moment - table.now).total_seconds())


def _format_time(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"
