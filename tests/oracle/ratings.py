"""Ratings, from every race in the order of their finishing."""

from collections import Counter, defaultdict

from openskill.models import PlackettLuce

from tests.oracle.facts import DAY

RATED_MEETINGS_A_DAY = 5
CEILING = 1500


class Ratings:
    def __init__(self, facts):
        self.latest = {}
        """By player id and mode: the rating, and when it last moved."""
        self.changes = {}
        """By race code and player id."""
        self.reasons = {}
        """By race code and player id: why the rating stood still."""
        self._players = facts.players
        self._model = PlackettLuce()
        self._skills = {}
        self._meetings = Counter()
        self._rated_at = defaultdict(list)
        finished = [race for race in facts.races if race.finished_at]
        for race in sorted(finished, key=lambda race: race.finished_at):
            self._rate(race)

    def is_provisional(self, player_id, at):
        times = self._rated_at[player_id]
        return len(times) < 10 or at < times[0] + 2 * DAY

    def _rate(self, race):
        at = race.finished_at
        results = {game.player_id: self._result(race, game) for game in race.games}
        for player_id, result in results.items():
            if result is None or isinstance(result, str):
                self.reasons[race.code, player_id] = result
                continue
            self.changes[race.code, player_id] = _shown(result) - _shown(
                self._skill(race, player_id)
            )
            self._skills[player_id, race.passes] = result
            self.latest[player_id, race.passes] = _shown(result), at
            self._rated_at[player_id].append(at)
            self._meetings.update((at.date(), player_id, rival) for rival in results)

    def _result(self, race, own):
        """The new skill, or the reason that there is none. A deleted player has neither."""
        if race.unrated_reason or self._players[own.player_id].was_deleted(race.finished_at):
            return race.unrated_reason
        if own.end_reason == "timeout" and not own.moves and not own.came:
            return "absent"
        rivals = [game for game in race.games if game is not own]
        if not rivals:
            return "no_rivals"
        rivals = [game for game in rivals if game.counts_for(own)]
        if not rivals:
            return "only_bots"
        rivals = [game for game in rivals if game.moves]
        if not rivals:
            return "idle_rivals"
        day = race.finished_at.date()
        rivals = [
            game
            for game in rivals
            if self._meetings[day, own.player_id, game.player_id] < RATED_MEETINGS_A_DAY
        ]
        if not rivals:
            return "met_enough"
        return self._under_the_ceiling(race, own, rivals)

    def _under_the_ceiling(self, race, own, rivals):
        established = [
            game for game in rivals if not self.is_provisional(game.player_id, race.finished_at)
        ]
        full, earned = self._against(race, own, rivals), self._against(race, own, established)
        if _shown(full) <= max(CEILING, _shown(earned)):
            return full
        if _shown(earned) >= CEILING:
            return earned if established else "provisional_rivals"
        share = (CEILING - _exact(earned)) / (_exact(full) - _exact(earned))
        return self._model.rating(
            earned.mu + share * (full.mu - earned.mu),
            earned.sigma + share * (full.sigma - earned.sigma),
        )

    def _against(self, race, own, rivals):
        if not rivals:
            return self._skill(race, own.player_id)
        field = [game for game in race.standings if game is own or game in rivals]
        # All who cleared nothing share a place, and those who made no move share the one behind.
        places = [
            place if game.cleared else len(field) if game.moves else len(field) + 1
            for place, game in enumerate(field)
        ]
        skills = [self._skill(race, game.player_id) for game in field]
        teams = [[self._model.rating(skill.mu, skill.sigma)] for skill in skills]
        return self._model.rate(teams, places)[field.index(own)][0]

    def _skill(self, race, player_id):
        if self._players[player_id].was_deleted(race.finished_at):
            return self._model.rating()
        return self._skills.get((player_id, race.passes)) or self._model.rating()


def _exact(skill):
    return 1000 + 40 * (skill.mu - 3 * skill.sigma)


def _shown(skill):
    return round(_exact(skill))
