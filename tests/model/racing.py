"""What players do with races."""

from datetime import timedelta

from tests.model.ledger import Race
from tests.model.solo import TYPED_SEEDS, any_mode, any_player, dabble, go_on


def race_together(club):
    race = open_race(
        club, "together", seed=club.random.choice((None, None, None, *TYPED_SEEDS[:2]))
    )
    for _ in range(club.random.randint(1, 5)):
        join(club, race, any_player(club))
    if club.random.random() < 0.3:
        leave(club, race, club.random.choice(race.seated))
    if race.seated and club.random.random() < 0.9:
        _run(club, race)


def race_anytime(club):
    race = open_race(club, "anytime", seed=club.random.choice((None, *TYPED_SEEDS[:1])))
    for _ in range(club.random.randint(1, 3)):
        _take_turn(club, race)


def return_to_a_race(club):
    if not (races := [race for race in club.ledger.races if race.takes_players(club.now)]):
        return
    race = club.random.choice(races)
    if race.together:
        _run(club, race)
    elif club.random.random() < 0.6:
        _take_turn(club, race)
    else:
        for host in _living_host(club, race):
            call(club, race, host, "close")
            race.closed_at = club.now


def remove_a_racer(club):
    """From an `anytime` race, with whatever they have played."""
    race = open_race(club, "anytime")
    for _ in range(3):
        _take_turn(club, race)
    (host,) = _living_host(club, race)
    games = [game for game in race.games if game.player is not host]
    if games and race.takes_players(club.now):
        game = club.random.choice(games)
        remove(club, race, host, game.player)
        race.games.remove(game)
        race.removed_games.append(game)
        if not game.end_reason:
            game.end("resigned", club.now)


def remove(club, race, host, player):
    club.act(host).remove({"code": race.code}, player)
    race.barred.append(player)
    if not race.finished_at(club.now):
        race.seated.remove(player)


def _living_host(club, race):
    host_id = club.guest(None).get(f"/races/{race.code}")["host_id"]
    return [player for player in club.ledger.living if player.id == host_id]


def walk_out(club):
    if games := [game for game in club.ledger.open_games if game.race]:
        game = club.random.choice(games)
        leave(club, game.race, game.player)


def rematch(club):
    races = [race for race in club.ledger.races if race.together and race.games]
    if races and races[-1].format == "single" and races[-1].finished_at(club.now):
        players = [game.player for game in races[-1].games if not game.player.deleted_at]
        if players:
            _play(club, _rematch(club, races[-1], players))


def feud(club):
    """Two players race more often in a day than is rated."""
    one, other = club.random.sample(club.ledger.living, 2)
    if club.random.random() < 0.5:
        other = next((bot for bot in club.ledger.living if bot.bot_since and bot != one), other)
    race = open_race(club, "together", host=one, passes="unlimited")
    join(club, race, other)
    _start(club, race)
    for round_number in range(6):
        if round_number:
            race = _rematch(club, race, [one, other])
        club.idle(3)
        for game in race.games:
            club.play(game, ["draw"])
        dabble(club, club.random.choice(race.games))
        for game in race.games:
            club.resign(game)


def leave(club, race, player):
    call(club, race, player, "leave")
    game = next((game for game in race.games if game.player is player), None)
    if game is None:
        race.seated.remove(player)
    elif not game.end_reason:
        club.reached["leaving in the countdown"] += club.now < game.started_at
        game.end("resigned", club.now)


def open_race(club, start, host=None, passes=None, seed=None, **form):
    host = host or any_player(club)
    drawn = {
        "passes": passes or any_mode(club),
        "time_limit_s": club.random.choice((40, 600, 600, 3600)),
        "max_players": club.random.choice((2, 3, 16, 16)),
    }
    shown = club.act(host).post("/races", 201, start=start, seed=seed, **drawn | form)
    race = enter_race(club, shown, [host] if form.get("seated", True) else [])
    race.opted_out = not form.get("rated", True)
    return race


def enter_race(club, shown, seated, previous=None):
    race = Race(
        code=shown["code"],
        passes=shown["passes"],
        together=shown["start"] == "together",
        secret=bool(shown["seed_hash"]),
        time_limit=timedelta(seconds=shown["time_limit_s"]),
        max_players=shown["max_players"],
        created_at=club.now,
        seated=seated,
        format=shown["format"],
        open_tables=shown["open_tables"],
        rounds=shown["rounds"],
        previous_code=previous and previous.code,
        opted_out=bool(previous and previous.opted_out),
        barred=list(previous.barred if previous else ()),
    )
    club.ledger.races.append(race)
    return race


def call(club, race, player, action, expect=200):
    return club.act(player).race({"code": race.code}, action, expect)


def join(club, race, player):
    if player in race.barred:
        call(club, race, player, "join", "barred")
        return False
    room = player in race.seated or len(race.seated) < race.max_players
    call(club, race, player, "join", 200 if room else "race_full")
    if room and player not in race.seated:
        race.seated.append(player)
    return room


def _take_turn(club, race):
    player = any_player(club)
    played = any(game.player is player for game in race.games)
    if race.takes_players(club.now) and not played and join(club, race, player):
        call(club, race, player, "start")
        go_on(club, enter_game(club, race, player))


def enter_game(club, race, player):
    game = club.enter(player, club.guest(player).race_game({"code": race.code}), race=race)
    race.games.append(game)
    race.games.sort(key=lambda game: race.seated.index(game.player))
    return game


def _start(club, race):
    call(club, race, race.seated[0], "start")
    for player in race.seated:
        enter_game(club, race, player)


def _run(club, race):
    _start(club, race)
    if club.random.random() < 0.25:
        leave(club, race, club.random.choice(race.seated))
    _play(club, race)


def _play(club, race):
    club.idle(3)
    for game in club.random.sample(race.games, len(race.games)):
        go_on(club, game)
    club.idle(0, 60, 60)


def _rematch(club, previous, players):
    shown = call(club, previous, players[0], "rematch", 201)
    race = enter_race(club, shown, list(players), previous)
    for player in players[1:]:
        shown = call(club, previous, player, "rematch")
    club.reached["a rematch that starts itself"] += shown["status"] == "countdown"
    if shown["status"] == "lobby":
        club.idle(15)
    _start(club, race)
    return race
