"""One machine upgrades: the release stops, and today's code serves its embedded stores."""

from tests.released.answers import differences
from tests.released.from_git.services import (
    assert_no_fault,
    released_serve,
    signed_up,
    todays_serve,
    visiting,
)
from tests.support.stage import solution

PUBLIC_URL = "https://pyramid.example"
SEED = "pizza-night"


def test_a_releases_data_folder_is_served_as_it_was_left_and_play_goes_on(release):
    line = solution(SEED)
    with released_serve(release, public_url=PUBLIC_URL) as old:
        with visiting(old) as visitor:
            ann, ben = signed_up(visitor, "Ann"), signed_up(visitor, "Ben")
            ann.play(ann.deal(seed=SEED), line)
            practice = ben.play(ben.deal(seed=SEED), line[:5])
            ranked = ann.move(ann.deal(kind="ranked"), "draw")
            race = ann.post("/races", 201, seed=SEED, start="anytime")
            ben.race(race, "join")
            ann.play(ann.race_game(ann.race(race, "start")), line[:5])
            paths = ("/me/export", f"/leaderboards/3?board=deal&seed={SEED}")
            before = [player.request("GET", path).json() for player in (ann, ben) for path in paths]
        assert old.stop() == 0

        new = todays_serve(data_dir=old.data_dir, public_url=PUBLIC_URL)
        with new, visiting(new) as visitor:
            ann, ben = ann.on(visitor.worker), ben.on(visitor.worker)
            after = [player.request("GET", path).json() for player in (ann, ben) for path in paths]
            assert list(differences("answers", before, after)) == []

            assert ben.play(practice, line[5:])["status"] == "won"
            assert ann.move(ranked, "draw")["version"] == 2
            assert ann.play(ann.race_game(race), line[5:])["status"] == "won"
            ben.resign(ben.race_game(ben.race(race, "start")))
            assert ann.race(race, "close")["me"]["rank"] == 1
            entries = ann.board(board="deal", seed=SEED)["items"]
            assert [entry["player"]["name"] for entry in entries] == ["Ann", "Ben"]
            assert_no_fault(new)
