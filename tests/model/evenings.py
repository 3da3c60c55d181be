"""Parties and events: several rounds, with the tables and the events that each player is shown."""

from collections import defaultdict

from pyramid_solitaire.rules import DRAW, RECYCLE
from tests.model.racing import call, enter_game, enter_race, join, open_race, remove
from tests.model.solo import any_player, go_on


def hold_an_evening(club):
    Evening(club).run()


def race_sleepers(club):
    """One plays, one looks at the cards and does nothing, and one never comes."""
    for open_tables in (False, True):
        host, *guests = club.random.sample(club.ledger.living, 3)
        form = {"format": "party", "open_tables": open_tables, "max_players": 3}
        race = open_race(club, "together", host, time_limit_s=40, **form)
        for guest in guests:
            join(club, race, guest)
        call(club, race, host, "start")
        played, idle, _ = (enter_game(club, race, player) for player in race.seated)
        club.idle(3)
        club.play(played, [DRAW, DRAW])
        look_at(club, idle)
        club.idle(60)


def peek_at_a_rival(club):
    """One gives up at once, and watches another who has drawn further."""
    host, guest = club.random.sample(club.ledger.living, 2)
    race = open_race(club, "together", host, format="party", rated=False)
    join(club, race, guest)
    call(club, race, host, "start")
    given_up, played = (enter_game(club, race, player) for player in race.seated)
    club.idle(3)
    club.resign(given_up)
    club.play(played, [DRAW])
    check_tables(club, race, host)
    club.resign(played)


def look_at(club, game):
    guest = club.act(game.player)
    guest.get(f"/games/{game.id}")
    # A worker tells the other within seconds, but this clock skips them. Reading makes it tell.
    club.guest(None, guest.worker).get(f"/races/{game.race.code}")
    game.came = True


class Evening:
    def __init__(self, club):
        self.club, self.random = club, club.random
        self.host = any_player(club)
        self.places = {
            player: club.guest(player).get("/me/invitations")["after"]
            for player in club.ledger.living
        }
        self.told = defaultdict(list)
        self.codes = set()

    def run(self):
        club, random = self.club, self.random
        race = self._open()
        for left in reversed(range(min(race.rounds or 3, random.choice((1, 3, 3))))):
            self._play(race)
            if not left and random.random() < 0.4:
                break  # Whatever comes next meets a round under way.
            while not race.finished_at(club.now):
                club.idle(45, 3600)
            if left:
                race = self._next(race)
        if race.finished_at(club.now):
            self._tell(race, "race_finished")
        if random.random() < 0.4:
            club.act(self.host).post(f"/series/{race.code}/close")
            race.closes_series = True
        self._check_events()

    def _open(self):
        club, random = self.club, self.random
        format = random.choice(("party", "event"))
        race = open_race(
            club,
            "together",
            self.host,
            format=format,
            seated=format == "party" or random.random() < 0.4,
            rounds=random.choice((None, 2, 3)),
            rated=random.random() < 0.85,
            open_tables=random.random() < 0.25,
        )
        guests = [player for player in club.ledger.living if player is not self.host]
        random.shuffle(guests)
        self._invite(race, guests[0])
        for guest in guests[: random.randint(2, 4)]:
            join(club, race, guest)
        if len(race.seated) > 2 and random.random() < 0.4:
            join(club, race, self._remove(race, race.seated[-1]))
        call(club, race, self.host, "start")
        return race

    def _invite(self, race, guest):
        club = self.club
        club.act(guest).patch("/me", invites="anyone")
        if guest.id in self.host.blocked or self.host.id in guest.blocked:
            club.act(self.host).race({"code": race.code}, "invite", "forbidden", player_id=guest.id)
            return
        club.act(self.host).race({"code": race.code}, "invite", player_id=guest.id)
        self._tell(race, "invited", [guest])
        if self.random.random() < 0.5:
            call(club, race, guest, "decline")
            self._tell(race, "declined", [self.host])

    def _remove(self, race, player):
        remove(self.club, race, self.host, player)
        self._tell(race, "removed", [player])
        return player

    def _play(self, race):
        club = self.club
        for player in race.seated:
            enter_game(club, race, player)
        self._tell(race, "race_started")
        club.idle(3)
        for game in self.random.sample(race.games, len(race.games)):
            go_on(club, game)
            check_tables(club, race, self.random.choice(club.ledger.living))
        # Who came is remembered for minutes only, so they look just before their time is up.
        for game in race.games:
            soon = 1 < (game.expires_at - club.now).total_seconds() <= 60
            if soon and not (game.end_reason or game.moves) and self.random.random() < 0.5:
                look_at(club, game)
        if any(game.came for game in race.games):
            club.idle(60)

    def _next(self, previous):
        """Only those who look at the result are still there."""
        club, host = self.club, self.host
        self._tell(previous, "race_finished")
        club.idle(31)
        club.settle()  # Those who asked for their events earlier stop counting as online.
        rivals = [player for player in previous.seated if player is not host]
        if len(rivals) > 2 and self.random.random() < 0.4:
            self._remove(previous, rivals[0])
        staying = rivals[len(rivals) > 1 and self.random.random() < 0.7 :]
        for player in staying:
            club.act(player).get(f"/races/{previous.code}")
        club.reached["a racer who misses a round"] += len(staying) < len(rivals)
        seated = [host] * (host in previous.seated)
        seated += sorted(set(staying) - set(previous.barred), key=lambda player: player.id)
        race = enter_race(club, call(club, previous, host, "next", 201), seated, previous)
        assert call(club, previous, host, "next")["code"] == race.code
        self._tell(race, "next_round", {host, *previous.seated} - set(previous.barred))
        return race

    def _tell(self, race, kind, players=None):
        self.codes.add(race.code)
        for player in {self.host, *race.seated} if players is None else players:
            self.told[player].append((kind, race.code))

    def _check_events(self):
        for player, after in self.places.items():
            events = self.club.guest(player).events(after=after)
            numbers = [int(event["id"]) - int(after) for event in events]
            assert numbers == list(range(1, len(events) + 1))
            heard = [(event["type"], event["race_code"]) for event in events]
            assert [one for one in heard if one[1] in self.codes] == self.told[player]


def check_tables(club, race, viewer):
    own = next((game for game in race.games if game.player is viewer), None)
    guest, path = club.guest(viewer), f"/races/{race.code}/tables"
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
    club.reached["a hidden waste card"] += any(None in one["waste"] for one in expected)
