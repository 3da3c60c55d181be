"""Plays two days of every sort of game and race, then backs them up.

It runs in a release's tree, with that release's service and test helpers. Arguments: the backup
to write, and a JSON file for who and what is in it, and for what the API said of it all.
"""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

from tests.support.guest import running_race
from tests.support.serve import COMMAND
from tests.support.stage import staged

PUBLIC_URL = "https://pyramid.example"
SEED = "pizza-night"
MODES = ("1", "3", "unlimited")


class Story:
    def __init__(self, stage):
        self.stage = stage
        names = {"ann": "Ann", "ben": "Zoë \\N 雪", "cy": "O'Brien", "dee": "Dee"}
        names |= {"hidden": "Rude Name", "deleted": "Soon Gone", "idle": None}
        self.players = {label: stage.guest(name) for label, name in names.items()}
        self.players["bot"] = stage.guest("Robo", bot=True)
        self.open_games, self.races = {}, {}

    def cast(self, labels):
        return [self.players[label] for label in labels.split()]

    def leave_open(self, label, player, game, moves=5):
        """Plays the start of a winning line, and notes the rest."""
        line = self.stage.solution(game)
        self.players[player].play(game, line[:moves])
        self.open_games[label] = {"player": player, "id": game["id"], "rest": line[moves:]}

    def finish(self, race, winner, *losers):
        winner.win(winner.race_game(race), seconds=20)
        for loser in losers:
            loser.resign(loser.clear_some(loser.race_game(race)))
            self.stage.wait(1)
        assert winner.race(race)["status"] == "finished"

    def rematch(self, race, host, *rivals):
        again = host.race(race, "rematch", 201)
        for rival in rivals:
            rival.race(race, "rematch")
        self.stage.wait(15)
        host.race(again, "start")
        self.stage.wait(3)
        return again

    def anytime(self, label, host, *rivals, **form):
        race = self.races[label] = host.post("/races", 201, start="anytime", **form)
        for rival in rivals:
            rival.race(race, "join")
        return race

    def ended_games(self):
        ann, ben, cy, hidden, deleted, bot = self.cast("ann ben cy hidden deleted bot")
        ann.post("/me/tokens", 201, label="phone")
        for seconds, player in enumerate((ann, ben, hidden, deleted, bot), 20):
            player.win(player.deal(seed=SEED), seconds)
            player.win(player.deal(kind="ranked"), seconds)
        ann.win(ann.deal(kind="ranked"), 15)
        for passes in ("1", "unlimited"):
            ben.win(ben.deal(kind="ranked", passes=passes), 40)
        ben.resign(ben.clear_some(ben.deal(kind="ranked")))
        cy.win(cy.play(cy.deal(seed=SEED), ["draw", "undo"]), 9)
        cy.resign(cy.move(cy.deal(deck=cy.get(f"/deals/{SEED}")["deck"], passes="1"), "draw"))
        stuck = cy.deal(kind="ranked", passes="1")
        while stuck["status"] == "playing":
            stuck = cy.move(stuck, "draw" if stuck["stock"] else stuck["legal_moves"][0])
        cy.clear_some(cy.deal(kind="ranked"))  # Its hour runs out.
        for player in (ann, deleted, bot):
            player.win(player.deal(kind="daily"), 30)
        ben.resign(ben.clear_some(ben.deal(kind="daily")))

    def ended_races(self):
        ann, ben, cy, dee, deleted, bot = self.cast("ann ben cy dee deleted bot")
        first = self.races["first of a chain"] = running_race(ann, ben, cy)
        self.finish(first, ann, ben, cy)
        second = self.races["second of a chain"] = self.rematch(first, ben, ann, cy)
        self.finish(second, ben, cy, ann)
        last = self.races["last of a chain"] = self.rematch(second, ann, ben)
        self.finish(last, ann, ben)

        hosted = self.races["hosted by the deleted"] = running_race(deleted, dee, bot, passes="1")
        self.finish(hosted, deleted, bot, dee)
        typed = self.races["timed out"] = running_race(cy, dee, seed=SEED, time_limit_s=10)
        dee.clear_some(dee.race_game(typed))
        self.races["cancelled"] = dee.race(dee.post("/races", 201), "close")

        race = self.anytime("anytime, finished", ben, ann, deleted, passes="unlimited")
        for player in (ben, ann, deleted):
            player.race(race, "start")
            player.win(player.race_game(race), 12)
        ben.race(race, "close")

    def open_play(self):
        ann, ben, cy, dee, bot = self.cast("ann ben cy dee bot")
        ann.win(ann.deal(kind="ranked"), 25)
        ann.win(ann.deal(kind="daily"), 35)
        self.leave_open("practice", "dee", dee.deal(passes="unlimited"))
        self.leave_open("practice, unplayed", "dee", dee.deal(), moves=0)
        hinted = cy.deal()
        cy.post(f"/games/{hinted['id']}/hint")
        self.leave_open("practice, hinted", "cy", hinted)
        self.leave_open("ranked", "ann", ann.deal(kind="ranked"))
        self.leave_open("daily", "ben", ben.deal(kind="daily"))

        race = self.anytime("anytime, open", ann, ben, cy)
        for player in (ann, ben):
            player.race(race, "start")
        ann.win(ann.race_game(race), 14)
        self.leave_open("anytime, open", "ben", ben.race_game(race))
        race = self.anytime("anytime, closed", dee, bot, seed=SEED)
        dee.race(race, "start")
        self.leave_open("anytime, closed", "dee", dee.race_game(race))
        dee.race(race, "close")

        race = self.races["before a rematch"] = running_race(cy, dee)
        self.finish(race, cy, dee)
        race = self.races["running"] = running_race(ann, ben)
        self.leave_open("running", "ben", ben.race_game(race))
        race = self.races["running, won"] = running_race(dee, cy)
        dee.win(dee.race_game(race), 10)
        self.leave_open("running, won", "cy", cy.race_game(race))
        self.races["rematch lobby"] = cy.race(self.races["before a rematch"], "rematch", 201)
        race = self.races["lobby"] = ben.post("/races", 201, time_limit_s=90, max_players=3)
        dee.race(race, "join")
        dee.race(race, "ready")
        race = self.races["countdown"] = bot.post("/races", 201)
        ann.race(race, "join")
        bot.race(race, "start")

    def questions(self, days):
        """Who asks, and for what."""
        games = self.stage.sql("SELECT id, player_id, seed, end_reason FROM games ORDER BY id")
        for label, player in self.players.items():
            yield from ((label, path) for path in ("/me", "/me/stats", "/me/export"))
            for game in games:
                if game["player_id"] == player.id and not game["end_reason"]:
                    yield label, f"/games/{game['id']}"
        for path in ("tokens", "games?kind=race", "games?status=won&passes=3", "races?limit=3"):
            yield "ann", f"/me/{path}"
        yield from ((None, f"/games/{game['id']}/replay") for game in games)
        resigned = next(game for game in games if game["end_reason"] == "resigned")
        yield None, f"/games/{resigned['id']}/review"
        yield from ((None, f"/races/{race['code']}") for race in self.races.values())
        yield from (("ann", f"/daily/{mode}?date={day}") for mode, day in product(MODES, days[1:]))
        yield "ann", f"/daily/3?date={days[0]}"

        def board(passes="3", **query):
            return "ann", f"/leaderboards/{passes}?{urlencode(query)}"

        for name in ("fastest", "fewest_moves", "wins", "streak", "rating"):
            yield from (board(passes, board=name, players="all") for passes in MODES)
            yield from (board(board=name, players=who) for who in ("people", "bots", "friends"))
        for name, period in product(("fastest", "fewest_moves", "wins"), ("day", "week", "month")):
            yield board(board=name, period=period)
        yield from (board(board="daily", date=day, players="all") for day in days)
        shown = "SELECT DISTINCT passes, seed FROM games WHERE revealed AND seed IS NOT NULL"
        for passes, seed in sorted(map(tuple, self.stage.sql(shown))):
            yield board(passes, board="deal", seed=seed, players="all")
        # A client may hold a cursor across an upgrade.
        yield board(limit=1, cursor=self.players["ann"].board(limit=1)["next"])
        cursor = self.players["ann"].get("/me/games", limit=2)["next"]
        yield "ann", f"/me/games?limit=2&cursor={cursor}"

    def answer(self, label, path):
        response = self.players.get(label, self.stage.nobody).request("GET", path)
        assert response.status_code in (200, 401, 403, 404), response.text
        return {"as": label, "path": path, "status": response.status_code, "body": response.json()}


def main(backup, notes):
    with staged(public_url=PUBLIC_URL) as stage:
        story = Story(stage)
        days = [stage.clock().date()]
        story.ended_games()
        story.ended_races()
        stage.operate("hide", story.players["hidden"].id)
        stage.wait(days=1)
        story.players["deleted"].delete("/me")
        days.append(stage.clock().date())
        story.open_play()
        answers = [story.answer(*question) for question in story.questions(days)]
        facts = {
            "now": stage.clock().isoformat(),
            "public_url": PUBLIC_URL,
            "players": {k: {"id": one.id, "token": one.token} for k, one in story.players.items()},
            "open_games": story.open_games,
            "races": {label: race["code"] for label, race in story.races.items()},
        }
        subprocess.run(
            [*COMMAND, "backup", backup, "--database-url", stage.database_url], check=True
        )
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in facts.items()]
    listed = ",\n".join(json.dumps(answer, separators=(",", ":")) for answer in answers)
    Path(notes).write_text("\n".join(["{", *lines, '"answers": [', listed, "]}\n"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
