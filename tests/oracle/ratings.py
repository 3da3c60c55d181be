"""Ratings, from every rated race in the order of their finishing."""

from collections import Counter

from openskill.models import PlackettLuce

RATED_MEETINGS_A_DAY = 5


class Ratings:
    def __init__(self, facts):
        self.latest = {}
        """By player id and mode: the rating, and when it last moved."""
        self.changes = {}
        """By race code and player id."""
        self.capped = 0
        """How often a rival was left out because the two had met enough that day."""
        self._players = facts.players
        self._model = PlackettLuce()
        self._skills = {}
        self._meetings = Counter()
        rated = [race for race in facts.races if race.together and race.secret and race.finished_at]
        for race in sorted(rated, key=lambda race: race.finished_at):
            self._rate(race)

    def _rate(self, race):
        at, games = race.finished_at, race.standings
        # All who cleared nothing share the last place.
        places = {
            self._players[game.player_id]: place if game.cleared else len(games)
            for place, game in enumerate(games)
        }
        before = {player: self._skill(player, race.passes, at) for player in places}
        met = set()
        for player in places:
            field = [one for one in places if player.was_bot(at) or not one.was_bot(at)]
            pairs = {one: (at.date(), frozenset((player, one))) for one in field}
            field = [
                one
                for one in field
                if one == player or self._meetings[pairs[one]] < RATED_MEETINGS_A_DAY
            ]
            self.capped += len(field) < len(pairs)
            if len(field) < 2 or player.was_deleted(at):
                continue
            met.update(pairs[one] for one in field)
            teams = [[self._model.rating(before[one].mu, before[one].sigma)] for one in field]
            [after] = self._model.rate(teams, [places[one] for one in field])[field.index(player)]
            self._skills[player.id, race.passes] = after
            self.latest[player.id, race.passes] = _shown(after), at
            self.changes[race.code, player.id] = _shown(after) - _shown(before[player])
        self._meetings.update(met)

    def _skill(self, player, passes, at):
        if (player.id, passes) not in self._skills or player.was_deleted(at):
            return self._model.rating()
        return self._skills[player.id, passes]


def _shown(skill):
    return round(1000 + 40 * (skill.mu - 3 * skill.sigma))
