"""Someone who keeps every byte that the service sends them, and asks it everything they can."""

import json
import re

from pyramid_solitaire.rules import CARDS, REMOVALS
from tests.support.guest import Guest

CARD = re.compile(r"(?<![\w-])[2-9TJQKA][CDHS](?![\w-])")


class Witness(Guest):
    def __init__(self, guest, worker, sockets):
        super().__init__(guest.stage, worker, guest.token, guest.id)
        self.answers = []
        self.connection = sockets.enter_context(self.socket())
        self._frames_checked = self._answers_checked = 0

    def request(self, method, path, headers=None, **options):
        response = super().request(method, path, headers, **options)
        headers = {**response.headers, "date": "", "x-request-id": ""}
        self._keep(f"{response.status_code} {headers} {response.text}", options.get("json"))
        return response

    def ask(self, kind, **fields):
        reply = self.connection.ask(kind, **fields)
        self.connection.received.remove(reply)
        self._keep(json.dumps(reply), fields)
        return reply

    def news(self):
        """All that has come since the last call, pushes included."""
        self.ask("ping")
        frames = self.connection.received[self._frames_checked :]
        answers = self.answers[self._answers_checked :]
        self._frames_checked += len(frames)
        self._answers_checked += len(answers)
        return "\n".join([*answers, *map(json.dumps, frames)])

    def pry(self, own_game, rivals_game, race):
        paths = ["/me/export", "/me/games"] if self.token else ["/daily/3", f"{self.worker.url}/"]
        if own_game:
            game_id = own_game["id"]
            paths += [f"/games/{game_id}", f"/games/{game_id}/analysis"]
            paths += ["/daily/3", "/leaderboards/3?board=daily"]
            self.request("POST", f"/games/{game_id}/hint")
            self.ask("watch", game_id=game_id)
            for move, version in (("undo", 0), ("draw", 99)):
                form = {"move": move, "version": version}
                self.request("POST", f"/games/{game_id}/moves", json=form)
        if rivals_game:
            game_id = rivals_game["id"]
            paths += [f"/games/{game_id}{part}" for part in ("", "/replay", "/review", "/analysis")]
            self.ask("watch", game_id=game_id)
            self.ask("move", game_id=game_id, move="draw", version=0)
        if race:
            code = race["code"]
            paths += [f"/races/{code}", f"/races/{code}/tables", f"/series/{code}", "/races"]
            own = ["/me/races", "/me/events", "/me/invitations"]
            paths += own if self.token else [f"{self.worker.url}/race/{code}"]
            self.ask("watch", race_code=code)
            # Its answer may be half a second behind, so it is searched for cards but not compared.
            self.connection.ask("watch", race_code=code, tables=True)
            self.ask("watch", events=True, after=0)
        for path in paths:
            self.request("GET", path)

    def guess_at_the_stock(self, game):
        """Names each card that is out of sight, in case the refusal says where it lies."""
        unseen = set(CARDS) - {*game["pyramid"], *game["waste"]}
        for move, cards in REMOVALS.items():
            if cards[0][1] == cards[-1][1] and unseen.intersection(cards):
                reply = self.ask("move", game_id=game["id"], move=move, version=game["version"])
                assert reply["error"]["code"] == "illegal_move"

    def _keep(self, text, sent):
        """A refusal may repeat the cards that were named to it."""
        named = set(CARD.findall(json.dumps(sent)))

        def unnamed(detail):
            return CARD.sub(
                lambda card: card[0].lower() if card[0] in named else card[0], detail[0]
            )

        self.answers.append(re.sub(r'"detail": ?"[^"]*"', unnamed, text))
