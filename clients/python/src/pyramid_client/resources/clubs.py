"""Clubs, with their members, bars and races. A non-member gets `NotFoundError`."""

from types import NoneType

from pyramid_client._arguments import id_of, invite_of
from pyramid_client._calls import Call, ReadBack, create_call, path_segment
from pyramid_client._model_bases import Page
from pyramid_client._operations import Namespace, Sender, operation, paginated
from pyramid_client.errors import ForbiddenError, NotFoundError
from pyramid_client.models import Club, ClubInvitation, Member, Player, Race


def _path(club: Club | str) -> str:
    return f"/clubs/{path_segment(id_of(club))}"


class Clubs(Namespace[Sender]):
    @operation
    def create(
        self, name: str, *, scoring_hosts: str | None = None, idempotency_key: str | None = None
    ) -> Call[Club]:
        """Creates a club, with you as its owner.

        `scoring_hosts` says whose races give points: `members` (default), `admins` or `owner`.
        """
        body = {"name": name, "scoring_hosts": scoring_hosts}
        return create_call(Club, "/clubs", body, idempotency_key)

    @operation
    def invitation(self, invite: str) -> Call[ClubInvitation]:
        """Shows which club an invitation or its link leads to, without joining."""
        return Call(ClubInvitation, "GET", f"/club-invitations/{path_segment(invite_of(invite))}")

    @operation
    def join(self, invite: str) -> Call[Club]:
        """Joins by an invitation or its link. Joining again changes nothing."""
        return Call(Club, "POST", "/clubs/join", {"invite": invite_of(invite)})

    @operation
    def get(self, club: Club | str) -> Call[Club]:
        return Call(Club, "GET", _path(club))

    @operation
    def update(
        self, club: Club | str, *, name: str | None = None, scoring_hosts: str | None = None
    ) -> Call[Club]:
        """Admins can rename the club. Only the owner changes `scoring_hosts`."""
        return Call(Club, "PATCH", _path(club), {"name": name, "scoring_hosts": scoring_hosts})

    @operation
    def replace_invite(self, club: Club | str) -> Call[Club]:
        """The old invitation stops working."""
        return Call(Club, "POST", f"{_path(club)}/invite")

    @operation
    def delete(self, club: Club | str) -> Call[None]:
        """Permanently deletes your club and its points."""
        return Call(NoneType, "DELETE", _path(club), already_done=NotFoundError)

    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Club]]:
        """Your clubs, most recently joined first."""
        return Call(Page[Club], "GET", "/me/clubs", {"limit": limit, "cursor": cursor})

    all = paginated(page, Club)


class ClubMembers(Namespace[Sender]):
    @operation
    def update(self, club: Club | str, player: Player | Member | str, *, role: str) -> Call[Member]:
        """`role` is `admin` or `member`; or `owner`, which hands over and makes you an admin."""
        members, player_id = f"{_path(club)}/members", id_of(player)

        def find_new_owner(page: Page[Member]) -> Member | None:
            return next((member for member in page.items if member.player.id == player_id), None)

        # A resent handover is refused, because the sender is no longer the owner.
        return Call(
            Member,
            "PATCH",
            f"{members}/{path_segment(player_id)}",
            {"role": role},
            already_done=ForbiddenError if role == "owner" else None,
            read_back=ReadBack(Call(Page[Member], "GET", members, {"limit": 1}), find_new_owner),
        )

    @operation
    def delete(self, club: Club | str, player: Player | Member | str) -> Call[None]:
        """Removes and bars a member. To leave the club, pass your own player."""
        path = f"{_path(club)}/members/{path_segment(id_of(player))}"
        return Call(NoneType, "DELETE", path, already_done=NotFoundError)

    @operation
    def page(
        self, club: Club | str, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Member]]:
        """The owner, then admins, then members."""
        query = {"limit": limit, "cursor": cursor}
        return Call(Page[Member], "GET", f"{_path(club)}/members", query)

    all = paginated(page, Member)


class ClubBars(Namespace[Sender]):
    @operation
    def delete(self, club: Club | str, player: Player | Member | str) -> Call[None]:
        """Lets a removed player use the invitation again."""
        path = f"{_path(club)}/bars/{path_segment(id_of(player))}"
        return Call(NoneType, "DELETE", path, already_done=NotFoundError)

    @operation
    def page(
        self, club: Club | str, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Player]]:
        """The players who were removed. Only the owner and admins can list them."""
        return Call(Page[Player], "GET", f"{_path(club)}/bars", {"limit": limit, "cursor": cursor})

    all = paginated(page, Player)


class ClubRaces(Namespace[Sender]):
    @operation
    def page(
        self, club: Club | str, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Race]]:
        """The club's races, open ones first. `races.create(club_id=...)` opens one."""
        return Call(Page[Race], "GET", f"{_path(club)}/races", {"limit": limit, "cursor": cursor})

    all = paginated(page, Race)
