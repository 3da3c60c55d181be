"""The operators' routes. They take the token that `use_link` returns, and no player's."""

from types import NoneType

from pyramid_client._calls import Call, path_segment
from pyramid_client._operations import Namespace, Sender, operation
from pyramid_client.errors import UnauthorizedError
from pyramid_client.models import (
    FiledReports,
    FoundClubs,
    FoundPlayers,
    GameDetails,
    InspectedClub,
    OperatorAction,
    OperatorActions,
    OperatorGrant,
    OperatorSignIn,
    PlayerDetails,
    ServiceStatus,
    Suspects,
)


class Admin(Namespace[Sender]):
    @operation
    def use_link(self, link: str) -> Call[OperatorSignIn]:
        """Exchanges the link that `operators grant` printed for a token. A link works once."""
        return Call(OperatorSignIn, "POST", "/operator-links/use", {"link": link})

    @operation
    def me(self) -> Call[OperatorGrant]:
        return Call(OperatorGrant, "GET", "/admin/me")

    @operation
    def sign_out(self) -> Call[None]:
        """Revokes this token."""
        return Call(NoneType, "DELETE", "/admin/me", already_done=UnauthorizedError)

    @operation
    def status(self) -> Call[ServiceStatus]:
        return Call(ServiceStatus, "GET", "/admin/status")

    @operation
    def reports(self, *, resolved_too: bool | None = None) -> Call[FiledReports]:
        return Call(FiledReports, "GET", "/admin/reports", {"resolved_too": resolved_too})

    @operation
    def suspects(self) -> Call[Suspects]:
        """Held games, then top results that are timed like a program's."""
        return Call(Suspects, "GET", "/admin/suspects")

    @operation
    def game(self, game_id: str) -> Call[GameDetails]:
        """An ended game's result and timing."""
        return Call(GameDetails, "GET", f"/admin/games/{path_segment(game_id)}")

    @operation
    def find_players(self, name: str | None = None) -> Call[FoundPlayers]:
        return Call(FoundPlayers, "GET", "/admin/players", {"name": name})

    @operation
    def player(self, player_id: str) -> Call[PlayerDetails]:
        return Call(PlayerDetails, "GET", f"/admin/players/{path_segment(player_id)}")

    @operation
    def find_clubs(self, name: str | None = None) -> Call[FoundClubs]:
        return Call(FoundClubs, "GET", "/admin/clubs", {"name": name})

    @operation
    def club(self, club_id: str) -> Call[InspectedClub]:
        return Call(InspectedClub, "GET", f"/admin/clubs/{path_segment(club_id)}")

    @operation
    def actions(self) -> Call[OperatorActions]:
        return Call(OperatorActions, "GET", "/admin/actions")

    @operation
    def act(
        self,
        command: str,
        subject_id: str,
        *,
        note: str | None = None,
        name: str | None = None,
        factor: int | None = None,
        player_id: str | None = None,
    ) -> Call[OperatorAction]:
        """Runs a command such as `"players ban"`. `number` is None if nothing had to change."""
        body = {"command": command, "subject_id": subject_id, "note": note}
        arguments = {"name": name, "factor": factor, "player_id": player_id}
        return Call(OperatorAction, "POST", "/admin/actions", body | arguments)

    @operation
    def undo(self, number: int, *, note: str | None = None) -> Call[OperatorAction]:
        path = f"/admin/actions/{path_segment(number)}/undo"
        return Call(OperatorAction, "POST", path, {"note": note})
