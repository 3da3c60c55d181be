"""Public profiles, and reports about players."""

from pyramid_client._arguments import id_of, optional_id_of
from pyramid_client._calls import Call, create_call, path_segment
from pyramid_client._operations import Namespace, Sender, operation
from pyramid_client.models import Game, Member, Player, Profile, Replay, Report


class Profiles(Namespace[Sender]):
    @operation
    def get(self, player: Player | Member | str) -> Call[Profile]:
        """Ratings and board entries, and your races against them. A hidden player is not found."""
        return Call(Profile, "GET", f"/players/{path_segment(id_of(player))}")


class Reports(Namespace[Sender]):
    @operation
    def create(
        self,
        player: Player | Member | str,
        complaint: str,
        *,
        game: Game | Replay | str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[Report]:
        """Reports a player to the operator, in private. Repeating an open report adds nothing."""
        body = {"player_id": id_of(player), "complaint": complaint, "game_id": optional_id_of(game)}
        return create_call(Report, "/reports", body, idempotency_key)
