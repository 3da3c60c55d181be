"""Who won a race, and what it counts for."""

from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.series import Score, points_for


def ranking(race: Race) -> list[Entry]:
    """The racers who have a game, best first. Between equals, the order of joining stands."""
    ordered = [(entry.progress.order, entry) for entry in race.entries if entry.progress]
    return [entry for _, entry in sorted(ordered, key=lambda pair: pair[0])]


def winner(race: Race) -> Entry | None:
    """Coming first is a win only with a card cleared, and against someone who played."""
    first = next(iter(ranking(race)), None) if race.finished_at else None
    if not (first and first.cleared):
        return None
    field = [entry for entry in race.entries if entry.moved and entry.counts_for(first)]
    return first if len(field) > 1 else None


def scores(race: Race) -> list[Score]:
    """What each racer with a game scores once the race has finished. A ghost scores nothing."""
    ranked = ranking(race) if race.finished_at else []
    scorers = [each for each in ranked if not (each.recording and each.recording.ghost_of)]
    return [
        Score(
            entry.player_id,
            rank,
            points_for(
                cleared=game.cleared,
                won=game.end_reason == "cleared",
                ranked_below=len(scorers) - rank,
            ),
            game.cleared,
            game.elapsed_ms,
        )
        for rank, entry in enumerate(scorers, 1)
        if (game := entry.progress)
    ]


def gives_club_points(race: Race) -> bool:
    is_fair = race.deal.secret and not race.settings.open_tables
    return bool(race.room.club_id) and race.host_may_score and is_fair


def counts_for_club(race: Race) -> bool:
    people = sum(entry.is_person and entry.moved for entry in race.entries)
    return gives_club_points(race) and people > 1


def unrated_reason(race: Race) -> str | None:
    """Why the whole race is unrated, or None if it is rated."""
    if race.start == "anytime":
        return "anytime"
    if not race.deal.secret:
        return "typed_seed"
    if race.settings.open_tables:
        return "open_tables"
    if not race.settings.rated:
        return "opted_out"
    return "outage" if race.interrupted else None


def is_rated(race: Race) -> bool:
    return unrated_reason(race) is None
