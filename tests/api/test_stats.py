from concurrent.futures import ThreadPoolExecutor

from pyramid_solitaire.rules import shuffle
from tests.support.guest import running_race
from tests.support.stage import solution

NOTHING = {
    "played": 0, "won": 0, "lost": 0, "playing": 0, "win_rate": 0, "streak": 0, "best_streak": 0,
    "best_time_ms": None, "fewest_moves": None, "daily_streak": 0, "rating": None,
    "provisional": True, "races_played": 0, "races_won": 0,
}  # fmt: skip


def test_the_counts_add_up_after_wins_resigns_timeouts_and_resent_last_moves(stage, guest):
    assert guest.get("/me/stats") == {"1": NOTHING, "3": NOTHING, "unlimited": NOTHING}
    first = guest.win(guest.deal(seed="1"), seconds=50)
    guest.move(first | {"version": first["version"] - 1}, solution("1")[-1])
    second = guest.win(guest.deal(kind="ranked"), seconds=40)
    guest.resign(guest.resign(guest.deal(kind="ranked")))
    guest.deal(kind="daily")
    stage.wait(hours=1)
    guest.move(guest.deal(seed="2"), "draw")
    guest.deal(seed="3")
    running_race(guest)
    assert guest.get("/me/stats") == {
        "1": NOTHING,
        "3": NOTHING
        | {"played": 6, "won": 2, "lost": 2, "playing": 2, "win_rate": 0.5, "best_streak": 2}
        | {"best_time_ms": 40_000, "fewest_moves": min(first["moves"], second["moves"])},
        "unlimited": NOTHING,
    }


def test_records_are_of_unassisted_first_attempts_on_seeded_deals(guest):
    guest.play(guest.deal(seed="1"), ["draw", "undo", *solution("1")])
    assert (guest.stats()["won"], guest.stats()["streak"]) == (1, 0)
    guest.win(guest.deal(seed="1"))
    guest.play(guest.deal(deck=shuffle("1")), solution("1"))
    guest.play(guest.deal(seed="1"), ["draw", "undo", *solution("1")])
    assert guest.stats() == NOTHING | {
        "played": 4,
        "won": 4,
        "win_rate": 1,
        "streak": 2,
        "best_streak": 2,
    }


def test_one_players_games_can_end_while_others_are_dealt(guest):
    def lose_some(_):
        for _ in range(12):
            guest.resign(guest.move(guest.deal(seed="1"), "draw"))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lose_some, range(8)))
    assert guest.stats()["lost"] == 96
    assert guest.board(board="deal", seed="1")["total"] == 1
