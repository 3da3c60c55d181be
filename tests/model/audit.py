"""Holds what the API answers against the oracle."""

from calendar import monthrange

from tests.model.ledger import DAY
from tests.oracle import series
from tests.oracle.boards import AUDIENCES, boards, listed
from tests.oracle.ratings import Ratings
from tests.oracle.statistics import statistics


class Audit:
    def __init__(self, town):
        self.town = town
        self.random = town.random
        self._seen = {}
        self._club_boards = set()

    def run(self, *, everything=False):
        """Reads all that should have changed, and a sample of what should not."""
        self.facts = facts = self.town.ledger.as_facts()
        all_stats, ratings, all_boards = statistics(facts), Ratings(facts), boards(facts)
        for player in self.town.ledger.living:
            stats = all_stats[player.id]
            if self._changed(player, stats) or everything or self.random.random() < 0.2:
                found = self.town.guest(player).get("/me/stats")
                assert found.keys() == stats.keys()
                for passes in stats:
                    assert found[passes] == stats[passes]
                self.town.reached["a daily streak"] += stats["3"]["daily_streak"] > 1
        for race in facts.races:
            state = [race.finished_at, race.removed_ids, *(game.end_reason for game in race.games)]
            if race.games and (self._changed(race.code, state) or everything):
                self._check_race(race, ratings)
        for rounds in series.all_series(facts):
            state = [(race.finished_at, race.closes_series, race.removed_ids) for race in rounds]
            if rounds[0].games and (self._changed(("series", rounds[0].code), state) or everything):
                self._check_series(rounds)
        sample = self.random.sample(list(all_boards), min(2, len(all_boards)))
        for board, entries in all_boards.items():
            state = [(entry, facts.players[entry.player_id]) for entry in entries]
            if not board.club_id and (self._changed(board, state) or everything or board in sample):
                self._check_board(board, entries)

    def run_in_club(self, club_id, members):
        """Reads every board that there has ever been, among these players."""
        self.facts = self.town.ledger.as_facts()
        all_boards, ids = boards(self.facts), {member.id for member in members}
        self._club_boards |= {board for board in all_boards if board.club_id in (None, club_id)}
        for board in sorted(self._club_boards, key=str):
            entries = [entry for entry in all_boards.get(board, ()) if entry.player_id in ids]
            audience = self.random.choice(["all", "people", *AUDIENCES])
            self._check_view(board, entries, self.random.choice(members), audience, None, club_id)
        return {board: all_boards.get(board, []) for board in self._club_boards}

    def _changed(self, subject, state):
        before, self._seen[subject] = self._seen.get(subject), state
        return before != state

    def _check_race(self, race, ratings):
        shown = self.town.guest(None).get(f"/races/{race.code}")
        finished = bool(race.finished_at)
        assert (shown["status"] == "finished", shown["winner_id"]) == (finished, race.winner_id)
        for racer in shown["players"]:
            removed = racer["id"] in race.removed_ids
            assert (racer["removed"], racer["name"] == "Removed player") == (removed, removed)
        if finished:
            names = "game_id", "rank", "points", "rating_change", "unrated_reason"
            assert [
                tuple(racer[name] for name in names)
                for racer in shown["players"][: len(race.games)]
            ] == [
                (
                    game.id,
                    rank,
                    series.points(race)[game.player_id],
                    ratings.changes.get((race.code, game.player_id)),
                    ratings.reasons.get((race.code, game.player_id)),
                )
                for rank, game in enumerate(race.standings, 1)
            ]

    def _check_series(self, rounds):
        shown = self.town.guest(None).get(f"/series/{self.random.choice(rounds).code}")
        assert (shown["race_codes"], shown["finished"], series.standings_in(shown)) == (
            [race.code for race in rounds],
            series.is_finished(rounds),
            series.standings(rounds),
        )

    def _check_board(self, board, entries):
        viewer = self.random.choice(self.town.ledger.living)
        audience = self.random.choice(list(AUDIENCES))
        self._check_view(board, entries, viewer, "all", self.town.caching_worker)
        self._check_view(board, entries, viewer, audience, None)

    def _check_view(self, board, entries, viewer, audience, worker, club_id=None):
        shown = listed(self.facts, entries, audience, viewer.id, club_id=club_id)
        rows = [
            _row(entry, rank, self.facts.players[entry.player_id])
            for rank, entry in enumerate(shown, 1)
        ]
        mine = next((row for row in rows if row["player"]["id"] == viewer.id), None)
        limit = self.random.choice((1, 2, 3, 4, 50))
        query = self._query(board) | {"players": audience, "limit": limit, "club": club_id}
        start = 0
        if self.random.random() < 0.4:
            query["around"] = "me"
            if mine:
                start = max(0, min(mine["rank"] - 1 - limit // 2, len(rows) - limit))
                self.town.reached["a page around a player far down"] += start > 0
        while True:
            page = self.town.guest(viewer, worker).board(board.passes, **query)
            assert (page["items"], page["total"], page["my_entry"]) == (
                rows[start : start + limit],
                len(rows),
                mine,
            ), query
            start += limit
            assert bool(page["next"]) == (start < len(rows)), query
            if not page["next"]:
                return
            self.town.reached["a second page"] += 1
            query["cursor"] = page["next"]

    def _query(self, board):
        query = {"board": board.name, "period": board.period}
        if board.seed:
            query["seed"] = board.seed
        if first := board.first_day:
            length = {"week": 7, "month": monthrange(first.year, first.month)[1]}
            days = [first + count * DAY for count in range(length.get(board.period, 1))]
            current = self.facts.today in days
            if not current or self.random.random() < 0.5:
                query["date"] = self.random.choice(days).isoformat()
            self.town.reached[f"an earlier {board.period}"] += not current
        return query


def _row(entry, rank, player):
    game = entry.game
    return {
        "rank": rank,
        "player": {"id": player.id, "name": "Guest", "bot": bool(player.bot_since)},
        "value": entry.value,
        "achieved_at": entry.achieved_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "game_id": game and game.id,
        "cleared": game and game.cleared,
        "moves": game and game.moves,
        "elapsed_ms": game and game.elapsed_ms,
        "provisional": entry.provisional,
    }
