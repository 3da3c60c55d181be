"""A few rooms in which anyone may try anything, and a record of what the service accepted.

Unlike the town's ledger, this predicts no answer. `promises.py` judges the answers by the record.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.api.test_outages import be_away
from tests.model.ledger import MILLISECOND
from tests.model.solo import TYPED_SEEDS
from tests.support.guest import seated
from tests.support.stage import solution

PLAYERS = 5
ROOMS_IN_USE = 2
SEEDS = TYPED_SEEDS[:2]


@dataclass(eq=False)
class Round:
    shown: dict
    """The race as a spectator last saw it."""
    closed_at: datetime | None = None
    moves: list[tuple[str, datetime]] = field(default_factory=list)
    """Who moved, and when."""
    ended_at: dict[str, datetime] = field(default_factory=dict)
    """By player id: when they won their game or gave it up."""
    judged_ids: set[str] = field(default_factory=set)
    """Of the racers whose endings have been checked."""
    results: dict[str, dict] = field(default_factory=dict)
    """By racer id: the fields that may not change any more."""

    @property
    def code(self):
        return self.shown["code"]

    @property
    def over(self):
        return self.shown["status"] in ("finished", "cancelled")

    @property
    def playing_ids(self):
        return [racer["id"] for racer in self.shown["players"] if racer["status"] == "playing"]

    def note_giving_up(self, racer_id, now):
        is_dealt = self.shown["status"] == "countdown" and racer_id in seated(self.shown)
        if is_dealt or racer_id in self.playing_ids:
            self.ended_at.setdefault(racer_id, now)

    @property
    def has_games(self):
        return any(racer["rank"] for racer in self.shown["players"])


class Rooms:
    def __init__(self, stage, random, reached):
        self.stage, self.random, self.reached = stage, random, reached
        self.rounds, self.outages = [], []
        self.players, self.banned, self.deleted = {}, set(), set()
        self.blocks = []
        """Each is a player, and someone whom they have blocked."""
        self.imposed = []
        """A host, and a racer whom their `next` seated."""
        self.owner = stage.guest()
        self.club = self.owner.post("/clubs", 201, name="Third floor")
        for _ in range(PLAYERS):
            self._register()

    @property
    def now(self):
        return self.stage.clock()

    def guest(self, player_id):
        return self.players[player_id].on(self.stage.workers[0])

    def time_served(self, start, end):
        """The seconds from `start` to `end` in which the service was there."""
        away = (min(end, until) - max(start, since) for since, until in self.outages)
        lost = sum((span for span in away if span > timedelta()), timedelta())
        return (end - start - lost).total_seconds()

    def refresh(self, rounds):
        for each in rounds:
            each.shown = self.stage.nobody.race(each.shown)

    # What racers do

    def open_room(self):
        if len(self._in_use()) >= ROOMS_IN_USE:
            return
        choice = self.random.choice
        host, *guests = self.random.sample(list(self.players), 4)
        form = {"time_limit_s": choice((100, 600, 600)), "max_players": choice((3, 4))}
        # An `anytime` race lasts, so two of them would leave no room for the other kind.
        if self.random.random() < 0.3 and all(
            e.shown["start"] != "anytime" for e in self._in_use()
        ):
            form["start"] = "anytime"
        else:
            form["format"] = choice(("single", "party", "event"))
            form["last_call_s"] = choice((None, None, 0, 30))
        form |= choice(({"club_id": self.club["id"]}, {"seed": choice(SEEDS)}))
        if shown := self._try(host, "POST", "/races", **form):
            self.rounds.append(Round(shown))
            for guest in guests[:2]:
                self._ask(guest, self.rounds[-1], "join")

    def join(self):
        for each in self._one_of(self._in_use()):
            self._ask(self._anyone(), each, "join")

    def invite(self):
        for each in self._one_of(self._in_use()):
            inviter, guest = self._blocked_pair() or (self._anyone(), self._anyone())
            for sender in (inviter, each.shown["host_id"]):
                if self._ask(sender, each, "invite", player_id=guest):
                    self.reached["an invitation"] += 1

    def start(self):
        for each in self._one_of(self._in_use()):
            waiting = [one["id"] for one in each.shown["players"] if not one["rank"]]
            anytime = each.shown["start"] == "anytime"
            for starter in self._one_of(waiting if anytime else [each.shown["host_id"]]):
                self._ask(starter, each, "start")
                self.stage.wait(self.random.choice((0, 3, 3, 3)))

    def move(self):
        for each in self._in_use():
            for racer_id in each.playing_ids:
                if self.random.random() < 0.6:
                    self._play(each, racer_id, 4)

    def keep_moving(self):
        """For longer than any idle limit, while someone is waiting."""
        for each, racer_id in self._any_open_game():
            if not each.ended_at:
                for rival_id in self._one_of([one for one in each.playing_ids if one != racer_id]):
                    self._resign(each, rival_id)
            for gap_s in (25, 44, 10, 44, 0):
                if not self._play(each, racer_id, 1):
                    return
                self.stage.wait(gap_s)
            waited_for = bool(each.ended_at) and each.shown["start"] == "together"
            self.reached["a slow racer who is waited for"] += waited_for

    def win(self):
        for each, racer_id in self._any_open_game():
            self._play(each, racer_id, None)

    def resign(self):
        for each, racer_id in self._any_open_game():
            self._resign(each, racer_id)
            self.stage.wait(self.random.choice((0, 0, 120)))

    def leave(self):
        for each in self._one_of(self._in_use()):
            for racer_id in self._one_of(seated(each.shown)):
                if self._ask(racer_id, each, "leave"):
                    each.note_giving_up(racer_id, self.now)

    def next_round(self):
        ended = [each for each in self.rounds[-4:] if each.over and not each.shown["rematch_code"]]
        for each in self._one_of(ended if len(self._in_use()) <= ROOMS_IN_USE else []):
            host_id, racer_ids = each.shown["host_id"], seated(each.shown)
            for racer_id in racer_ids:
                self._try(racer_id, "GET", f"/races/{each.code}")
            if self.random.random() < 0.6:
                self._block_host(each)
            by_host = self.random.random() < 0.7
            opener = host_id if by_host else self._anyone()
            shown = self._ask(opener, each, "next" if by_host else "rematch")
            if shown and shown["code"] not in [known.code for known in self.rounds]:
                self.rounds.append(Round(shown))
                self.imposed += [(opener, racer_id) for racer_id in seated(shown)]
                blockers = {blocker for blocker, blocked in self.blocks if blocked == opener}
                self.reached["a next round from a blocked player"] += bool(blockers & {*racer_ids})

    # What hosts do

    def remove(self):
        for each in self._one_of(self.rounds[-3:]):
            for racer_id in self._one_of(seated(each.shown)):
                self._remove(each, racer_id)

    def remove_the_winner(self):
        for each, racer_id in self._any_open_game():
            if self._play(each, racer_id, None):
                self.refresh([each])
                self._remove(each, racer_id)

    def readmit(self):
        for each in self._one_of(self.rounds[-3:]):
            for player in (self._as_host(each, "GET", "/bars") or {}).get("items", ()):
                if self._as_host(each, "DELETE", f"/bars/{player['id']}"):
                    self.reached["a readmission"] += 1
                    self._ask(player["id"], each, "join")

    def change(self):
        choice = self.random.choice
        for each in self._in_use():
            deals = [{"seed": seed} for seed in SEEDS] + [{"passes": "unlimited"}]
            form = choice([*deals, {"time_limit_s": choice((200, 900))}, {"last_call_s": 20}])
            if self._as_host(each, "PATCH", "", **form):
                self.reached["a change of settings"] += 1
            elif each.has_games and each.shown["start"] == "anytime":
                self.reached["a change refused after the first turn"] += 1

    def close(self):
        counting = [each for each in self._in_use() if each.shown["starts_at"]]
        for each in self._one_of(counting or self._in_use()):
            if self._as_host(each, "POST", "/close"):
                each.closed_at = each.closed_at or self.now
                self.reached["a close"] += 1
                self.stage.wait(self.random.choice((0, 15)))

    # What happens around them

    def block(self):
        for each in self._one_of(self.rounds[-3:]):
            self._block_host(each)

    def unblock(self):
        if pair := self._blocked_pair():
            blocked, blocker = pair
            if self._try(blocker, "DELETE", f"/me/blocks/{blocked}"):
                self.blocks.remove((blocker, blocked))

    def ban(self):
        """The last ban is lifted first."""
        self.stage.clock.jump(MILLISECOND)
        if self.banned:
            self.stage.operate("unban", self.banned.pop())
        player_id = self._racer_or_anyone()
        self.stage.operate("ban", player_id)
        self.banned.add(player_id)
        self.reached["a ban in mid-race"] += self._races(player_id)

    def delete(self):
        player_id = self._racer_or_anyone()
        if self._try(player_id, "DELETE", "/me"):
            self.reached["a deletion in mid-race"] += self._races(player_id)
            for each in self.rounds:
                each.note_giving_up(player_id, self.now)
            del self.players[player_id]
            self.deleted.add(player_id)
            self.banned.discard(player_id)
            self.blocks = [pair for pair in self.blocks if player_id not in pair]
            self._register()

    def wait(self):
        self.stage.wait(self.random.choice((20, 50, 130)))

    def outage(self):
        began_at = self.now
        if not any(each.playing_ids for each in self.rounds):
            return
        self.reached["an outage in mid-race"] += 1
        be_away(self.stage, self.random.choice((20, 200, 1000)))
        self.outages.append((began_at, self.now))
        self.stage.wait()

    def _register(self):
        guest = self.stage.guest()
        guest.patch("/me", invites="anyone")
        guest.post("/clubs/join", invite=self.club["invite"])
        self.players[guest.id] = guest

    def _block_host(self, each):
        host_id = each.shown["host_id"]
        guests = [one for one in seated(each.shown) if one != host_id]
        for blocker in self._one_of([one for one in guests if (one, host_id) not in self.blocks]):
            if host_id in self.players and self._try(blocker, "PUT", f"/me/blocks/{host_id}"):
                self.blocks.append((blocker, host_id))
                self.reached["a block"] += 1

    def _in_use(self):
        return [each for each in self.rounds if not each.over]

    def _races(self, player_id):
        return any(player_id in each.playing_ids for each in self.rounds)

    def _one_of(self, items):
        return self.random.sample(items, min(1, len(items)))

    def _anyone(self):
        return self.random.choice(list(self.players))

    def _racer_or_anyone(self):
        return next((racer_id for _, racer_id in self._any_open_game()), None) or self._anyone()

    def _blocked_pair(self):
        """A player, and someone who has blocked them."""
        return next((pair[::-1] for pair in self._one_of(self.blocks)), None)

    def _any_open_game(self):
        return self._one_of([(each, one) for each in self.rounds for one in each.playing_ids])

    def _own_game(self, each, racer_id):
        race = self._try(racer_id, "GET", f"/races/{each.code}")
        return race and self._try(racer_id, "GET", f"/games/{race['me']['game_id']}")

    def _remove(self, each, racer_id):
        racer = next(one for one in each.shown["players"] if one["id"] == racer_id)
        if not racer["removed"] and self._as_host(each, "DELETE", f"/players/{racer_id}"):
            state = "done" if racer["elapsed_ms"] is not None else racer["status"]
            state = "in a past race" if each.over else state
            self.reached[f"a removal of a racer who is {state}"] += 1

    def _resign(self, each, racer_id):
        game = self._own_game(each, racer_id)
        if game and self._try(racer_id, "POST", f"/games/{game['id']}/resign"):
            each.note_giving_up(racer_id, self.now)

    def _play(self, each, racer_id, count):
        """Follows the solution, to its end if `count` is None."""
        game = self._own_game(each, racer_id)
        if not game or game["status"] != "playing" or racer_id in self.banned:
            return False
        moves = solution(self.stage.seed_of(game), game["passes"])[game["version"] :][:count]
        game = self.stage.workers[0].play(self.players[racer_id].token, game, moves[:-1])
        if self.guest(racer_id).move(game, moves[-1])["status"] == "won":
            each.ended_at[racer_id] = self.now
        each.moves.append((racer_id, self.now))
        return True

    def _ask(self, player_id, each, action, /, **form):
        return self._try(player_id, "POST", f"/races/{each.code}/{action}", **form)

    def _as_host(self, each, method, path, **form):
        return self._try(each.shown["host_id"], method, f"/races/{each.code}{path}", **form)

    def _try(self, player_id, method, path, /, **form):
        """The answer, True if that is empty, or None for a refusal."""
        if player_id in self.deleted:
            return None
        self.stage.clock.jump(MILLISECOND)
        response = self.guest(player_id).request(method, path, json=form or None)
        assert response.status_code < 500, response.text
        if response.is_error:
            return None
        return response.json() if response.content else True
