"""The leaderboards."""

import datetime as dt

from pyramid_client import models
from pyramid_client._calls import Call, csv_of, segment
from pyramid_client._keys import id_if_any
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.models import Club, Member, Player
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
        around: Player | Member | str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        club: Club | str | None = None,
    ) -> Call[models.Leaderboard]:
        """`board` is `fastest`, `fewest_moves`, `wins`, `streak`, `rating`, `daily` or `deal`.

        `club` keeps to a club's members, and adds the board `points`. `around` is "me" or a player.
        """
        which = {"board": board, "period": period, "date": date, "seed": seed, "players": players}
        window = {"around": id_if_any(around), "limit": limit, "cursor": cursor}
        query = which | window | {"club": id_if_any(club)}
        return Call(models.Leaderboard, "GET", f"/leaderboards/{segment(passes)}", query)

    all = every(page, models.Entry)

    @operation
    def csv(
        self,
        passes: Passes = 3,
        board: str | None = None,
        *,
        period: str | None = None,
        date: dt.date | None = None,
        seed: Seed | None = None,
        players: str | None = None,
        club: Club | str | None = None,
    ) -> Call[bytes]:
        """The whole board for a spreadsheet, ready to save."""
        which = {"board": board, "period": period, "date": date, "seed": seed, "players": players}
        return csv_of(f"/leaderboards/{segment(passes)}", which | {"club": id_if_any(club)})
