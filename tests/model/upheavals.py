"""What happens around the games: time passing, the operator, and players who change or go."""

from datetime import timedelta

from tests.model.ledger import DAY, HOUR, MILLISECOND
from tests.model.racing import leave
from tests.model.solo import any_player


def let_time_pass(club):
    midnight = club.now.replace(hour=0, minute=0, second=0, microsecond=0) + DAY
    next_monday = midnight + (-midnight.weekday() % 7) * DAY
    next_month = (midnight.replace(day=28) + 4 * DAY).replace(day=1)
    edge = club.random.choice((midnight, midnight, next_monday, next_month))
    short_of_it = club.random.choice((0 * MILLISECOND, timedelta(seconds=15)))
    spans = [timedelta(seconds=59), HOUR, DAY, 8 * DAY, 31 * DAY, edge - short_of_it - club.now]
    club.wait(abs(club.random.choices(spans, (3, 3, 1, 1, 1, 5))[0]))


def let_months_pass(club):
    club.wait(club.random.choice((32, 70)) * DAY)


def turn_bot(club):
    player = any_player(club)
    guest = club.act(player)
    if club.random.random() < 0.5:
        guest.patch("/me", bot=True)
    else:
        club.stage.operate("mark_bot", player.id)
    player.bot_since = player.bot_since or club.now
    club.register(bot=False)


def hide_or_unhide(club):
    hidden = [player for player in club.ledger.living if player.hidden]
    player = hidden[0] if hidden else any_player(club)
    club.stage.operate("unhide" if player.hidden else "hide", player.id)
    club.reached["unhiding"] += player.hidden
    player.hidden = not player.hidden


def block_or_unblock(club):
    player, other = club.random.sample(club.ledger.living, 2)
    guest, path = club.act(player), f"/me/blocks/{other.id}"
    guest.delete(path) if other.id in player.blocked else guest.put(path)
    player.blocked ^= {other.id}


def delete_player(club):
    racing = [game.player for game in club.ledger.open_games if game.race]
    player = club.random.choice(racing or club.ledger.living)
    unfinished = [
        race
        for race in club.ledger.races
        if player in race.seated and (race.takes_players(club.now) or race.games)
    ]
    # Races that finish in one instant could be rated in any order, so only one is left to delete.
    for race in unfinished[:-1]:
        if race.together and not race.finished_at(club.now):
            leave(club, race, player)
    club.act(player).delete("/me")
    for game in club.ledger.open_games:
        if game.player is player and game.race:
            club.reached["deleting in mid-race"] += 1
            game.end("resigned", club.now)
    for race in unfinished:
        if player in race.seated and all(game.player is not player for game in race.games):
            race.seated.remove(player)
    player.deleted_at = club.now + MILLISECOND / 2  # After the races that this has finished.
    club.wait(MILLISECOND)
    club.settle()
    if len(club.ledger.living) < 5:
        club.register(bot=False)


def rebuild_leaderboards(club):
    club.stage.operate("rebuild_leaderboards")


def empty_redis(club):
    club.stage.empty_redis()
