"""Parties and events: several rounds, with the tables and the events that each player is shown."""

from collections import defaultdict

from pyramid_solitaire.rules import DRAW, RECYCLE
from tests.model.racing import call, enter_game, enter_race, join, open_race, readmit, remove
from tests.model.solo import any_player, go_on


def hold_an_evening(town):
    Evening(town).run()


def race_sleepers(town):
    """One plays, one looks at the cards and does nothing, and one never comes."""
    for open_tables in (False, True):
        host, *guests = town.random.sample(town.ledger.living, 3)
        form = {"format": "party", "open_tables": open_tables, "max_players": 3}
        race = open_race(town, "together", host, time_limit_s=40, **form)
        for guest in guests:
            join(town, race, guest)
        call(town, race, host, "start")
        played, idle, _ = (enter_game(town, race, player) for player in race.seated)
        town.idle(3)
        town.play(played, [DRAW, DRAW])
        look_at(town, idle)
        town.idle(60)


def peek_at_a_rival(town):
    """One gives up at once, and watches another who has drawn further."""
    host, guest = town.random.sample(town.ledger.living, 2)
    race = open_race(town, "together", host, format="party", rated=False)
    join(town, race, guest)
    call(town, race, host, "start")
    given_up, played = (enter_game(town, race, player) for player in race.seated)
    town.idle(3)
    town.resign(given_up)
    town.play(played, [DRAW])
    check_tables(town, race, host)
    town.resign(played)


def look_at(town, game):
    guest = town.act(game.player)
    guest.get(f"/games/{game.id}")
    # A worker tells the other within seconds, but this clock skips them. Reading makes it tell.
    town.guest(None, guest.worker).get(f"/races/{game.race.code}")
    game.came = True


class Evening:
    def __init__(self, town):
        self.town, self.random = town, town.random
        self.host = any_player(town)
        town.settle()  # Or a deadline that has just passed adds its events at any moment.
        self.places = {
            player: town.guest(player).get("/me/invitations")["after"]
            for player in town.ledger.living
        }
        self.told = defaultdict(list)
        self.codes = set()

    def run(self):
        town, random = self.town, self.random
        race = self._open()
        for left in reversed(range(min(race.rounds or 3, random.choice((1, 3, 3))))):
            self._play(race)
            if not left and random.random() < 0.4:
                break  # Whatever comes next meets a round under way.
            while not race.finished_at(town.now):
                town.idle(45, 3600)
            if left:
                race = self._next(race)
        if race.finished_at(town.now):
            self._tell(race, "race_finished")
        if race.barred and random.random() < 0.4:
            readmit(town, race, self.host, race.barred[-1])
        if random.random() < 0.4:
            town.act(self.host).post(f"/series/{race.code}/close")
            race.closes_series = True
        self._check_events()

    def _open(self):
        town, random = self.town, self.random
        format = random.choice(("party", "event"))
        race = open_race(
            town,
            "together",
            self.host,
            format=format,
            seated=format == "party" or random.random() < 0.4,
            rounds=random.choice((None, 2, 3)),
            rated=random.random() < 0.85,
            open_tables=random.random() < 0.25,
        )
        guests = [player for player in town.ledger.living if player is not self.host]
        random.shuffle(guests)
        self._invite(race, guests[0])
        for guest in guests[: random.randint(2, 4)]:
            join(town, race, guest)
        if len(race.seated) > 2 and random.random() < 0.4:
            join(town, race, self._remove(race, race.seated[-1]))
        call(town, race, self.host, "start")
        return race

    def _invite(self, race, guest):
        town = self.town
        town.act(guest).patch("/me", invites="anyone")
        if _either_blocks(guest, self.host):
            town.act(self.host).race({"code": race.code}, "invite", "forbidden", player_id=guest.id)
            return
        town.act(self.host).race({"code": race.code}, "invite", player_id=guest.id)
        self._tell(race, "invited", [guest])
        if self.random.random() < 0.5:
            call(town, race, guest, "decline")
            self._tell(race, "declined", [self.host])

    def _remove(self, race, player):
        remove(self.town, race, self.host, player)
        self._tell(race, "removed", [player], by=self.host)
        return player

    def _play(self, race):
        town = self.town
        for player in race.seated:
            enter_game(town, race, player)
        self._tell(race, "race_started")
        town.idle(3)
        for game in self.random.sample(race.games, len(race.games)):
            go_on(town, game)
            check_tables(town, race, self.random.choice(town.ledger.living))
        # Who came is remembered for minutes only, so they look just before their time is up.
        for game in race.games:
            soon = 1 < (game.expires_at - town.now).total_seconds() <= 60
            if soon and not (game.end_reason or game.moves) and self.random.random() < 0.5:
                look_at(town, game)
        if any(game.came for game in race.games):
            town.idle(60)

    def _next(self, previous):
        """Only those who look at the result are still there."""
        town, host = self.town, self.host
        self._tell(previous, "race_finished")
        town.idle(31)
        town.settle()  # Those who asked for their events earlier stop counting as online.
        rivals = [player for player in previous.seated if player not in (host, *previous.barred)]
        for one, other in ((host, rivals[-1]), (rivals[-1], host)):  # Or nobody might be seated.
            if other.id in one.blocked:
                town.act(one).delete(f"/me/blocks/{other.id}")
                one.blocked -= {other.id}
        if len(rivals) > 2 and self.random.random() < 0.4:
            self._remove(previous, rivals[0])
        staying = rivals[len(rivals) > 1 and self.random.random() < 0.7 :]
        for player in staying:
            town.act(player).get(f"/races/{previous.code}")
        town.reached["a racer who misses a round"] += len(staying) < len(rivals)
        seated = [host] * (host in previous.seated)
        welcome = {player for player in staying if not _either_blocks(player, host)}
        seated += sorted(welcome - set(previous.barred), key=lambda player: player.id)
        shown = call(town, previous, host, "next", 201)
        assert [racer["id"] for racer in shown["players"]] == [player.id for player in seated]
        race = enter_race(town, shown, seated, previous)
        assert call(town, previous, host, "next")["code"] == race.code
        self._tell(race, "next_round", {host, *previous.seated} - set(previous.barred), by=host)
        return race

    def _tell(self, race, kind, players=None, by=None):
        self.codes.add(race.code)
        for player in {self.host, *race.seated} if players is None else players:
            if not (by and by.id in player.blocked):
                self.told[player].append((kind, race.code))

    def _check_events(self):
        for player, after in self.places.items():
            events = self.town.guest(player).events(after=after)
            numbers = [int(event["id"]) - int(after) for event in events]
            assert numbers == list(range(1, len(events) + 1))
            heard = [(event["type"], event["race_code"]) for event in events]
            assert [one for one in heard if one[1] in self.codes] == self.told[player]


def _either_blocks(one, other):
    return one.id in other.blocked or other.id in one.blocked


def check_tables(town, race, viewer):
    own = next((game for game in race.games if game.player is viewer), None)
    guest, path = town.guest(viewer), f"/races/{race.code}/tables"
    if not race.open_tables and not (own and own.end_reason):
        guest.get(path, "not_revealed" if own else "forbidden")
        return
    stock = race.games[0].dealt.stock
    moves = [] if race.open_tables else own.sent
    seen = stock if race.open_tables or RECYCLE in moves else stock[: moves.count(DRAW)]
    expected = [
        {
            "player_id": game.player.id,
            "pyramid": list(game.position.pyramid),
            "waste": [card if card in seen else None for card in game.position.waste],
            "stock": len(game.position.stock),
            "pass_number": game.position.pass_number,
        }
        for game in race.games
    ]
    assert guest.get(path)["items"] == expected
    town.reached["a hidden waste card"] += any(None in one["waste"] for one in expected)
