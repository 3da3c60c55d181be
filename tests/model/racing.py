"""What players do with races."""

from datetime import timedelta

from tests.model.ledger import Race
from tests.model.solo import TYPED_SEEDS, any_mode, any_player, dabble, go_on


def race_together(club):
    race = _open(club, "together", seed=club.random.choice((None, None, None, *TYPED_SEEDS[:2])))
    for _ in range(club.random.randint(1, 5)):
        _join(club, race, any_player(club))
    if club.random.random() < 0.3:
        leave(club, race, club.random.choice(race.seated))
    if race.seated and club.random.random() < 0.9:
        _run(club, race)


def race_anytime(club):
    race = _open(club, "anytime", seed=club.random.choice((None, *TYPED_SEEDS[:1])))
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
        host_id = club.guest(None).get(f"/races/{race.code}")["host_id"]
        for host in (player for player in club.ledger.living if player.id == host_id):
            _call(club, race, host, "close")
            race.closed_at = club.now


def walk_out(club):
    if games := [game for game in club.ledger.open_games if game.race]:
        game = club.random.choice(games)
        leave(club, game.race, game.player)


def rematch(club):
    races = [race for race in club.ledger.races if race.together and race.games]
    if races and races[-1].finished_at(club.now):
        players = [game.player for game in races[-1].games if not game.player.deleted_at]
        if players:
            _play(club, _rematch(club, races[-1], players))


def feud(club):
    """Two players race more often in a day than is rated."""
    one, other = club.random.sample(club.ledger.living, 2)
    if club.random.random() < 0.5:
        other = next((bot for bot in club.ledger.living if bot.bot_since and bot != one), other)
    race = _open(club, "together", host=one, passes="unlimited")
    _join(club, race, other)
    _start(club, race)
    for round_number in range(6):
        if round_number:
            race = _rematch(club, race, [one, other])
        club.idle(3)
        dabble(club, club.random.choice(race.games))
        for game in race.games:
            club.resign(game)


def leave(club, race, player):
    _call(club, race, player, "leave")
    game = next((game for game in race.games if game.player is player), None)
    if game is None:
        race.seated.remove(player)
    elif not game.end_reason:
        club.reached["leaving in the countdown"] += club.now < game.started_at
        game.end("resigned", club.now)


def _open(club, start, host=None, passes=None, seed=None):
    host = host or any_player(club)
    shown = club.act(host).post(
        "/races",
        201,
        start=start,
        seed=seed,
        passes=passes or any_mode(club),
        time_limit_s=club.random.choice((40, 600, 600, 3600)),
        max_players=club.random.choice((2, 3, 16, 16)),
    )
    return _enter(club, shown, [host])


def _enter(club, shown, seated):
    race = Race(
        code=shown["code"],
        passes=shown["passes"],
        together=shown["start"] == "together",
        secret=bool(shown["seed_hash"]),
        time_limit=timedelta(seconds=shown["time_limit_s"]),
        max_players=shown["max_players"],
        created_at=club.now,
        seated=seated,
    )
    club.ledger.races.append(race)
    return race


def _call(club, race, player, action, expect=200):
    return club.act(player).race({"code": race.code}, action, expect)


def _join(club, race, player):
    room = player in race.seated or len(race.seated) < race.max_players
    _call(club, race, player, "join", 200 if room else "race_full")
    if room and player not in race.seated:
        race.seated.append(player)
    return room


def _take_turn(club, race):
    player = any_player(club)
    played = any(game.player is player for game in race.games)
    if race.takes_players(club.now) and not played and _join(club, race, player):
        _call(club, race, player, "start")
        go_on(club, _enter_game(club, race, player))


def _enter_game(club, race, player):
    game = club.enter(player, club.guest(player).race_game({"code": race.code}), race=race)
    race.games.append(game)
    race.games.sort(key=lambda game: race.seated.index(game.player))
    return game


def _start(club, race):
    _call(club, race, race.seated[0], "start")
    for player in race.seated:
        _enter_game(club, race, player)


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
    shown = _call(club, previous, players[0], "rematch", 201)
    race = _enter(club, shown, list(players))
    for player in players[1:]:
        shown = _call(club, previous, player, "rematch")
    club.reached["a rematch that starts itself"] += shown["status"] == "countdown"
    if shown["status"] == "lobby":
        club.idle(15)
    _start(club, race)
    return race
