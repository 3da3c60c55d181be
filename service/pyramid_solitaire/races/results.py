"""All that a race's games and its finish count towards, in the transaction that ends them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.metrics import RACES_FINISHED
from pyramid_solitaire.infra.outages import Outages, overlaps
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.leaderboards import club_points
from pyramid_solitaire.leaderboards.meetings import pairs_met_enough
from pyramid_solitaire.leaderboards.ratings import Finisher, Pairs, rate_race
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.leaderboards.stats.racing import Experience, experiences
from pyramid_solitaire.leaderboards.stats.store import (
    Rating,
    is_rated_in_public,
    rating_of,
    ratings_of,
    save_rating,
)
from pyramid_solitaire.players.locks import LockedPlayers, lock_players, locked_players
from pyramid_solitaire.races.model import scoring
from pyramid_solitaire.races.model.playback import play_back
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage import standings


@dataclass
class Results:
    games: GameStore
    endings: Endings
    boards: Scoring
    outages: Outages

    async def record_games(
        self, tx: Transaction, race: Race, ended: Sequence[Game], players: LockedPlayers | None
    ) -> tuple[Race, list[Game]]:
        """For a race that goes on, or was cancelled. Only a finish puts its games on boards."""
        if race.has_games_to_reveal:
            games, players = await tx.read(
                self.games.locked_in(race.code, with_ended=True),
                locked_players([game.player_id for game in ended]),
            )
            return await self._record_and_reveal(tx, race, ended, games, players)
        players = players or await lock_players(tx, [game.player_id for game in ended])
        open_tables = race.settings.open_tables
        return race, await self.endings.record(tx, ended, players, others_visible=open_tables)

    async def finish(
        self, tx: Transaction, race: Race, ended: Sequence[Game]
    ) -> tuple[Race, list[Game]]:
        """Takes a race that has just finished, and the games that ended with it.

        Returns the race with its changes of rating, and all its games, revealed.
        """
        assert race.finished_at
        racer_ids = [entry.player_id for entry in race.entries if entry.progress]
        rated_ids = racer_ids if scoring.is_rated(race) else []
        outages, games, players, experience, met_enough = await tx.read(
            self.outages.since(race.starts_at or race.finished_at),
            self.games.locked_in(race.code, with_ended=True),
            locked_players(racer_ids),
            experiences(rated_ids),
            pairs_met_enough(rated_ids, race.finished_at),
        )
        race, revealed = await self._record_and_reveal(tx, race, ended, games, players)
        outcomes = [
            replace(Outcome.of(game), club_only=bool(race.room.club_id)) for game in revealed
        ]

        last_at = max((game.at for game in outcomes), default=race.created_at)
        if rated_ids and race.starts_at and overlaps(outages, race.starts_at, last_at):
            race = replace(race, interrupted=True)
        race, ratings = await _rate(tx, race, players, experience, met_enough)
        held_ids = {game.id for game in revealed if game.held}
        gains = await club_points.add_race(tx, _club_scores(race, players), held_ids)
        await self.boards.score_race(tx, players, outcomes, ratings, gains)
        await standings.add_round(tx, race, scoring.scores(play_back(race, race.changed_at).race))

        tx.after_commit(RACES_FINISHED.inc)
        return race, revealed

    async def _record_and_reveal(
        self,
        tx: Transaction,
        race: Race,
        ended: Sequence[Game],
        games: Sequence[Game],
        players: LockedPlayers,
    ) -> tuple[Race, list[Game]]:
        """`games` are all of the race's, as they were stored before `ended` ended."""
        ended = [game.revise(revealed=True) for game in ended]
        ended_ids = {game.id for game in ended}
        others = [game.revise(revealed=True) for game in games if game.id not in ended_ids]
        await self.games.save(tx, *others)
        open_tables = race.settings.open_tables
        revealed = others + await self.endings.record(
            tx, ended, players, others_visible=open_tables
        )
        for game in revealed:
            race = race.with_game(game)
        return race, revealed


async def _rate(
    tx: Transaction,
    race: Race,
    players: LockedPlayers,
    experience: Mapping[str, Experience],
    met_enough: Pairs,
) -> tuple[Race, list[Rating]]:
    if not (scoring.is_rated(race) and race.finished_at):
        return race, []
    passes, at = race.deal.passes, race.finished_at
    finishers = [
        Finisher(
            entry.player_id,
            rating_of(players[entry.player_id], passes),
            provisional=experience[entry.player_id].is_provisional(at),
            is_person=entry.is_person,
            moved=entry.moved,
            cleared=entry.cleared > 0,
            absent=entry.unrated_reason == "absent",
            held=entry.was_held,
        )
        for entry in scoring.ranking(race)
    ]
    results = rate_race(finishers, met_enough, with_recordings=bool(race.recordings))
    ratings = []
    for player_id, before, *_ in finishers:
        player, result = players[player_id], results[player_id]
        if player.deleted or isinstance(result, str):
            race = race.with_entry(player_id, unrated_reason=None if player.deleted else result)
            continue
        club_only = bool(race.room.club_id) and not is_rated_in_public(player, passes)
        rating = Rating(
            player_id, passes, result, at, club_only, experience[player_id].after_race(at)
        )
        await save_rating(tx, player, rating)
        # A player stops being provisional in every pass mode at once.
        is_settled_now = rating.experience.established_at != experience[player_id].established_at
        ratings += ratings_of(player, rating.experience) if is_settled_now else [rating]
        race = race.with_entry(
            player_id,
            rating_change=result - before,
            unrated_reason=None,
            experience=rating.experience,
        )
    return race, ratings


def _club_scores(race: Race, players: LockedPlayers) -> dict[str, club_points.ClubPoints]:
    """By game id. They are worked out without the race's recordings."""
    club_id, at = race.room.club_id, race.finished_at
    if not (club_id and at and scoring.counts_for_club(race)):
        return {}
    game_ids = {entry.player_id: entry.progress.game_id for entry in race.entries if entry.progress}
    return {
        game_ids[score.racer_id]: club_points.ClubPoints(
            score.racer_id, race.deal.passes, club_id, at, score.points
        )
        for score in scoring.scores(race)
        if score.points and not players[score.racer_id].deleted
    }
