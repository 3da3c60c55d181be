"""What holds of every race, whatever its host, its racers and the operator do."""

from datetime import datetime

from pyramid_solitaire.rules import shuffle

IDLE_LIMIT_S, LONG_IDLE_LIMIT_S, CLOSE_WARNING_S = 45, 120, 15

_at = datetime.fromisoformat


class Promises:
    def __init__(self, rooms):
        self.rooms, self.reached = rooms, rooms.reached
        self._one_deal, self._club_points = set(), {}

    def check(self, rounds):
        self.rooms.refresh(rounds)
        for each in rounds:
            self._results_stay(each)
            self._only_warned_racers_are_cut_off(each)
            self._race_ends_in_time(each)
            self._games_have_one_deal(each)
        if any(each.over and each.shown["club_id"] for each in rounds):
            self._club_points_stay()
        self._blocked_players_reach_nobody()

    def _results_stay(self, each):
        race = each.shown
        found = {racer["id"]: racer | {"winner_id": race["winner_id"]} for racer in race["players"]}
        for racer_id, result in each.results.items():
            assert racer_id in found, "a game has gone from its race"
            assert {name: found[racer_id][name] for name in result} == result, "a result changed"
        for racer_id, racer in found.items():
            if racer["rank"]:
                ended = racer["status"] != "playing"
                names = ["status", "cleared", "moves", "elapsed_ms"] * ended
                names += ["rank", "points", "rating_change", "winner_id"] * each.over
                each.results[racer_id] = {name: racer[name] for name in names}

    def _club_points_stay(self):
        rooms = self.rooms
        query = {"board": "points", "period": "all", "players": "all", "club": rooms.club["id"]}
        board = rooms.owner.on(rooms.stage.workers[0]).board(**query)
        points = {entry["player"]["id"]: entry["value"] for entry in board["items"]}
        for player_id in self._club_points.keys() - rooms.banned - rooms.deleted:
            assert points.get(player_id, 0) >= self._club_points[player_id], "club points have gone"
        self._club_points |= points
        self.reached["club points"] += bool(points)

    def _only_warned_racers_are_cut_off(self, each):
        ended = {racer["id"] for racer in each.shown["players"] if racer["elapsed_ms"] is not None}
        for racer_id in sorted(ended - each.judged_ids - each.ended_at.keys()):
            game = self.rooms.guest(racer_id).race_game(each.shown)
            assert game["end_reason"] == "timeout", "someone else gave a game up"
            causes = [cause for cause, holds in self._causes(each, game).items() if holds]
            assert causes, "a racer was cut off"
            if len(causes) == 1:
                self.reached[f"an ending by {causes[0]}"] += 1
        each.judged_ids |= ended

    def _causes(self, each, game):
        race, end = each.shown, _at(game["finished_at"])

        def has_run(seconds, since):
            return self.rooms.time_served(since, end) >= seconds

        causes = {"the time limit": has_run(race["time_limit_s"], _at(game["started_at"]))}
        if race["start"] == "anytime":
            return causes
        winners = [one["id"] for one in race["players"] if one["status"] == "won"]
        last_moves = [at for _, at in each.moves]
        return causes | {
            "a last call": race["last_call_s"]
            and any(has_run(race["last_call_s"], each.ended_at[one]) for one in winners),
            "a close": each.closed_at and has_run(CLOSE_WARNING_S, each.closed_at),
            "idleness": each.ended_at
            and has_run(IDLE_LIMIT_S, max([min(each.ended_at.values()), *last_moves])),
        }

    def _race_ends_in_time(self, each):
        race = each.shown
        if each.over or not race["starts_at"]:
            return

        def served_since(moment):
            return self.rooms.time_served(moment, self.rooms.now)

        assert each.playing_ids or race["status"] == "countdown", "a race outlives its games"
        # A deadline that a mere request has just passed is met at the next wait.
        assert served_since(_at(race["starts_at"])) < race["time_limit_s"] + 1, "a race overruns"
        if each.ended_at:
            moments = [*each.ended_at.values(), *(at for _, at in each.moves)]
            quiet_s = served_since(max(_at(race["starts_at"]), *moments))
            assert quiet_s < LONG_IDLE_LIMIT_S + 1, "idlers hold a race up"

    def _games_have_one_deal(self, each):
        race = each.shown
        if race["status"] != "finished" or each.code in self._one_deal:
            return
        self._one_deal.add(each.code)
        for game_id in filter(None, (racer["game_id"] for racer in race["players"])):
            replay = self.rooms.stage.nobody.get(f"/games/{game_id}/replay")
            dealt = tuple(replay["deck"]), replay["passes"]
            assert dealt == (shuffle(race["seed"]), race["passes"]), "a game has another deal"

    def _blocked_players_reach_nobody(self):
        rooms = self.rooms
        for host_id, racer_id in rooms.imposed:
            assert (racer_id, host_id) not in rooms.blocks, "a blocked host seated the blocker"
        rooms.imposed.clear()
        for blocker in sorted({blocker for blocker, _ in rooms.blocks}):
            guest = rooms.guest(blocker)
            feed = guest.get("/me/events", limit=100)
            assert not feed["next"]
            for event in feed["items"] + guest.get("/me/invitations")["items"]:
                sender_id = event["by"] and event["by"]["id"]
                assert (blocker, sender_id) not in rooms.blocks, "a blocked player got through"
