"""What players do with one game. Each action makes its choices with `town.random`."""

from datetime import timedelta

from pyramid_solitaire import solver
from pyramid_solitaire.rules import shuffle
from tests.model.ledger import DAY, HOUR

TYPED_SEEDS = ("stocked-3-0", "stocked-3-1", "32")


def any_mode(town):
    """Mostly one mode, so that its boards fill up."""
    return town.random.choices(("3", "unlimited", "1"), (16, 3, 1))[0]


def any_player(town):
    return town.random.choice(town.ledger.living)


def practise(town):
    player, seed = any_player(town), town.random.choice(TYPED_SEEDS)
    deck = shuffle(seed) if town.random.random() < 0.15 else None
    form = {"deck": deck} if deck else town.random.choice([{"seed": seed.upper()}] * 6 + [{}])
    game = town.enter(player, town.act(player).deal(passes=any_mode(town), **form), deck)
    if town.random.random() < 0.3:
        assist(town, game)
    go_on(town, game)


def play_ranked(town):
    player, passes = any_player(town), any_mode(town)
    for _ in range(town.random.choice((1, 1, 2, 3))):
        go_on(town, _ask_for(town, player, "ranked", passes))


def play_daily(town):
    passes = any_mode(town)
    for player in town.random.sample(town.ledger.living, 2):
        go_on(town, _ask_for(town, player, "daily", passes))


def keep_up_the_daily(town):
    """Starts one just before midnight, ends it just after, and then plays the next."""
    player = any_player(town)
    midnight = town.now.replace(hour=0, minute=0, second=0, microsecond=0) + DAY
    town.wait(max(midnight - town.now - timedelta(seconds=5), timedelta()))
    for _ in range(2):
        win(town, _ask_for(town, player, "daily", "3"))


def take_a_hint_and_wait(town):
    """A newcomer makes no move, and wins that seed a day later, which sets no record."""
    town.register(bot=False)
    player = town.ledger.living[-1]
    _take_a_hint(town, _practise_a_winnable_seed(town, player))
    town.wait(DAY + HOUR)
    win(town, _practise_a_winnable_seed(town, player))


def win_with_a_hint(town):
    game = _practise_a_winnable_seed(town, any_player(town))
    _take_a_hint(town, game)
    win(town, game)


def win_too_fast(town):
    game = _ask_for(town, any_player(town), "ranked", "3")
    town.play(game, solver.solve(game.position).moves or ())


def come_back(town):
    if games := town.ledger.open_games:
        game = town.random.choice(games)
        if game.kind == "practice" and town.random.random() < 0.4:
            assist(town, game)
        go_on(town, game)


def resend(town):
    """An old move or a second resignation changes nothing, also after the end."""
    games = [game for game in town.ledger.games if game.sent and not game.player.deleted_at]
    for game in games[-3:]:
        for version in (len(game.sent) - 1, town.random.randrange(len(game.sent))):
            form = {"move": game.sent[version], "version": version}
            town.compare(game, town.act(game.player).post(f"/games/{game.id}/moves", **form))
        if game.end_reason:
            town.reached["a resent winning move"] += game.won
            town.resign(game)


def go_on(town, game):
    way = town.random.choices((win, blunder, dabble, give_up, None), (9, 2, 2, 2, 2))[0]
    if way and game.started_at <= town.now:
        way(town, game)


def win(town, game):
    """Of few different durations, so that results tie."""
    moves = solver.solve(game.position).moves or ()
    town.play(game, moves[:-1])
    town.idle(*[36, 36, 40, 45] * 4, 7.9, 12)
    town.play(game, moves[-1:])


def blunder(town, game, most=120):
    position, moves = game.position, []
    while len(moves) < most and not position.stuck and (legal := position.legal_moves()):
        moves.append(town.random.choice(legal))
        position = position.play(moves[-1])
    town.idle(9, 12)
    town.play(game, moves)


def dabble(town, game):
    blunder(town, game, town.random.choice((1, 3, 12)))


def give_up(town, game):
    if town.random.random() < 0.7:
        dabble(town, game)
    # A deal that was only looked at is deleted when its time is up.
    if game.counts or game.assisted_at or town.now + timedelta(seconds=1) < game.expires_at:
        town.resign(game)


def assist(town, game):
    if town.random.random() < 0.5:
        dabble(town, game)
    if game.standing and town.random.random() < 0.6:
        town.play(game, ["undo"] * town.random.randint(1, len(game.standing)))
    else:
        _take_a_hint(town, game)


def _take_a_hint(town, game):
    guest = town.act(game.player)
    if not game.end_reason:
        guest.post(f"/games/{game.id}/hint")
        game.assisted_at = game.assisted_at or town.now


def _practise_a_winnable_seed(town, player):
    return town.enter(player, town.act(player).deal(passes="3", seed=TYPED_SEEDS[0]))


def _ask_for(town, player, kind, passes):
    guest = town.act(player)
    for game in town.ledger.games:
        current = game.date == town.now.date() if kind == "daily" else not game.end_reason
        if (game.player, game.kind, game.passes) == (player, kind, passes) and current:
            assert guest.post("/games", kind=kind, passes=passes)["id"] == game.id
            return game
    return town.enter(player, guest.deal(kind=kind, passes=passes))
