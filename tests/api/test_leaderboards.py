from pyramid_solitaire.rules import shuffle
from tests.support.guest import running_race
from tests.support.stage import solution

RANKED_BOARDS = ("fastest", "fewest_moves", "wins", "streak")


def rows(board):
    return [(entry["player"]["id"], entry["value"]) for entry in board["items"]]


def ranked_win(guest, seconds, **form):
    return guest.win(guest.deal(kind="ranked", **form), seconds)


def test_a_ranked_win_is_on_its_own_modes_boards_and_no_other(stage, guest):
    game = ranked_win(guest, 70, passes="unlimited")
    entry = {
        "rank": 1, "player": guest.as_others_see(), "value": 70_000,
        "achieved_at": game["finished_at"], "game_id": game["id"], "cleared": 28,
        "moves": game["moves"], "elapsed_ms": 70_000, "provisional": False,
    }  # fmt: skip
    assert guest.board("unlimited") == {
        "passes": "unlimited", "board": "fastest", "items": [entry], "next": None, "total": 1,
        "my_entry": entry,
    }  # fmt: skip
    assert stage.nobody.board("unlimited")["my_entry"] is None
    values = {name: rows(guest.board("unlimited", board=name))[0][1] for name in RANKED_BOARDS}
    assert values == {"fastest": 70_000, "fewest_moves": game["moves"], "wins": 1, "streak": 1}
    assert rows(guest.board("unlimited", board="deal", seed=game["seed"])) == [(guest.id, 28)]
    for passes in ("1", "3"):
        assert not any(guest.board(passes, board=name)["total"] for name in RANKED_BOARDS)
        assert not guest.board(passes, board="deal", seed=game["seed"])["total"]


def test_only_ranked_games_reach_the_ranked_boards(guest):
    game = ranked_win(guest, 70)
    before = [guest.board(board=name) for name in RANKED_BOARDS]
    guest.win(guest.deal(seed=game["seed"]))
    guest.win(guest.deal(seed="1"))
    guest.win(guest.deal(kind="daily"))
    guest.win(guest.race_game(running_race(guest)))
    assert [guest.board(board=name) for name in RANKED_BOARDS] == before
    assert guest.board(board="deal", seed=game["seed"])["my_entry"]["game_id"] == game["id"]


def test_a_deals_board_takes_only_an_unassisted_first_attempt(stage):
    honest, undoer, hinted, scout, second_tab, decked = stage.guests(6)
    honest.deal(seed="1")
    first = honest.resign(honest.move(honest.deal(seed="1"), "KC"))
    undoer.play(undoer.deal(seed="1"), ["draw", "undo", *solution("1")])
    hinted.post(f"/games/{hinted.deal(seed='1')['id']}/hint")
    scout.move(scout.deal(seed="1", passes="unlimited"), "draw")
    early_tab = second_tab.deal(seed="1")
    counted = second_tab.win(second_tab.deal(seed="1"))
    second_tab.win(early_tab)
    decked.play(decked.deal(deck=shuffle("1")), solution("1"))
    for one in (honest, undoer, hinted, scout):
        one.win(one.deal(seed="1"))
    board = honest.board(board="deal", seed="1")
    assert [entry["game_id"] for entry in board["items"]] == [counted["id"], first["id"]]


def test_periods_follow_utc_days_iso_weeks_and_months(stage):
    early, late = stage.guests(2)
    ranked_win(early, 30)  # Wednesday 10 March
    stage.wait(days=4)
    ranked_win(late, 50)  # Sunday 14 March
    stage.wait(days=1)
    ranked_win(early, 90)  # Monday 15 March
    stage.wait(days=17)  # 1 April
    assert rows(early.board()) == [(early.id, 30_000), (late.id, 50_000)]
    assert rows(early.board(period="month")) == rows(early.board(period="day")) == []
    assert rows(early.board(period="week", date="2027-03-08")) == rows(early.board())
    assert rows(early.board(period="week", date="2027-03-21")) == [(early.id, 90_000)]
    assert rows(early.board(period="day", date="2027-03-14")) == [(late.id, 50_000)]
    assert rows(early.board(board="wins", period="month", date="2027-03-31")) == [
        (early.id, 2),
        (late.id, 1),
    ]


def test_the_streak_board_keeps_the_longest_run_of_ranked_wins(guest):
    ranked_win(guest, 10)
    guest.resign(guest.move(guest.deal(seed="1"), "draw"))
    ranked_win(guest, 10)
    guest.resign(guest.deal(kind="ranked"))
    ranked_win(guest, 10)
    assert rows(guest.board(board="streak")) == [(guest.id, 2)]
    assert rows(guest.board(board="wins")) == [(guest.id, 3)]


def test_on_a_tie_the_earlier_result_leads_also_after_a_rebuild(stage):
    in_turn = sorted(stage.guests(4), key=lambda one: one.id, reverse=True)
    for one in in_turn:
        ranked_win(one, 20)
    ranked_win(in_turn[0], 20)
    before = [in_turn[0].board(board=name) for name in RANKED_BOARDS]
    assert rows(before[0]) == [(one.id, 20_000) for one in in_turn]
    stage.sql("DELETE FROM board_entries")
    assert stage.operate("rebuild_leaderboards") == 4 * 14 + 5
    assert [in_turn[0].board(board=name) for name in RANKED_BOARDS] == before


def test_people_bots_and_friends_have_their_own_boards(stage):
    me, rival, stranger = stage.guests(3)
    bot = stage.guest(bot=True)
    running_race(me, rival, bot)
    stranger.race(me.post("/races", 201), "join")
    for seconds, one in enumerate((bot, stranger, rival, me), 10):
        ranked_win(one, seconds)

    def ranks(players):
        board = me.board(players=players)
        assert [entry["rank"] for entry in board["items"]] == list(range(1, board["total"] + 1))
        return [player_id for player_id, _ in rows(board)]

    assert ranks("people") == [stranger.id, rival.id, me.id]
    assert ranks("bots") == [bot.id]
    assert ranks("all") == [bot.id, stranger.id, rival.id, me.id]
    assert ranks("friends") == [bot.id, rival.id, me.id]
    assert me.board(players="bots")["my_entry"] is None
    stage.nobody.board(expect="unauthorized", players="friends")
    stage.nobody.board(expect="unauthorized", around="me")


def test_an_operator_can_hide_a_player_and_bring_them_back(stage, guest):
    stage.operate("hide", guest.id)
    ranked_win(guest, 10)
    for players in ("people", "all", "friends"):
        board = guest.board(players=players)
        assert (board["items"], board["total"], board["my_entry"]) == ([], 0, None)
    stage.operate("unhide", guest.id)
    stage.operate("rename", guest.id, "Polite")
    assert guest.board()["my_entry"]["player"]["name"] == "Polite"
