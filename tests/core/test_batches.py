"""How far apart batches leave."""

import pytest

from pyramid_solitaire.infra.postgres.batches import Batches


@pytest.mark.parametrize(
    ("a_second", "settles_at"), [(10, 0), (60, 0.04), (120, 0.16), (5000, 0.16)]
)
def test_the_beat_lengthens_only_while_a_crowd_comes_faster_than_stated(a_second, settles_at):
    batches = Batches(None, most=100, beat_s=0.04, each_s=0.0125)
    for beat_s in (0.04, 0.16):
        for _ in range(20):
            beat_s = batches.beat_after(round(a_second * beat_s))
        assert beat_s == settles_at
