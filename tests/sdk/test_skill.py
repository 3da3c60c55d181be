"""The skill score, provisional ratings and held games, in the SDK and in the terminal."""

from contextlib import closing

import pytest

from tests.sdk.blocking import both_clients
from tests.sdk.terminal import Terminal, cells
from tests.sdk.test_records import rows_of
from tests.support.guest import finished_race, running_race, win_at_pace
from tests.support.stage import staged


@pytest.fixture
def stage():
    """A separate stage for each test, with empty boards, on which quick games are held."""
    with staged(bot_win_s=8) as stage:
        yield stage


def win_at_human_pace(player, game=None):
    return win_at_pace(player, [0.5, 1.5, 0.8, 3], game)


def resign_ranked(player, times):
    for _ in range(times):
        player.stage.wait(1)
        player.resign(player.deal(kind="ranked"))


@both_clients
def test_the_skill_score_comes_by_the_page_whole_and_as_a_table(connect, stage):
    ann = stage.guest()
    won = win_at_human_pace(ann)
    resign_ranked(ann, 20)
    client = connect(token=ann.token)
    page = client.skill.page(limit=2)
    assert [step.skill for step in page.items] == [0, won["beaten"]]
    assert [step.dropped and step.dropped.game_id for step in page.items] == [won["id"], None]
    steps = list(client.skill.all(limit=8))
    assert (len(steps), steps[-1].beaten) == (21, client.games.get(won["id"]).beaten)
    assert client.skill.page(cursor=page.next).items == steps[2:]
    assert [row["game_id"] for row in rows_of(client.skill.csv())] == [s.game_id for s in steps]
    assert client.skill.page(1).items == rows_of(client.skill.csv(1)) == []


def test_the_board_opens_on_skill_unless_a_period_is_asked_for(run, stage):
    ann = stage.guest("Amber Ibis")
    beaten = str(win_at_human_pace(ann)["beaten"])
    assert cells(run("board", ann))[:4] == [
        ["Skill, 3 passes, last 20 ranked games"],
        [""],
        ["Rank", "Player", "Skill"],
        ["* 1", "Amber Ibis", beaten],
    ]
    assert run("board --period week").startswith("Fastest wins")
    assert run(f"board --date {stage.clock().date()}").startswith("Fastest wins")
    assert ["Skill score", "-", beaten, "-"] in cells(run("stats", ann))
    assert ["3", "Skill", beaten, "1"] in cells(run("profile", ann))


def test_a_provisional_rating_is_marked_and_its_absence_explained(run, stage):
    ann, ben = stage.guest("Amber Ibis"), stage.guest("Swift Oryx")
    finished_race(ann, ben)
    public, friends = run("board rating", ann), run("board rating --players friends", ann)
    assert "Nobody is on this board yet" in public
    assert "Your rating: 1024?" in public
    assert cells(friends)[3:5] == [["* 1", "Amber Ibis", "1024?"], ["2", "Swift Oryx", "976?"]]
    profile = run("profile Swift Oryx", ann)
    assert ["3", "Rating", "976?", "-"] in cells(profile)
    assert all("ten rated races" in output for output in (public, friends, profile))
    assert "provisional" not in run("board rating", stage.guest())


def test_a_private_player_is_told_why_a_board_of_others_leaves_them_out(run, stage):
    ann, ben = stage.guest(), stage.guest()
    for player in (ann, ben):
        resign_ranked(player, 1)
    run("private on", ann)
    assert "You are private" in run("board", ann)
    assert "private" not in run("board --players friends", ann) + run("board", ben)


def test_ranked_games_are_listed_with_the_score_after_each(run, stage, tmp_path):
    ann, today = stage.guest(), str(stage.clock().date())
    assert "Play your first: pyramid-play ranked --passes 1" in run("skill --passes 1")
    won = win_at_human_pace(ann)
    resign_ranked(ann, 20)
    win_at_pace(ann, [0])
    ann.deal(kind="ranked")
    beaten, output = str(won["beaten"]), run("skill --limit 3", ann)
    assert cells(output)[:7] == [
        ["Skill score, 3 passes: 0 of 200"],
        [""],
        ["Date", "Result", "Beat", "Dropped", "Skill"],
        [today, "won in 0:00.00", "held"],
        [today, "0 of 28", "0", beaten, "0"],
        [today, "0 of 28", "0", beaten],
        [""],
    ]
    assert "on hold" in output
    run("skill --csv skill.csv", ann)
    assert rows_of((tmp_path / "skill.csv").read_bytes())[-1]["game_id"] == won["id"]


def terminal_of(player, home, *arguments):
    variables = {"PYRAMID_URL": player.stage.url, "PYRAMID_TOKEN": player.token}
    return closing(Terminal(arguments, home, **variables))


def test_a_ranked_result_gives_the_racers_beaten_the_game_dropped_and_the_rank(stage, tmp_path):
    ann = stage.guest()
    with terminal_of(ann, tmp_path, "ranked") as terminal:
        terminal.shows("Counts for your skill score", "at once, 0.")
        beaten = win_at_human_pace(ann, *ann.get("/me/games")["items"])["beaten"]
        terminal.shows(
            f"You beat {beaten} of 10 computer racers.",
            "You have played 1 of the 20 games that count.",
            f"Skill score: {beaten} of 200. #1 of 1 on the skill board.",
        )
        resign_ranked(ann, 19)
        stage.wait(1)
        terminal.press("n")
        terminal.shows("x resign")
        terminal.press("xx")
        terminal.shows("You beat 0 of 10", f"which beat {beaten}, drops out", "score: 0 of 200.")


def test_a_held_game_says_why_and_claims_no_rank(stage, tmp_path):
    ann, ben = stage.guests(2)
    with terminal_of(ann, tmp_path, "ranked") as terminal:
        terminal.shows("x resign")
        win_at_pace(ann, [2], *ann.get("/me/games")["items"])
        terminal.shows("on hold", "very evenly timed moves", "if the operator releases it.")
        assert "You beat" not in terminal.text
    race = running_race(ann, ben)
    with (
        terminal_of(ann, tmp_path, "race", race["code"]) as held,
        terminal_of(ben, tmp_path, "race", race["code"]) as rival,
    ):
        held.shows("x resign")
        rival.shows("x resign")
        ann.win(ann.race_game(race))
        ben.resign(ben.clear_some(ben.race_game(race)))
        held.shows("very quick moves", "keeps its place.", "Unrated: your result was put on hold.")
        rival.shows("Unrated: no rival's result could be rated.")


def test_a_hint_on_a_live_secret_deal_is_refused_in_plain_words(stage, tmp_path):
    ann = stage.guest()
    with terminal_of(ann, tmp_path, "--seed", stage.seed_of(ann.deal(kind="ranked"))) as terminal:
        terminal.shows("h hint")
        terminal.press("h")
        terminal.shows("No hints until the ranked game, daily or race with this pyramid is over.")
