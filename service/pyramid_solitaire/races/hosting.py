"""The host's changes to a race. Each gives a new `Race` or raises; nothing here does I/O."""

from datetime import datetime

from msgspec.structs import asdict, replace

from pyramid_solitaire import wire
from pyramid_solitaire.races import transitions
from pyramid_solitaire.races.opening import (
    Deal,
    check_settings,
    refuse_if_crowded,
    refuse_listing,
    scheduled,
)
from pyramid_solitaire.races.race import Race, too_late
from pyramid_solitaire.races.transitions import refuse_unless_host
from pyramid_solitaire.wire.errors import (
    ForbiddenError,
    InvalidRequestError,
    LimitReachedError,
    NotFoundError,
)

MAX_BARRED = 100

_AT_ANY_TIME = {"title", "locked", "host_id"}


def check_change(race: Race, player_id: str, form: wire.RaceChange, now: datetime) -> None:
    refuse_unless_host(race, player_id, "change a race")
    if _given(form).keys() - _AT_ANY_TIME:
        _refuse_if_begun(race)
    check_settings(race.format, race.start, form, now)
    if form.title and race.terms.title_locked:
        raise ForbiddenError("The operator has removed this race's title")
    refuse_listing(race.terms.club_id, form)
    rivals = race.terms.rivals if form.rivals is None else form.rivals
    taken = max(len(race.seats), 1) + len(race.ghosts) + len(rivals)
    refuse_if_crowded(taken, form.max_players or race.max_players, form)
    if form.difficulty and form.seed is None and not race.secret:
        raise InvalidRequestError("a typed seed has its own; make `seed` blank", "difficulty")
    if form.rounds and form.rounds < race.round:
        raise InvalidRequestError(f"this is round {race.round} already", "rounds")
    if form.host_id not in (None, race.host_id):
        heir = race.seat_of(form.host_id)
        if not heir or heir.gone or heir.player_id in race.terms.barred:
            raise InvalidRequestError("the new host has to have a seat in this race", "host_id")


def change(race: Race, form: wire.RaceChange, deal: Deal | None, now: datetime) -> Race:
    """Takes a form that has been checked. The host's own seat is the caller's to see to."""
    given = _given(form)
    race = race.with_recordings(deal.recordings if deal else race.recordings)
    if deal:
        # Whoever types a seed may see it. One that somebody else typed stays theirs.
        creator_id = race.host_id if form.seed else race.creator_id
        race = replace(race, creator_id=creator_id, **deal.cards())
    if form.seed or "difficulty" in given:
        race = race.with_terms(asked_difficulty=form.difficulty or None)
    plain = ("time_limit_s", "max_players", "host_id")
    race = replace(race, **{name: given[name] for name in plain if name in given})
    if "scheduled_for" in given:
        race = replace(race, scheduled_for=scheduled(form), countdown_at=scheduled(form))
    flags = ("locked", "allow_bots", "listed", "open_tables")
    race = race.with_terms(
        **{name: given[name] for name in flags if name in given},
        **{name: given[name] or None for name in ("title", "rounds") if name in given},
        **({"wants_rating": form.rated} if "rated" in given else {}),
    )
    return transitions.noting_action(race, race.host_id, now)


def remove(race: Race, player_id: str, now: datetime) -> Race:
    """Bars the player. They keep a seat only for a result that others have raced against."""
    if player_id == race.host_id:
        raise InvalidRequestError("the host cannot be removed; leave, or hand over", "player_id")
    if player_id not in race.terms.barred:
        if len(race.terms.barred) >= MAX_BARRED:
            raise LimitReachedError(f"A series bars at most {MAX_BARRED} players; lock it instead")
        race = race.with_terms(barred=(*race.terms.barred, player_id))
    seat = race.seat_of(player_id)
    if seat and not race.over and (race.start == "anytime" or not seat.progress):
        race = transitions.without_seat(race, seat, now)
    return transitions.noting_action(race, race.host_id, now)


def remove_recording(race: Race, racer_id: str, now: datetime) -> Race:
    _refuse_if_begun(race)
    race = race.with_recordings(one for one in race.recordings if one.id != racer_id)
    return transitions.noting_action(race, race.host_id, now)


def lift_bar(race: Race, player_id: str) -> Race:
    if player_id not in race.terms.barred:
        raise NotFoundError("No player with this id is barred from this race")
    return race.with_terms(barred=tuple(one for one in race.terms.barred if one != player_id))


def close_series(race: Race, now: datetime) -> Race:
    """Makes this round the last. One that is under way is played out."""
    race = replace(race, closes_series=True)
    return transitions.close(race, race.host_id, now) if race.takes_players else race


def abdicate(race: Race, now: datetime) -> Race:
    """The host is deleting their player. A race that nobody can take over is closed."""
    passed_on = transitions.hand_over(race)
    if passed_on.host_id == race.host_id and race.takes_players:
        return transitions.close(race, race.host_id, now)
    return passed_on


def _refuse_if_begun(race: Race) -> None:
    if not race.takes_players or any(seat.progress for seat in race.seats):
        raise too_late(race)


def _given(form: wire.RaceChange) -> dict[str, object]:
    return {name: value for name, value in asdict(form).items() if value is not None}
