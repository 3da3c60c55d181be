"""What happens around the games: time passing, the operator, and players who change or go."""

from datetime import timedelta

from tests.model.ledger import DAY, HOUR, MILLISECOND
from tests.model.racing import leave
from tests.model.solo import any_player


def let_time_pass(town):
    midnight = town.now.replace(hour=0, minute=0, second=0, microsecond=0) + DAY
    next_monday = midnight + (-midnight.weekday() % 7) * DAY
    next_month = (midnight.replace(day=28) + 4 * DAY).replace(day=1)
    edge = town.random.choice((midnight, midnight, next_monday, next_month))
    short_of_it = town.random.choice((0 * MILLISECOND, timedelta(seconds=15)))
    spans = [timedelta(seconds=59), HOUR, DAY, 8 * DAY, 31 * DAY, edge - short_of_it - town.now]
    town.wait(abs(town.random.choices(spans, (3, 3, 1, 1, 1, 5))[0]))


def let_months_pass(town):
    town.wait(town.random.choice((32, 70)) * DAY)


def turn_bot(town):
    player = any_player(town)
    guest = town.act(player)
    if town.random.random() < 0.5:
        guest.patch("/me", bot=True)
    else:
        town.stage.operate("mark_bot", player.id)
    player.bot_since = player.bot_since or town.now
    town.register(bot=False)


def hide_or_unhide(town):
    hidden = [player for player in town.ledger.living if player.hidden]
    player = hidden[0] if hidden else any_player(town)
    town.stage.operate("unhide" if player.hidden else "hide", player.id)
    town.reached["unhiding"] += player.hidden
    player.hidden = not player.hidden


def release_a_game(town):
    ledger = town.ledger
    held = [game for game in ledger.games if game.was_held and not game.player.deleted_at]
    if games := [game for game in held if not game.race or ledger.is_revealed(game)]:
        game = town.random.choice(games)
        town.stage.operate("release", game.id)
        game.released = True


def block_or_unblock(town):
    player, other = town.random.sample(town.ledger.living, 2)
    guest, path = town.act(player), f"/me/blocks/{other.id}"
    guest.delete(path) if other.id in player.blocked else guest.put(path)
    player.blocked ^= {other.id}


def delete_player(town):
    racing = [game.player for game in town.ledger.open_games if game.race]
    player = town.random.choice(racing or town.ledger.living)
    unfinished = [
        race
        for race in town.ledger.races
        if player in race.seated and (race.takes_players(town.now) or race.games)
    ]
    # Races that finish in one instant could be rated in any order, so only one is left to delete.
    for race in unfinished[:-1]:
        if race.together and not race.finished_at(town.now):
            leave(town, race, player)
    town.act(player).delete("/me")
    for game in town.ledger.open_games:
        if game.player is player and game.race:
            town.reached["deleting in mid-race"] += 1
            game.end("resigned", town.now)
    for race in unfinished:
        if player in race.seated and all(game.player is not player for game in race.games):
            race.unseat(player, town.now)
    player.deleted_at = town.now + MILLISECOND / 2  # After the races that this has finished.
    town.wait(MILLISECOND)
    town.settle()
    if len(town.ledger.living) < 5:
        town.register(bot=False)


def rebuild_leaderboards(town):
    town.stage.operate("rebuild_leaderboards")


def empty_redis(town):
    town.stage.empty_redis()
