"""What players do with one game. Each action makes its choices with `club.random`."""

from datetime import timedelta

from pyramid_solitaire import solver
from pyramid_solitaire.rules import shuffle
from tests.model.ledger import DAY, HOUR

TYPED_SEEDS = ("stocked-3-0", "stocked-3-1", "32")


def any_mode(club):
    """Mostly one mode, so that its boards fill up."""
    return club.random.choices(("3", "unlimited", "1"), (16, 3, 1))[0]


def any_player(club):
    return club.random.choice(club.ledger.living)


def practise(club):
    player, seed = any_player(club), club.random.choice(TYPED_SEEDS)
    deck = shuffle(seed) if club.random.random() < 0.15 else None
    form = {"deck": deck} if deck else club.random.choice([{"seed": seed.upper()}] * 6 + [{}])
    game = club.enter(player, club.act(player).deal(passes=any_mode(club), **form), deck)
    if club.random.random() < 0.3:
        assist(club, game)
    go_on(club, game)


def play_ranked(club):
    player, passes = any_player(club), any_mode(club)
    for _ in range(club.random.choice((1, 1, 2, 3))):
        go_on(club, _ask_for(club, player, "ranked", passes))


def play_daily(club):
    passes = any_mode(club)
    for player in club.random.sample(club.ledger.living, 2):
        go_on(club, _ask_for(club, player, "daily", passes))


def keep_up_the_daily(club):
    """Starts one just before midnight, ends it just after, and then plays the next."""
    player = any_player(club)
    midnight = club.now.replace(hour=0, minute=0, second=0, microsecond=0) + DAY
    club.wait(max(midnight - club.now - timedelta(seconds=5), timedelta()))
    for _ in range(2):
        win(club, _ask_for(club, player, "daily", "3"))


def take_a_hint_and_wait(club):
    """A newcomer makes no move, and wins that seed a day later, which sets no record."""
    club.register(bot=False)
    player = club.ledger.living[-1]
    _take_a_hint(club, _practise_a_winnable_seed(club, player))
    club.wait(DAY + HOUR)
    win(club, _practise_a_winnable_seed(club, player))


def win_with_a_hint(club):
    game = _practise_a_winnable_seed(club, any_player(club))
    _take_a_hint(club, game)
    win(club, game)


def win_too_fast(club):
    game = _ask_for(club, any_player(club), "ranked", "3")
    club.play(game, solver.solve(game.position).moves or ())


def come_back(club):
    if games := club.ledger.open_games:
        game = club.random.choice(games)
        if game.kind == "practice" and club.random.random() < 0.4:
            assist(club, game)
        go_on(club, game)


def resend(club):
    """An old move or a second resignation changes nothing, also after the end."""
    games = [game for game in club.ledger.games if game.sent and not game.player.deleted_at]
    for game in games[-3:]:
        for version in (len(game.sent) - 1, club.random.randrange(len(game.sent))):
            form = {"move": game.sent[version], "version": version}
            club.compare(game, club.act(game.player).post(f"/games/{game.id}/moves", **form))
        if game.end_reason:
            club.reached["a resent winning move"] += game.won
            club.resign(game)


def go_on(club, game):
    way = club.random.choices((win, blunder, dabble, give_up, None), (9, 2, 2, 2, 2))[0]
    if way and game.started_at <= club.now:
        way(club, game)


def win(club, game):
    """Of few different durations, so that results tie."""
    moves = solver.solve(game.position).moves or ()
    club.play(game, moves[:-1])
    club.idle(*[10, 10, 20, 45] * 8, 7.9)
    club.play(game, moves[-1:])


def blunder(club, game, most=120):
    position, moves = game.position, []
    while len(moves) < most and not position.stuck and (legal := position.legal_moves()):
        moves.append(club.random.choice(legal))
        position = position.play(moves[-1])
    club.idle(9, 12)
    club.play(game, moves)


def dabble(club, game):
    blunder(club, game, club.random.choice((1, 3, 12)))


def give_up(club, game):
    if club.random.random() < 0.7:
        dabble(club, game)
    # A deal that was only looked at is deleted when its time is up.
    if game.counts or game.assisted_at or club.now + timedelta(seconds=1) < game.expires_at:
        club.resign(game)


def assist(club, game):
    if club.random.random() < 0.5:
        dabble(club, game)
    if game.standing and club.random.random() < 0.6:
        club.play(game, ["undo"] * club.random.randint(1, len(game.standing)))
    else:
        _take_a_hint(club, game)


def _take_a_hint(club, game):
    guest = club.act(game.player)
    if not game.end_reason:
        guest.post(f"/games/{game.id}/hint")
        game.assisted_at = game.assisted_at or club.now


def _practise_a_winnable_seed(club, player):
    return club.enter(player, club.act(player).deal(passes="3", seed=TYPED_SEEDS[0]))


def _ask_for(club, player, kind, passes):
    guest = club.act(player)
    for game in club.ledger.games:
        current = game.date == club.now.date() if kind == "daily" else not game.end_reason
        if (game.player, game.kind, game.passes) == (player, kind, passes) and current:
            assert guest.post("/games", kind=kind, passes=passes)["id"] == game.id
            return game
    return club.enter(player, guest.deal(kind=kind, passes=passes))
