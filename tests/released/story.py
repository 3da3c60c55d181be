"""Two days of play that leave a game, race, room and club in every state that can be stored.

The tests know each by its label. Eve is the player whom hosts remove, and Fay the one who leaves.
"""

from datetime import timedelta

from tests.api.test_outages import be_away

SEED = "pizza-night"
NAMES = {"ann": "Ann", "ben": "Zoë \\N 雪", "cy": "O'Brien", "dee": "Dee", "eve": "=1+1"}
NAMES |= {"fay": "Fay", "gil": "Gil", "hidden": "Rude Name", "banned": "Cheat", "idle": None}
NAMES |= {"deleted": "Soon Gone", "bot": "Robo"}


class Story:
    def __init__(self, stage):
        self.stage = stage
        self.players = {key: stage.guest(name, bot=key == "bot") for key, name in NAMES.items()}
        self.open_games, self.races, self.clubs, self.actions = {}, {}, {}, {}

    def play(self, earlier):
        """Gives the notes for the tests. Races with the shortest deadlines come last."""
        self.continue_from(earlier)
        days = [self.stage.clock().date().isoformat()]
        self.ended_games()
        self.ended_races()
        self.series()
        self.ended_removals()
        self.recordings()
        self.club_races()
        self.moderation()
        self.stage.wait(days=1)
        days.append(self.stage.clock().date().isoformat())
        self.open_solo_games()
        self.open_races()
        self.lobbies()
        self.open_removals()
        self.delete_a_player()
        self.outage()
        self.running_races()
        self.running_parties_and_events()
        self.countdown()
        self.quick_lobbies()
        return {
            "now": self.stage.clock().isoformat(),
            "days": days,
            "players": {label: (each.token, each.id) for label, each in self.players.items()},
            "races": {label: race["code"] for label, race in self.races.items()},
            "open_games": self.open_games,
            "clubs": self.clubs,
            "actions": self.actions,
        }

    def cast(self, labels):
        return [self.players[label] for label in labels.split()]

    def leave_open(self, label, player, game, moves=5):
        line = self.stage.solution(game)
        self.players[player].play(game, line[:moves])
        self.open_games[label] = {"player": player, "id": game["id"], "moves_to_win": line[moves:]}

    def lobby(self, label, host, *guests, **form):
        race = self.races[label] = host.post("/races", 201, **form)
        for guest in guests:
            guest.race(race, "join")
        return race

    def running(self, label, host, *guests, **form):
        race = host.race(self.lobby(label, host, *guests, **form), "start")
        self.stage.wait(3)
        return race

    def finish(self, race, *racers):
        """The racers each clear a card, and rank in this order."""
        for racer in racers:
            racer.resign(racer.clear_some(racer.race_game(race)))
            self.stage.wait(1)
        self.stage.wait(31)  # Nobody is connected now, so no rematch waits for anyone.
        return race

    def finished(self, label, host, *guests, **form):
        racers = [host, *guests] if form.get("seated", True) else guests
        return self.finish(self.running(label, host, *guests, **form), *racers)

    def rematch(self, label, race, opener):
        self.races[label] = opener.race(race, "rematch", 201)
        return self.races[label]

    def next_round(self, label, previous, host, *racers, **changes):
        """Opened and changed by the host, and played out by the racers."""
        race = self.rematch(label, previous, host)
        if changes:
            host.change(race, **changes)
        for racer in racers:
            racer.race(previous, "rematch")
        self.stage.wait(15)
        host.race(race, "start")
        self.stage.wait(3)
        return self.finish(race, *racers)

    # In every record

    def ended_games(self):
        ann, ben, cy, hidden, deleted, bot = self.cast("ann ben cy hidden deleted bot")
        ann.post("/me/tokens", 201, label="phone")
        for seconds, player in enumerate((ann, ben, hidden, deleted, bot), 20):
            player.win(player.deal(seed=SEED), seconds)
            player.win(player.deal(kind="ranked"), seconds)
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
        ann, ben, cy, dee, fay, deleted, bot = self.cast("ann ben cy dee fay deleted bot")
        race = self.running("chain 1", ann, ben, cy)
        ann.win(ann.race_game(race), 20)
        race = self.next_round("chain 2", self.finish(race, ben, cy), ben, ben, cy, ann)
        cy.race(self.rematch("chain, replaced", race, cy), "close")
        self.next_round("chain 3", race, ann, ann, ben)
        self.next_round("branch of a chain", self.races["chain, replaced"], cy, cy, dee)

        race = dee.race(self.lobby("cancelled", dee, cy), "close")
        race = self.next_round("rematch of a cancelled race", race, dee, dee, cy)
        dee.race(self.rematch("cancelled round", race, dee), "close")
        self.next_round("rematch of a cancelled round", self.races["cancelled round"], cy, cy, dee)
        dee.race(self.lobby("cancelled, never played", dee), "close")

        race = self.finished("hosted by the deleted", deleted, bot, dee, passes="1")
        self.next_round("with the deleted", race, dee, deleted, dee)
        race = self.running("left after the deal", fay, cy, dee)
        fay.clear_some(fay.race_game(race))
        fay.race(race, "leave")
        self.finish(race, dee, cy)
        dee.clear_some(dee.race_game(self.running("timed out", cy, dee, time_limit_s=10)))
        self.finished("typed seed", cy, dee, seed=SEED)

        race = self.lobby("anytime, finished", ben, ann, deleted, fay, start="anytime")
        for player in (ben, ann, deleted):
            player.win(player.race_game(player.race(race, "start")), 12)
        ben.race(race, "close")

    def open_solo_games(self):
        ann, ben, cy, dee = self.cast("ann ben cy dee")
        ann.win(ann.deal(kind="ranked"), 25)
        ann.win(ann.deal(kind="daily"), 35)
        self.leave_open("practice", "dee", dee.deal(passes="unlimited"))
        self.leave_open("unplayed", "dee", dee.deal(), moves=0)
        hinted = cy.deal()
        cy.post(f"/games/{hinted['id']}/hint")
        self.leave_open("hinted", "cy", hinted)
        self.leave_open("ranked", "ann", ann.deal(kind="ranked"))
        self.leave_open("daily", "ben", ben.deal(kind="daily"))

    def open_races(self):
        ann, ben, cy, dee, fay, bot = self.cast("ann ben cy dee fay bot")
        race = self.lobby("anytime, open", ann, ben, cy, fay, start="anytime", time_limit_s=3600)
        for player in (ann, ben, fay):
            player.race(race, "start")
        fay.race(race, "leave")
        ann.win(ann.race_game(race), 14)
        self.leave_open("anytime, open", "ben", ben.race_game(race))
        race = self.lobby("anytime, closed", dee, bot, start="anytime", time_limit_s=3600)
        self.leave_open("anytime, closed", "dee", dee.race_game(dee.race(race, "start")))
        dee.race(race, "close")

        self.rematch("rematch lobby", self.finished("before a rematch", cy, dee), cy)
        race = self.lobby("lobby", fay, ben, dee, time_limit_s=90, max_players=3)
        fay.race(race, "leave")
        dee.race(race, "ready")

    def delete_a_player(self):
        deleted, cy = self.cast("deleted cy")
        self.lobby("lobby of the deleted", deleted, cy)
        deleted.delete("/me")

    def running_races(self):
        ann, ben, cy, dee, fay = self.cast("ann ben cy dee fay")
        self.leave_open("running", "ben", ben.race_game(self.running("running", ann, ben)))
        fay.race(self.running("running, host left", fay, ann, cy), "leave")
        race = self.running("last call", dee, cy)
        dee.win(dee.race_game(race), 10)
        self.leave_open("last call", "cy", cy.race_game(race))

    def countdown(self):
        ann, bot = self.cast("ann bot")
        bot.race(self.lobby("countdown", bot, ann), "start")

    # In the records since 1.1

    def continue_from(self, earlier):
        """Adds rounds to series that the release before began."""
        self.players |= {f"old_{key}": earlier.player(key) for key in ("ann", "ben", "cy", "dee")}
        ann, ben, cy = self.cast("old_ann old_ben old_cy")
        self.races |= {f"old {label}": earlier.race(label) for label in earlier.notes["races"]}
        race = self.next_round("old chain 4", earlier.race("chain 3"), ben, ben, ann)
        ben.change(race, title="Upgraded", locked=True)
        ben.remove(race, self.players["eve"])
        cy.change(earlier.race("rematch lobby"), rounds=2)
        self.stage.wait(days=1)

    def series(self):
        ann, ben, cy, dee, eve, fay, gil = self.cast("ann ben cy dee eve fay gil")
        form = {"format": "party", "title": "Friday", "rounds": 2, "difficulty": "easy"}
        race = self.finished("room 1.1", ann, ben, cy, **form)
        ann.remove(race, eve)
        race = self.next_round("room 1.2", race, ann, cy, ann, ben)
        changes = {"title": "Saturday", "rounds": 0, "time_limit_s": 120, "passes": "unlimited"}
        race = self.next_round("room 2.1", race, ann, dee, ben, ann, **changes)
        ann.change(race, host_id=ben.id)
        ben.post(f"/series/{race['code']}/close")
        race = self.next_round("room 3.1", race, ben, ben, ann, cy)
        ben.change(race, locked=True)
        self.next_round("room 3.2", race, ben, ann, ben)

        race = self.finished("event 1", gil, cy, dee, format="event", seated=False, rounds=3)
        self.next_round("event 2", race, gil, dee, cy)
        race = self.finished("closed in a lobby", cy, fay, format="party", rated=False)
        cy.post(f"/series/{self.rematch('lobby that closed a series', race, cy)['code']}/close")
        race = self.running("party whose host left", fay, ben, dee, format="party", title="Fay's")
        fay.race(self.finish(race, fay, ben, dee), "leave")

        race = self.finished("first of 52 series", gil, format="event", rounds=1)
        for _ in range(51):
            race = self.next_round("last of 52 series", race, gil, gil)

    def ended_removals(self):
        ann, ben, cy, eve, fay = self.cast("ann ben cy eve fay")
        ann.remove(self.finished("barred after the finish", ann, eve, ben, format="party"), eve)
        race = self.finished("before a barring lobby", ben, cy, format="party")
        ben.remove(self.rematch("cancelled lobby with a bar", race, ben), eve)
        ben.race(self.races["cancelled lobby with a bar"], "close")
        race = self.lobby("anytime, removed and finished", cy, eve, ben, start="anytime")
        for player in (eve, cy):
            self.finish(player.race(race, "start"), player)
        cy.remove(race, eve)
        cy.race(race, "close")
        race = self.lobby("anytime, deserted", fay, eve, start="anytime")
        eve.clear_some(eve.race_game(eve.race(race, "start")))
        fay.remove(race, eve)
        fay.race(race, "leave")

    def recordings(self):
        ann, ben, cy, dee = self.cast("ann ben cy dee")
        race = self.finished("rivals 1", dee, format="party", rivals=[1, 4])
        race = self.rematch("rivals 2", race, dee)  # It starts itself.
        self.stage.wait(3)
        self.finish(race, dee)
        ghost = ann.win(ann.deal(seed=SEED), 50)
        self.finished("ghost", ben, cy, ghosts=[ghost["id"]], rivals=[2])
        self.finished("open tables", ann, dee, open_tables=True)
        for label, racers in (("quick, finished", (ann, cy)), ("quick, alone", (ben,))):
            for racer in racers:
                race = self.races[label] = racer.request("POST", "/races/quick").json()
            self.stage.wait(7)
            self.stage.wait(3)
            self.finish(race, *racers)

    def club_races(self):
        ann, ben, cy, eve, fay, deleted = self.cast("ann ben cy eve fay deleted")
        for label, owner in (("club", ann), ("inherited", deleted), ("closed", ann)):
            club = owner.post("/clubs", 201, name=f"The {label}")
            self.clubs[label], path = club["id"], f"/clubs/{club['id']}"
            for member in (ben, cy, eve, fay):
                member.post("/clubs/join", invite=club["invite"])
            owner.patch(f"{path}/members/{cy.id}", role="admin")
            form = {"format": "party", "club_id": club["id"], "title": "League"}
            race = self.finished(f"{label} 1", owner, ben, eve, fay, **form)
            self.next_round(f"{label} 2", race, owner, ben, owner)
            owner.delete(f"{path}/members/{eve.id}")
            fay.delete(f"{path}/members/{fay.id}")
        ann.delete(path)
        form = {"format": "party", "club_id": self.clubs["club"], "title": "Eve's words"}
        ann.delete(f"/clubs/{form['club_id']}/bars/{eve.id}")
        eve.post("/clubs/join", invite=ann.get(f"/clubs/{form['club_id']}")["invite"])
        self.finished("club race of the barred", eve, ben, **form)
        ann.delete(f"/clubs/{form['club_id']}/members/{eve.id}")

    def moderation(self):
        ann, cy, dee, eve, fay, banned = self.cast("ann cy dee eve fay banned")
        hidden, deleted, operate = *self.cast("hidden deleted"), self.stage.operate
        race = self.finished("title removed 1", dee, cy, format="party", title="Rude")
        operate("cancel_race", race["code"])
        self.next_round("title removed 2", race, dee, cy, dee)
        first = self.finished("before a cancelled game", dee, fay, format="party", title="Ruder")
        race = self.rematch("cancelled under way", first, dee)
        fay.race(first, "rematch")
        self.stage.wait(3)
        operate("cancel_race", race["code"])
        self.finish(race, dee, fay)
        self.finished("hosted by the hidden", hidden, cy, format="party", title="Hidden words")
        form = {"format": "event", "seated": False, "title": "Last words"}
        self.finished("event of the deleted", deleted, cy, fay, **form)
        game = banned.win(banned.deal(kind="ranked"), 5)
        self.finished("with the banned", banned, fay, format="party")
        self.lobby("event of the banned", banned, fay, format="event", seated=False)
        ann.post("/reports", 201, player_id=banned.id, complaint="Quick", game_id=game["id"])
        operate("void", game["id"])
        operate("ban", banned.id)
        operate("hide", hidden.id)
        operate("mark_bot", self.players["gil"].id)
        ann.put(f"/me/blocks/{eve.id}")
        ann.post("/me/tokens", 201, label="overlay", scopes=["read"])
        form = {"key": "one", "seed": SEED, "passes": "3", "log": [{"move": "draw", "at_ms": 900}]}
        ann.post("/games/imports", 201, started_at=self.in_hours(-2), **form)

    def in_hours(self, hours):
        return (self.stage.clock() + timedelta(hours=hours)).isoformat(timespec="seconds")

    def lobbies(self):
        ann, ben, cy, dee, fay, gil, hidden = self.cast("ann ben cy dee fay gil hidden")
        form = {"title": "All welcome", "listed": True, "allow_bots": False, "rounds": 3}
        race = self.lobby("party lobby", ann, ben, format="party", difficulty="easy", **form)
        ben.race(race, "ready")
        for guest in (cy, dee):
            guest.patch("/me", invites="anyone")
            ann.race(race, "invite", player_id=guest.id)
        dee.race(race, "decline")
        self.lobby("listed by the hidden", hidden, title="Hidden words", listed=True)
        self.lobby("event lobby", gil, cy, dee, format="event", seated=False, listed=True)
        self.lobby("empty event", gil, format="event", seated=False)
        self.lobby("scheduled", gil, cy, dee, format="event", scheduled_for=self.in_hours(1))
        ben.change(self.lobby("locked lobby", ben, cy, format="party"), locked=True)
        self.lobby("club lobby", ann, ben, format="party", club_id=self.clubs["club"])
        ghost = ann.get("/me/games", status="won", kind="practice")["items"][0]
        self.lobby("lobby with recordings", dee, rivals=[3], ghosts=[ghost["id"]])
        self.lobby("anytime with a rival", dee, start="anytime", rivals=[2])
        race = self.lobby("typed seed, handed over", cy, fay, format="party", seed="cy's choice")
        cy.change(race, host_id=fay.id)
        race = self.rematch("room 3.3", self.races["room 3.2"], ben)
        ben.change(race, title="Sunday", max_players=4, rated=False)
        race = self.lobby("cancelled by the operator", fay, cy, title="A mistake", listed=True)
        self.actions["cancel"] = self.stage.operate("cancel_race", race["code"]).number

    def open_removals(self):
        ann, ben, cy, dee, eve, fay = self.cast("ann ben cy dee eve fay")
        race = self.lobby("lobby with bars", ann, eve, fay, format="party")
        for player in (eve, fay, dee):  # Dee has no seat.
            ann.remove(race, player)
        ann.delete(f"/races/{race['code']}/bars/{fay.id}")
        for label in ("anytime, removed", "anytime, removed and back"):
            race = self.lobby(label, cy, eve, ben, start="anytime")
            eve.clear_some(eve.race_game(eve.race(race, "start")))
            cy.remove(race, eve)
        cy.delete(f"/races/{race['code']}/bars/{eve.id}")
        eve.race(race, "join")

    def outage(self):
        self.running("running through an outage", *self.cast("dee fay"))
        race = self.running("finished after an outage", *self.cast("cy fay"))
        worker = be_away(self.stage, 11)
        self.players = {label: player.on(worker) for label, player in self.players.items()}
        self.finish(race, *self.cast("cy fay"))

    def running_parties_and_events(self):
        ann, ben, cy, dee, eve, fay, gil = self.cast("ann ben cy dee eve fay gil")
        race = self.running("running, with a bar", ben, eve, fay, format="party")
        ben.remove(race, eve)
        race = self.running("running last round", gil, ben, fay, format="event", seated=False)
        gil.post(f"/series/{race['code']}/close")
        self.running("running with rivals", cy, format="party", rivals=[2, 5], open_tables=True)
        race = self.running("running, cancelled", dee, ann)
        self.stage.operate("cancel_race", race["code"])
        race = self.running("idle limit", ann, fay, format="party")
        ann.resign(ann.clear_some(ann.race_game(race)))

    def quick_lobbies(self):
        ann, cy, dee = self.cast("ann cy dee")
        self.rematch("quick rematch", self.races["quick, finished"], ann)
        self.races["quick lobby"] = cy.post("/races/quick", 201)
        self.races["quick, for people"] = dee.post(
            "/races/quick", 201, passes="unlimited", opponents="people"
        )
