"""What each role in a club may do, and who succeeds an owner. Nothing here does I/O."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from pyramid_solitaire.wire import Role, ScoringHosts
from pyramid_solitaire.wire.errors import ForbiddenError, InvalidRequestError

_RANKS: tuple[Role, ...] = ("owner", "admin", "member")


class Membership(NamedTuple):
    player_id: str
    role: Role
    joined_at: datetime
    banned: bool = False

    @property
    def rank(self) -> int:
        """0 for the owner, 1 for an admin and 2 for a member."""
        return _RANKS.index(self.role)

    def require(self, role: Role, action: str) -> None:
        if self.rank > _RANKS.index(role):
            who = "owner" if role == "owner" else "owner and admins"
            raise ForbiddenError(f"Only the club's {who} can {action}")


def may_open_scoring_race(role: Role, scoring_hosts: ScoringHosts) -> bool:
    return _RANKS.index(role) <= ("owner", "admins", "members").index(scoring_hosts)


def check_removal(by: Membership, removed: Membership) -> None:
    by.require("admin", "remove a member")
    if removed.role == "owner":
        raise ForbiddenError("Nobody can remove the club's owner")
    if removed.role == "admin":
        by.require("owner", "remove an admin")


def changed_roles(by: Membership, member: Membership, role: Role) -> dict[str, Role]:
    """Returns the new roles by player id. An admin may step down; all else needs the owner."""
    if not (by == member and by.role != "owner" and _RANKS.index(role) >= by.rank):
        by.require("owner", "change a role")
    if member.role == "owner" and role != "owner":
        raise InvalidRequestError("make another member the owner instead", "role")
    if member.banned and role != "member":
        raise InvalidRequestError("the operator has banned this member", "role")
    handing_over: dict[str, Role] = {by.player_id: "admin"} if role == "owner" else {}
    return handing_over | {member.player_id: role}


def next_owner(staying: Iterable[Membership]) -> Membership | None:
    """The longest-serving admin, or else the longest-serving member. Banned players come last."""
    return min(
        staying,
        key=lambda each: (each.banned, each.rank, each.joined_at, each.player_id),
        default=None,
    )
