"""Keeps the measure of the socket's short cuts in step with the service. No time is judged here."""

from benchmarks import short_cuts


def test_every_variant_plays_its_rounds():
    costs = short_cuts.measure(sockets=1, rounds=2)
    assert {name: len(each) for name, each in costs.items()} == dict.fromkeys(
        short_cuts.variants(), 2
    )
