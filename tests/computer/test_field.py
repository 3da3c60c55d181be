from hashlib import sha256
from statistics import median

from pyramid_solitaire.computer.field import play_field
from pyramid_solitaire.computer.grades import first_graded
from pyramid_solitaire.games.deals.stock import RANKED_DIFFICULTY
from pyramid_solitaire.rules import Passes, shuffle


def test_the_field_plays_as_it_did_when_earlier_games_were_scored():
    fields = [play_field(shuffle(str(seed)), passes) for seed in range(30) for passes in Passes]
    results = repr([[tuple(result) for result in field] for field in fields])
    assert sha256(results.encode()).hexdigest()[:16] == "e1f54eba4d83c350"


def test_on_ranked_deals_the_ten_range_from_a_beginner_to_a_very_quick_player():
    graded = (first_graded([str(seed)], Passes.THREE, [RANKED_DIFFICULTY]) for seed in range(60))
    fields = [play_field(shuffle(deal.seed), Passes.THREE) for deal in graded if deal]
    slowest, *_, quickest = racers = list(zip(*fields, strict=True))
    assert len(racers) == 10
    assert median(result.elapsed_ms for result in slowest) > 180_000
    assert median(result.elapsed_ms for result in quickest) < 45_000
    assert median(result.cleared for result in quickest) == 28
