"""The leaderboards."""

import datetime as dt

from pyramid_client import models
from pyramid_client._calls import Call, segment
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.resources.games import Passes, Seed


class Leaderboards(Namespace[Owner]):
    @operation
    def page(
        self,
        passes: Passes = 3,
        board: str | None = None,
        *,
        period: str | None = None,
        date: dt.date | None = None,
        seed: Seed | None = None,
        players: str | None = None,
        around: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Call[models.Leaderboard]:
        """`board` is `fastest`, `fewest_moves`, `wins`, `streak`, `rating`, `daily` or `deal`."""
        which = {"board": board, "period": period, "date": date, "seed": seed, "players": players}
        window = {"around": around, "limit": limit, "cursor": cursor}
        return Call(models.Leaderboard, "GET", f"/leaderboards/{segment(passes)}", which | window)

    all = every(page, models.Entry)
