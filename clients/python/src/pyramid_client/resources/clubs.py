"""Clubs, with their members, bars and races. To anyone but a member, a club is not found."""

from types import NoneType

from pyramid_client._calls import Call, Proof, segment
from pyramid_client._keys import id_of, invite_of
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.errors import ForbiddenError, NotFoundError
from pyramid_client.models import Club, ClubInvitation, Member, Page, Player, Race


def _path(club: Club | str) -> str:
    return f"/clubs/{segment(id_of(club))}"


class Clubs(Namespace[Owner]):
    @operation
    def create(self, name: str) -> Call[Club]:
        """Founds a club, with you as its owner.

        A spare one would stay, so it is not resent in doubt: look in `all` before you try again.
        """
        return Call(Club, "POST", "/clubs", {"name": name}, once=True)

    @operation
    def invitation(self, invite: str) -> Call[ClubInvitation]:
        """Which club an invitation or its link leads to. It joins nothing."""
        return Call(ClubInvitation, "GET", f"/club-invitations/{segment(invite_of(invite))}")

    @operation
    def join(self, invite: str) -> Call[Club]:
        """By an invitation or its link. Joining twice is joining once."""
        return Call(Club, "POST", "/clubs/join", {"invite": invite_of(invite)})

    @operation
    def get(self, club: Club | str) -> Call[Club]:
        return Call(Club, "GET", _path(club))

    @operation
    def update(self, club: Club | str, *, name: str) -> Call[Club]:
        return Call(Club, "PATCH", _path(club), {"name": name})

    @operation
    def replace_invite(self, club: Club | str) -> Call[Club]:
        """The old invitation stops working."""
        return Call(Club, "POST", f"{_path(club)}/invite")

    @operation
    def delete(self, club: Club | str) -> Call[None]:
        """Closes your club for good, points and all."""
        return Call(NoneType, "DELETE", _path(club), done_if=NotFoundError)

    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Club]]:
        """Your clubs, most recently joined first."""
        return Call(Page[Club], "GET", "/me/clubs", {"limit": limit, "cursor": cursor})

    all = every(page, Club)


class ClubMembers(Namespace[Owner]):
    @operation
    def update(self, club: Club | str, player: Player | Member | str, *, role: str) -> Call[Member]:
        """`role` is `admin` or `member`; or `owner`, which hands over and makes you an admin."""
        members, player_id = f"{_path(club)}/members", id_of(player)

        def heir_in(first: Page[Member]) -> Member | None:
            return next((one for one in first.items if one.player.id == player_id), None)

        # Whoever has handed over is refused a second time, as no longer the owner.
        return Call(
            Member,
            "PATCH",
            f"{members}/{segment(player_id)}",
            {"role": role},
            done_if=ForbiddenError if role == "owner" else None,
            proof=Proof(Call(Page[Member], "GET", members, {"limit": 1}), heir_in),
        )

    @operation
    def delete(self, club: Club | str, player: Player | Member | str) -> Call[None]:
        """Removes and bars a member. To leave, give yourself."""
        path = f"{_path(club)}/members/{segment(id_of(player))}"
        return Call(NoneType, "DELETE", path, done_if=NotFoundError)

    @operation
    def page(
        self, club: Club | str, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Member]]:
        """The owner, then admins, then members."""
        query = {"limit": limit, "cursor": cursor}
        return Call(Page[Member], "GET", f"{_path(club)}/members", query)

    all = every(page, Member)


class ClubBars(Namespace[Owner]):
    @operation
    def delete(self, club: Club | str, player: Player | Member | str) -> Call[None]:
        """Lets a removed player use the invitation again."""
        path = f"{_path(club)}/bars/{segment(id_of(player))}"
        return Call(NoneType, "DELETE", path, done_if=NotFoundError)

    @operation
    def page(
        self, club: Club | str, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Player]]:
        """Those who were removed. It is for the owner and admins."""
        return Call(Page[Player], "GET", f"{_path(club)}/bars", {"limit": limit, "cursor": cursor})

    all = every(page, Player)


class ClubRaces(Namespace[Owner]):
    @operation
    def page(
        self, club: Club | str, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Race]]:
        """Open ones first. `races.create(club_id=...)` opens one."""
        return Call(Page[Race], "GET", f"{_path(club)}/races", {"limit": limit, "cursor": cursor})

    all = every(page, Race)
