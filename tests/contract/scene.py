"""A player with games and races in every state, so that generated requests meet real things."""

from tests.support.app import App
from tests.support.authenticator import SITE, Authenticator, add_passkey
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
        theirs = rival.post("/clubs", 201, name="Second floor")
        me.post("/clubs/join", invite=theirs["invite"])
        self._known = {
            "club_id": [theirs["id"]],
            "invite": [theirs["invite"]],
            "code": [race["code"] for race in races],
            "game_id": [game["id"] for game in games],
            "player_id": [troll.id, blocked.id, rival.id],
        }

    def known(self, operation_id=""):
        """Ids by parameter. The first of each is new, as earlier tests may have ended the rest."""
        game, lobby = self.me.deal(seed="pizza night"), self.me.post("/races", 201, seed="1")
        self.me.remove(lobby, self._troll)
        fresh = {"game_id": [game["id"]], "code": [lobby["code"]]}
        if "club" in operation_id or "member" in operation_id or "invite" in operation_id:
            fresh |= self._new_club(barring=operation_id == "lift_club_bar")
        if operation_id == "admin_undo":
            hiding = {"command": "players hide", "subject_id": self.stage.guest().id}
            return {"number": [self.stage.operator().post("/admin/actions", **hiding)["number"]]}
        if "token" in operation_id:
            fresh["token_id"] = [self.me.post("/me/tokens", 201)["id"]]
        if "_app" in operation_id:
            fresh["user_code"] = [App(self.stage).codes["user_code"]]
        if operation_id == "delete_passkey":
            fresh["passkey_id"] = [add_passkey(self.me, "to be removed")[1]["id"]]
        return fresh | {name: fresh.get(name, []) + ids for name, ids in self._known.items()}

    def _new_club(self, *, barring):
        for old in self.me.get("/me/clubs")["items"]:
            if old["role"] == "owner":
                self.me.delete(f"/clubs/{old['id']}")
        club = self.me.post("/clubs", 201, name="Third floor")
        self._troll.post("/clubs/join", invite=club["invite"])
        if barring:
            self.me.delete(f"/clubs/{club['id']}/members/{self._troll.id}")
        return {"club_id": [club["id"]], "invite": [club["invite"]]}

    def made_real(self, body):
        if "invite" in body:
            return {"invite": self.rival.post("/clubs", 201, name="First floor")["invite"]}
        if "subject_id" in body:
            return body | {"subject_id": self.stage.guest().id}
        if body.get("link", "").startswith("oplink_"):
            return {"link": self.stage.operator_link()}
        if "link" in body:
            return body | {"link": self.stage.guest().post("/me/device-links", 201)["link"]}
        if "attestation" in body:
            return Authenticator("new", SITE).create(self.me.post("/me/passkeys/challenge"))
        if "signature" in body:
            device, _ = add_passkey(self.me, "to be used")
            return device.sign(self.me.post("/passkeys/challenge"))
        if "player_id" not in body:
            return body
        friend = self.stage.guest()
        friend.patch("/me", invites="anyone")
        return body | {"player_id": friend.id}

    def token_for(self, operation_id):
        if operation_id.startswith("admin_"):
            return self.stage.operator().token
        return (self.stage.guest() if operation_id == "delete_me" else self.me).token
