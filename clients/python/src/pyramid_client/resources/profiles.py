"""What anyone may know of a player, and how to complain of one."""

from pyramid_client._calls import Call, segment
from pyramid_client._keys import id_if_any, id_of
from pyramid_client._operations import Namespace, Owner, operation
from pyramid_client.models import Game, Member, Player, Profile, Replay, Report


class Profiles(Namespace[Owner]):
    @operation
    def get(self, player: Player | Member | str) -> Call[Profile]:
        """Ratings and board entries, and your races against them. A hidden player is not found."""
        return Call(Profile, "GET", f"/players/{segment(id_of(player))}")


class Reports(Namespace[Owner]):
    @operation
    def create(
        self,
        player: Player | Member | str,
        complaint: str,
        *,
        game: Game | Replay | str | None = None,
    ) -> Call[Report]:
        """Tells the operator, and not the player. The same again, while it is open, counts once."""
        form = {"player_id": id_of(player), "complaint": complaint, "game_id": id_if_any(game)}
        return Call(Report, "POST", "/reports", form)
