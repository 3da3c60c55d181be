"""What pictures and previews say, in the web client's words."""

from pyramid_solitaire import wire
from pyramid_solitaire.rules import PLACES, Passes

PASS_MODES = {
    Passes.ONE: "One pass",
    Passes.THREE: "Three passes",
    Passes.UNLIMITED: "Unlimited passes",
}
_RECORDINGS = {"house": "computer", "ghost": "ghost"}


def result_time(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    if hours:
        return f"{hours}:{minutes:02}:{seconds:02}"
    return f"{minutes}:{seconds:02}.{ms % 1000 // 100}"


def label_of(racer_type: str, *, bot: bool) -> str | None:
    return _RECORDINGS.get(racer_type, "bot" if bot else None)


def result_of(racer: wire.Racer) -> str:
    if racer.status == "won":
        return result_time(racer.elapsed_ms or 0)
    return f"{racer.cleared}/{PLACES}"


def race_terms(race: wire.Race) -> str:
    minutes, odd = divmod(race.time_limit_s, 60)
    limit = _counted(race.time_limit_s, "second") if odd else _counted(minutes, "minute")
    number, rounds = race.series.round if race.series else 1, race.rounds or 1
    terms = f"{PASS_MODES[race.passes]} · {limit}"
    if rounds > 1:
        return f"Round {number} of {rounds} · {terms}"
    return f"Round {number} · {terms}" if number > 1 else terms


def race_news(race: wire.Race, *, invites: bool) -> str:
    """For a race without a podium."""
    if invites:
        return "Join and race at any time" if race.start == "anytime" else "Take a seat"
    return {
        "lobby": "Waiting for the start",
        "countdown": "About to start",
        "running": "The race is on",
        "finished": "No winner this time",
        "cancelled": "It was cancelled",
    }[race.status]


def feat_of(game: wire.Replay) -> str:
    won = game.status == "won"
    return "cleared the pyramid" if won else f"took {game.cleared} of {PLACES} cards"


def game_terms(game: wire.Replay) -> str:
    terms = [game.kind.capitalize(), PASS_MODES[game.passes]]
    return " · ".join(terms + ["Assisted"] * game.assisted + ["Offline"] * game.offline)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
