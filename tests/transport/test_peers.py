"""A burst from one peer is read a few connections at a time, and others are not kept waiting."""

import asyncio
from collections import Counter

from pyramid_solitaire.infra.server.peers import READS_A_TURN, PeerTurns


def test_a_burst_is_spread_over_turns_and_none_of_it_is_lost():
    async def run():
        turns, turn, read = PeerTurns(), 0, []
        for asked in [*(("crowd", number) for number in range(50)), ("other", 0)]:
            if turns.admits(asked[0]):
                read.append((turn, *asked))
            else:
                turns.put_off(asked[0], lambda asked=asked: read.append((turn, *asked)))
        for turn in range(1, 50):  # noqa: B007 - The reads note it.
            await asyncio.sleep(0)
        return read

    read = asyncio.run(run())
    assert (0, "other", 0) in read
    assert [number for _, peer, number in read if peer == "crowd"] == list(range(50))
    assert max(Counter(turn for turn, peer, _ in read if peer == "crowd").values()) == READS_A_TURN
