"""The phrases of pictures and previews. The pictures' fonts hold only ASCII and the middle dot."""

from pyramid_solitaire import wire
from pyramid_solitaire.rules import PLACES, Passes

PASS_MODES = {
    Passes.ONE: "One pass",
    Passes.THREE: "Three passes",
    Passes.UNLIMITED: "Unlimited passes",
}
_RECORDING_LABELS = {"house": "computer", "ghost": "ghost"}
_STATUS_HEADLINES = {
    "lobby": "Waiting for the start",
    "countdown": "About to start",
    "running": "The race is on",
    "finished": "No winner this time",
    "cancelled": "Race cancelled",
}


def duration(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    if hours:
        return f"{hours}:{minutes:02}:{seconds:02}"
    return f"{minutes}:{seconds:02}.{ms % 1000 // 100}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def ordinal(number: int) -> str:
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def racer_label(racer_type: str, *, bot: bool) -> str | None:
    return _RECORDING_LABELS.get(racer_type, "bot" if bot else None)


def racer_result(racer: wire.Racer) -> str:
    if racer.status == "won":
        return duration(racer.elapsed_ms or 0)
    return f"{racer.cleared}/{PLACES}"


def race_settings(race: wire.Race) -> str:
    minutes, seconds = divmod(race.time_limit_s, 60)
    limit = plural(race.time_limit_s, "second") if seconds else plural(minutes, "minute")
    number, rounds = race.series.round, race.rounds or 1
    settings = f"{PASS_MODES[race.passes]} · {limit}"
    if rounds > 1:
        return f"Round {number} of {rounds} · {settings}"
    return f"Round {number} · {settings}" if number > 1 else settings


def race_headline(race: wire.Race, *, joinable: bool, has_podium: bool) -> str:
    if has_podium:
        return "We have a winner" if race.players[0].id == race.winner_id else "The results are in"
    if joinable:
        return "Race at any time" if race.start == "anytime" else "Come and race"
    return _STATUS_HEADLINES[race.status]


def game_outcome(game: wire.Replay) -> str:
    won = game.status == "won"
    return "cleared the pyramid" if won else f"took {game.cleared} of {PLACES} cards"


def game_settings(game: wire.Replay) -> str:
    settings = [game.kind.capitalize(), PASS_MODES[game.passes]]
    return " · ".join(settings + ["Assisted"] * game.assisted + ["Offline"] * game.offline)
