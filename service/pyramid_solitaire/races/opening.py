"""New races: the first of a series, and the round that follows another. Nothing here does I/O."""

from collections.abc import Set
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.packing import pack_deck
from pyramid_solitaire.races.formats import Format
from pyramid_solitaire.races.race import Race, Seat, Terms
from pyramid_solitaire.races.recording import Recording
from pyramid_solitaire.races.transitions import count_down
from pyramid_solitaire.rules import Passes, Seed, Verdict, shuffle
from pyramid_solitaire.wire.errors import InvalidRequestError

_ANYTIME_LIFE = timedelta(days=7)
_FURTHEST_AHEAD = timedelta(days=30)


class Deal(NamedTuple):
    seed: Seed
    verdict: Verdict
    secret: bool
    passes: Passes
    difficulty: str | None = None
    recordings: tuple[Recording, ...] = ()
    reserves: tuple[Recording, ...] = ()

    def cards(self) -> dict[str, Any]:
        """The fields of a race that say what it deals."""
        names = ("seed", "verdict", "secret", "passes", "difficulty")
        deck = pack_deck(shuffle(self.seed))
        return {name: getattr(self, name) for name in names} | {"deck": deck}


def check_settings(
    format: Format, start: str, form: wire.NewRace | wire.RaceChange, now: datetime
) -> None:
    """Refuses what does not go together, before a deal is taken for it."""
    if form.seated is False and not format.host_sits_out:
        raise InvalidRequestError("only the host of an `event` can do without a seat", "seated")
    for name in ("scheduled_for", "open_tables"):
        if getattr(form, name) and start != "together":
            raise InvalidRequestError("this is only for a `together` race", name)
    if form.difficulty and (form.seed or getattr(form, "ghosts", None)):
        raise InvalidRequestError("a typed seed or a ghost's deal has its own", "difficulty")
    if at := scheduled(form):
        if at <= now:
            raise InvalidRequestError("this time has passed", "scheduled_for")
        if at > now + _FURTHEST_AHEAD:
            raise InvalidRequestError("it can be 30 days ahead at most", "scheduled_for")


def refuse_listing(club_id: str | None, form: wire.NewRace | wire.RaceChange) -> None:
    if club_id and form.listed:
        raise InvalidRequestError("a club's race is for its members alone", "listed")


def refuse_if_crowded(taken: int, max_players: int, form: wire.NewRace | wire.RaceChange) -> None:
    """`taken` counts recordings, and one player at least."""
    if taken > max_players:
        field = "rivals" if form.rivals and not form.max_players else "max_players"
        raise InvalidRequestError(f"{taken} seats are needed, and there are {max_players}", field)


def scheduled(form: wire.NewRace | wire.RaceChange) -> datetime | None:
    return datetime.fromisoformat(form.scheduled_for) if form.scheduled_for else None


def opened(
    code: str, format: Format, host: Seat, form: wire.NewRace, deal: Deal, now: datetime
) -> Race:
    terms = Terms(
        title=form.title or None,
        rounds=form.rounds,
        wants_rating=form.rated,
        locked=form.locked,
        allow_bots=form.allow_bots,
        listed=form.listed,
        open_tables=form.open_tables,
        asked_difficulty=form.difficulty,
        club_id=form.club_id,
    )
    race = Race(
        code=code,
        format=format,
        start=form.start,
        **deal.cards(),
        creator_id=host.player_id,
        host_id=host.player_id,
        time_limit_s=form.time_limit_s,
        max_players=form.max_players,
        created_at=now,
        changed_at=now,
        ends_at=now + _ANYTIME_LIFE if form.start == "anytime" else None,
        terms=terms,
        scheduled_for=scheduled(form),
        countdown_at=now + format.gathering if format.gathering else scheduled(form),
        series_code=code,
        latest_code=code,
        seats=(replace(host, joined_at=now),) if form.seated else (),
        reserves=deal.reserves,
    )
    return race.with_recordings(deal.recordings)


def round_after(
    previous: Race, code: str, opener: Seat, host_id: str, deal: Deal, now: datetime
) -> Race:
    """The same settings on another deal. After a series' end, or a cancellation, a new series."""
    sits_out = previous.format.host_sits_out and not _stays(previous, opener.player_id)
    form = wire.NewRace(
        start=previous.start,
        time_limit_s=previous.time_limit_s,
        max_players=previous.max_players,
        seated=not sits_out,
    )
    race = opened(code, previous.format, replace(opener, ready=True), form, deal, now)
    terms = replace(previous.terms, rivals=race.terms.rivals)
    race = replace(race, host_id=host_id, previous_code=previous.code, terms=terms)
    if previous.cancelled or previous.is_last_round:
        return race
    return replace(race, series_code=previous.series_code, round=previous.round + 1)


def carry_over(race: Race, previous: Race, there: Set[str], now: datetime) -> Race:
    """Seats the last round's racers who are `there`, as far as there is room, and starts."""
    # Seats that were taken in one instant are read back in the order of their ids.
    at = max([now, *(seat.joined_at + timedelta(milliseconds=1) for seat in race.seats)])
    coming = [
        Seat(seat.player_id, seat.name, seat.bot, at, ready=True, experience=seat.experience)
        for seat in previous.seats
        if seat.player_id in there and not seat.gone and not race.seat_of(seat.player_id)
        if seat.player_id not in race.terms.barred and (race.terms.allow_bots or not seat.bot)
    ]
    seated = sorted(coming[: race.room - len(race.seats)], key=lambda seat: seat.player_id)
    race = replace(race, seats=(*race.seats, *seated))
    return count_down(race, now) if race.in_lobby and race.seats else race


def start_if_complete(
    race: Race, previous: Race, connected: Set[str], online: Set[str], now: datetime
) -> Race:
    """A rematch's own start. `online` are the previous racers who are elsewhere on the site."""
    if race.awaits_schedule:
        return race
    barred = set(race.terms.barred)
    if not race.format.starts_itself(race, previous, connected - barred):
        return replace(race, countdown_at=None)
    wait = race.format.last_seats_wait
    if wait and len(race.seats) < race.room:
        unseated = (connected | online) - barred - {seat.player_id for seat in race.seats}
        countdown_at = race.countdown_at or now + wait
        if unseated and now < countdown_at:
            return replace(race, countdown_at=countdown_at)
    return count_down(race, now)


def _stays(race: Race, player_id: str) -> bool:
    seat = race.seat_of(player_id)
    return seat is not None and not seat.gone
