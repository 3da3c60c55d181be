"""Ratings, from every race in the order of their finishing."""

from collections import Counter, defaultdict

from tests.oracle.facts import DAY

RATED_MEETINGS_A_DAY = 5
CEILING = 1200


class Ratings:
    def __init__(self, facts):
        self.latest = {}
        """By player id and mode: the rating, and when it last moved."""
        self.public = set()
        """The player ids and modes that have been rated outside a club."""
        self.changes = {}
        """By race code and player id."""
        self.reasons = {}
        """By race code and player id: why the rating stood still."""
        self._players = facts.players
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
            self.changes[race.code, player_id] = result - self._rating(race, player_id)
            self.latest[player_id, race.passes] = result, at
            if not race.club_id:
                self.public.add((player_id, race.passes))
            self._rated_at[player_id].append(at)
            self._meetings.update((at.date(), player_id, rival) for rival in results)

    def _result(self, race, own):
        """The new rating, or the reason that there is none. A deleted player has neither."""
        if race.unrated_reason or self._players[own.player_id].was_deleted(race.finished_at):
            return race.unrated_reason
        if own.end_reason == "timeout" and not own.moves and not own.came:
            return "absent"
        if own.was_held:
            return "held"
        rivals = [game for game in race.games if game is not own]
        if not rivals:
            return "no_rivals"
        rivals = [game for game in rivals if game.counts_for(own)]
        if not rivals:
            return "only_bots"
        rivals = [game for game in rivals if not game.was_held]
        if not rivals:
            return "held_rivals"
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
        if not established and CEILING <= earned < full:
            return "provisional_rivals"
        return min(full, max(CEILING, earned))

    def _against(self, race, own, rivals):
        rating, surprise = self._rating(race, own.player_id), 0
        for rival in rivals:
            lead = _place(race, rival) - _place(race, own)
            odds = 10 ** ((rating - self._rating(race, rival.player_id)) / 400)
            surprise += (1 if lead > 0 else 0 if lead < 0 else 0.5) - odds / (1 + odds)
        return rating + round(48 * surprise / (len(rivals) or 1))

    def _rating(self, race, player_id):
        if self._players[player_id].was_deleted(race.finished_at):
            return 1000
        return self.latest.get((player_id, race.passes), [1000])[0]


def _place(race, game):
    """All who cleared nothing share a place, and those who made no move share the one behind."""
    return race.standings.index(game) if game.cleared else len(race.games) + (not game.moves)
