"""A player with games and races in every state, so that generated requests meet real things."""

from tests.support.guest import running_race


class Scene:
    def __init__(self, stage):
        me, rival = self.me, self.rival = stage.guests(2)
        self.stage = stage
        finished = running_race(me, rival)
        me.resign(me.clear_some(me.race_game(finished)))
        rival.resign(rival.race_game(finished))
        running = running_race(rival, me)
        countdown = me.race(me.post("/races", 201), "start")
        cancelled = me.race(me.post("/races", 201), "close")
        event = running_race(me, rival, format="event", open_tables=True, rounds=3)
        titled = me.post("/races", 201, format="party", title="Friday night", listed=True)
        troll, blocked = self._troll, _ = stage.guests(2)
        me.put(f"/me/blocks/{blocked.id}")
        races = [
            titled,
            event,
            finished,
            running,
            countdown,
            cancelled,
            me.post("/races", 201, seed="pizza night"),
            me.post("/races", 201, start="anytime"),
            rival.post("/races", 201, max_players=2),
            rival.post("/races", 201, start="anytime"),
        ]
        games = [
            me.win(me.deal(kind="ranked"), seconds=1),
            me.deal(kind="ranked"),
            me.post("/games", 201, kind="daily"),
            me.resign(me.move(me.deal(), "draw")),
            rival.deal(),
            *map(me.race_game, (finished, running, countdown)),
        ]
        self._known = {
            "code": [race["code"] for race in races],
            "game_id": [game["id"] for game in games],
            "player_id": [troll.id, blocked.id, rival.id],
            "token_id": [me.post("/me/tokens", 201)["id"] for _ in range(3)],
        }

    def known(self):
        """Ids by parameter. The first of each is new, as earlier tests may have ended the rest."""
        game, lobby = self.me.deal(seed="pizza night"), self.me.post("/races", 201, seed="1")
        self.me.remove(lobby, self._troll)
        fresh = {"game_id": [game["id"]], "code": [lobby["code"]]}
        return {name: fresh.get(name, []) + ids for name, ids in self._known.items()}

    def made_real(self, body):
        if "link" in body:
            return body | {"link": self.stage.guest().post("/me/device-links", 201)["link"]}
        if "player_id" not in body:
            return body
        friend = self.stage.guest()
        friend.patch("/me", invites="anyone")
        return body | {"player_id": friend.id}

    def token_for(self, operation_id):
        return (self.stage.guest() if operation_id == "delete_me" else self.me).token
