"""Each method against the real service."""

import datetime as dt
from itertools import islice

import pytest

from pyramid_client import ConflictError, LoggedMove, NotFoundError, UnauthorizedError
from tests.sdk.blocking import both_clients
from tests.support.stage import solution


def play(client, game, moves):
    for move in moves:
        game = client.games.move(game, move)
    return game


@both_clients
def test_a_player_signs_up_changes_their_name_and_leaves(connect):
    client = connect(token=None)
    made = client.players.create("Amber Ibis")
    client.token = made.token
    assert client.me.get() == made.player
    changed = client.me.update(name="青い鳥", bot=True)
    assert (changed.id, changed.name, changed.bot) == (made.player.id, "青い鳥", True)
    assert client.me.export().player == changed
    assert client.me.delete() is None
    with pytest.raises(UnauthorizedError):
        client.me.get()


def test_a_second_token_is_the_same_player_until_it_is_revoked(client, connect):
    issued = client.tokens.create("Phone")
    phone = connect(token=f" {issued.token}\n")
    assert phone.me.get() == client.me.get()
    assert [token.label for token in phone.tokens.all() if token.current] == ["Phone"]
    client.tokens.delete(issued)
    assert issued.id not in [token.id for token in client.tokens.page().items]
    with pytest.raises(UnauthorizedError):
        phone.me.get()


def test_a_device_link_names_its_player_and_gives_one_token(client, connect):
    link, phone = client.tokens.create_link().link, connect(token=None)
    assert phone.tokens.check_link(link).id == client.me.get().id
    phone.token = phone.tokens.use_link(link, "Phone").token
    assert [token.label for token in phone.tokens.all() if token.current] == ["Phone"]
    with pytest.raises(NotFoundError):
        phone.tokens.use_link(link)


def test_a_fair_deal_is_played_offline_and_counts_once(client, stage):
    (deal,) = client.deals.fair(limit=1).items
    log = [LoggedMove(move=move, at_ms=at) for at, move in enumerate(solution(deal.seed))]
    started_at = stage.clock() - dt.timedelta(hours=1)
    first, again = (
        client.games.import_("one", seed=deal.seed, passes=3, started_at=started_at, log=log)
        for _ in range(2)
    )
    assert (first.status, first.offline, again) == ("won", True, first)
    assert client.me.stats()[3].won == 1


def test_a_won_game_shows_in_the_stats_the_replay_and_the_board(client, stage):
    game = client.games.create("ranked", passes="unlimited")
    moves = solution(stage.seed_of({"id": game.id}), "unlimited")
    game = play(client, game, moves)
    assert (game.over, game.status, game.rows[0]) == (True, "won", [None])
    assert client.games.get(game.id) == game
    assert game.finished_at.utcoffset() == dt.timedelta(0)
    stats = client.me.stats()
    assert (stats[game.passes].won, stats.unlimited.won, stats[3].won, stats.one.won) == (
        1,
        1,
        0,
        0,
    )
    assert [logged.move for logged in client.games.replay(game).log] == moves
    board = client.leaderboards.page("unlimited", "fewest_moves", period="day", around="me")
    assert (board.my_entry.game_id, board.my_entry.value) == (game.id, len(moves))


def test_a_practice_game_takes_hints_undos_and_a_review(client):
    game = client.games.create(seed="Pizza Night")
    assert [len(row) for row in game.rows] == [1, 2, 3, 4, 5, 6, 7]
    assert game.rows[6] == game.pyramid[21:]
    hint = client.games.hint(game)
    assert hint.move in game.legal_moves
    game = play(client, game, [hint.move, "undo", "10h 3s"])
    assert (game.version, game.cleared, game.assisted) == (3, 2, True)
    assert client.games.resign(game).end_reason == "resigned"
    assert client.games.review(game).verdict == "winnable"


def test_a_deals_deck_deals_the_same_game_as_a_list_or_as_text(client):
    deal = client.deals.get(1922)
    assert deal.verdicts[3] in ("winnable", "unwinnable")
    for deck in (deal.deck, tuple(deal.deck), " ".join(deal.deck)):
        assert client.games.create(deck=deck).pyramid == deal.deck[:28]


@pytest.mark.parametrize("seed", ["12/25/2026", "a/../b", "50%25 off?#", "пирамида"])
def test_any_seed_reaches_the_service_whole(client, seed):
    game = client.games.create(seed=seed)
    deal = client.deals.get(seed)
    assert (deal.seed, deal.deck[:28]) == (game.seed, game.pyramid)


def test_the_daily_names_the_players_game(client, stage):
    game = client.games.create("daily", passes=1)
    assert game.date == stage.clock().date()
    assert client.deals.daily(1).game_id == client.deals.daily(1, date=game.date).game_id == game.id
    with pytest.raises(NotFoundError):
        client.deals.daily(date=game.date + dt.timedelta(days=1))


def test_a_closed_daily_says_why(client, connect, stage):
    client.games.resign(client.games.create("daily", passes="unlimited"))
    assert client.deals.daily("unlimited").closed_reason is None
    stage.sql("UPDATE dailies SET revealed = true WHERE passes = 'unlimited'")
    with pytest.raises(ConflictError) as refused:
        connect().games.create("daily", passes="unlimited")
    assert refused.value.code == "daily_closed"
    assert refused.value.detail == client.deals.daily("unlimited").closed_reason
    stage.wait(days=1)


def test_a_race_goes_from_lobby_to_rematch(client, connect, stage):
    rival = connect()
    race = client.races.create(passes=1, time_limit_s=60, max_players=2)
    assert rival.races.get(race.code.lower()).me is None
    rival.races.join(race)
    assert rival.races.ready(race).me.ready
    assert not rival.races.ready(race, ready=False).me.ready
    assert race.my_game_id is None
    race = client.races.start(race)
    stage.wait(3)
    client.games.resign(race.my_game_id)
    assert rival.races.leave(race).over
    rematch = rival.races.rematch(race)
    assert (client.races.get(race).rematch_code, rematch.time_limit_s) == (rematch.code, 60)
    assert rival.races.close(rematch).status == "cancelled"
    assert [each.code for each in rival.races.all(limit=1)] == [rematch.code, race.code]
    assert [each.code for each in rival.races.page(status="finished").items] == [race.code]


@both_clients
def test_all_keeps_its_filter_across_pages_and_fetches_them_as_they_are_needed(connect, relay):
    # With no connection kept, the relay counts requests.
    client = connect(relay.url, headers={"Connection": "close"})
    games = [client.games.create(passes=passes, seed=7) for passes in (1, 3) * 5]
    wanted = games[::2][::-1]
    first = client.games.page(passes=1, limit=2)
    assert first.items == wanted[:2]
    assert client.games.page(passes=1, limit=2, cursor=first.next).items == wanted[2:4]
    before = relay.connections
    walk = iter(client.games.all(passes=1, limit=2))
    assert list(islice(walk, 3)) == wanted[:3]
    assert relay.connections == before + 2
    assert list(walk) == wanted[3:]


def test_all_walks_a_leaderboard_in_rank_order(connect, stage):
    client = connect(token=None)
    for guest in stage.guests(3):
        game = guest.deal(seed="pizza night")
        guest.resign(guest.move(game, "3S+TH"))
    entries = list(client.leaderboards.all(3, "deal", seed="pizza night", limit=2))
    total = client.leaderboards.page(3, "deal", seed="pizza night").total
    assert total >= 3
    assert [entry.rank for entry in entries] == list(range(1, total + 1))
    assert list(client.leaderboards.all(3, "deal", seed="never played")) == []
