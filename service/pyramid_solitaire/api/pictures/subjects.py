"""What each picture is drawn from. No subject holds a user's text, and a race's holds no card."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_solitaire import wire
from pyramid_solitaire.api.pictures import words
from pyramid_solitaire.rules import PLACES, REMOVALS, Card, Seed, shuffle

WIDTH, HEIGHT = 1200, 630

Layout: TypeAlias = Literal["lobby", "lanes", "podium"]
_RACERS_SHOWN: dict[Layout, int] = {"lobby": 6, "lanes": 5, "podium": 3}


class Racer(Struct, frozen=True):
    label: str | None
    """`bot`, `computer` or `ghost`; None for a person."""
    rank: int | None
    cleared: int
    result: str


class RaceSubject(Struct, frozen=True, tag="race"):
    layout: Layout
    code: str
    joinable: bool
    headline: str
    settings: str
    racers: tuple[Racer, ...]
    """The first of the race's `players`, as many as the layout shows."""
    racer_count: int


class GameSubject(Struct, frozen=True, tag="game"):
    label: str | None
    outcome: str
    settings: str
    cleared: int
    time: str
    moves: int
    pyramid: tuple[Card | None, ...]


class DealSubject(Struct, frozen=True, tag="deal"):
    pyramid: tuple[Card, ...]


Subject: TypeAlias = RaceSubject | GameSubject | DealSubject


def race_subject(race: wire.Race) -> RaceSubject:
    podium = _podium(race)
    layout: Layout = "podium" if podium else "lanes" if _has_begun(race) else "lobby"
    joinable = _is_joinable(race)
    return RaceSubject(
        layout=layout,
        code=race.code,
        joinable=joinable,
        headline=words.race_headline(race, joinable=joinable, has_podium=bool(podium)),
        settings=words.race_settings(race),
        racers=tuple(map(_racer, (podium or race.players)[: _RACERS_SHOWN[layout]])),
        racer_count=len(race.players),
    )


def game_subject(game: wire.Replay) -> GameSubject:
    removed = {card for entry in game.log for card in REMOVALS.get(entry.move, ())}
    return GameSubject(
        label=words.racer_label(game.racer_type, bot=game.player.bot),
        outcome=words.game_outcome(game),
        settings=words.game_settings(game),
        cleared=game.cleared,
        time=words.duration(game.elapsed_ms or 0),
        moves=game.moves,
        pyramid=tuple(None if card in removed else card for card in game.deck[:PLACES]),
    )


def deal_subject(seed: Seed) -> DealSubject:
    """Reads no store, so the picture cannot reveal that a seed is in secret use."""
    return DealSubject(shuffle(seed)[:PLACES])


def is_over(race: wire.Race) -> bool:
    return race.status in ("finished", "cancelled")


def _is_joinable(race: wire.Race) -> bool:
    closed = race.starts_at or race.closed_at or race.locked or is_over(race)
    return not closed and len(race.players) < race.max_players


def _has_begun(race: wire.Race) -> bool:
    players = [racer for racer in race.players if racer.racer_type == "player"]
    return any(race.status == "countdown" or racer.status != "waiting" for racer in players)


def _podium(race: wire.Race) -> list[wire.Racer]:
    """As in the web client: empty if nobody won, and without racers who cleared no card."""
    contested = race.winner_id or any(racer.racer_type != "player" for racer in race.players)
    if race.status == "finished" and contested:
        return [racer for racer in race.players if racer.cleared]
    return []


def _racer(racer: wire.Racer) -> Racer:
    label = words.racer_label(racer.racer_type, bot=racer.bot)
    return Racer(label, racer.rank, racer.cleared, words.racer_result(racer))
